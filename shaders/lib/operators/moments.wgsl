// The count, the mean and the sum of squared distances from it (Chan, Golub and LeVeque, 1979). A mean is kept as an offset
// from the first item, since one f32 would round it by more than items that lie far from zero may differ.

import value::Type as Value;

fn lift(operand: f32, index: u32) -> Value {
    return Value(1u, operand, 0.0, 0.0);
}

fn empty() -> Value {
    return Value();
}

fn join(a: Value, b: Value) -> Value {
    let has_both = (a.count != 0u) & (b.count != 0u);
    // The `select` also keeps a compiler from adding each offset to its origin first.
    let step = select(0.0, b.origin - a.origin, has_both) + (b.offset - a.offset);
    let share = f32(b.count) / f32(max(a.count + b.count, 1u));
    return Value(
        a.count + b.count,
        select(a.origin, b.origin, a.count == 0u),
        select(a.offset + step * share, b.offset, a.count == 0u),
        a.squares + b.squares + select(0.0, step * share * step * f32(a.count), has_both),
    );
}
