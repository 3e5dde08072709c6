// The count, the mean and the sum of squared distances from it (Chan, Golub and LeVeque, 1979). A mean is kept as an offset
// from an item near it, since one f32 would round it by more than items that lie far from zero may differ.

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
    let shares = vec2(f32(a.count), f32(b.count)) / f32(max(a.count + b.count, 1u));
    let from_a = a.offset + step * shares.y;
    let from_b = b.offset - step * shares.x;
    let takes_b = select(a.count == 0u, abs(from_b) < abs(from_a), has_both);
    return Value(
        a.count + b.count,
        select(a.origin, b.origin, takes_b),
        select(from_a, from_b, takes_b),
        a.squares + b.squares + select(0.0, step * shares.y * step * f32(a.count), has_both),
    );
}
