// The tally of an f16 sum or product is an f32, so that only a result that does not fit overflows.

fn lanework_tally_of(value: Value) -> lanework_Tally {
    return f32(value);
}

// Rounds to the nearest, ties to even. Left to itself a device may truncate, and never give infinity.
fn lanework_value_of(tally: lanework_Tally) -> Value {
    let bits = bitcast<u32>(tally);
    let size = bits & 0x7fffffffu;
    let nearest = (size + 0xfffu + ((size >> 13u) & 1u)) & ~0x1fffu;
    // Below 2^-14 an f16 has fewer bits. Sums there are exact as they are.
    let rounded = select(nearest, size, size < 0x38800000u);
    let settled = select(rounded, max(size, 0x7f800000u), rounded >= 0x47800000u);
    return Value(bitcast<f32>(settled | (bits ^ size)));
}

fn lanework_store(tally: lanework_Tally) -> RawValue {
    return pack_value(lanework_value_of(tally));
}
