// 64-bit integers as two words, low first, so that every device has them. Arithmetic wraps.

alias lanework_Wide = vec2<u32>;

fn lanework_add(a: lanework_Wide, b: lanework_Wide) -> lanework_Wide {
    let sum = a + b;
    return vec2(sum.x, sum.y + u32(sum.x < a.x));
}

fn lanework_subtract(a: lanework_Wide, b: lanework_Wide) -> lanework_Wide {
    return vec2(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn lanework_negated_if(a: lanework_Wide, negates: bool) -> lanework_Wide {
    return select(a, lanework_subtract(vec2(0u), a), negates);
}

fn lanework_multiply(a: lanework_Wide, b: lanework_Wide) -> lanework_Wide {
    // WGSL has no widening multiply, so the high half of a.x * b.x comes from 16-bit pieces.
    let low = vec2(a.x, b.x) & vec2(0xffffu);
    let high = vec2(a.x, b.x) >> vec2(16u);
    let inner = high.x * low.y + ((low.x * low.y) >> 16u);
    let outer = low.x * high.y + (inner & 0xffffu);
    let overflow = high.x * high.y + (inner >> 16u) + (outer >> 16u);
    return vec2(a.x * b.x, overflow + a.x * b.y + a.y * b.x);
}

fn lanework_less(a: lanework_Wide, b: lanework_Wide) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn lanework_less_signed(a: lanework_Wide, b: lanework_Wide) -> bool {
    return lanework_less(a ^ vec2(0u, 0x80000000u), b ^ vec2(0u, 0x80000000u));
}

fn lanework_is_negative(a: lanework_Wide) -> bool {
    return a.y >= 0x80000000u;
}

fn lanework_magnitude(a: lanework_Wide) -> lanework_Wide {
    return lanework_negated_if(a, lanework_is_negative(a));
}

// Shifts are by `bits % 64`. The word that spills goes in two steps, since a shift by 32 is one by 0.
fn lanework_shift_left(a: lanework_Wide, bits: u32) -> lanework_Wide {
    let by = bits % 32u;
    let shifted = vec2(a.x << by, (a.y << by) | ((a.x >> 1u) >> (31u - by)));
    return select(shifted, vec2(0u, shifted.x), (bits & 32u) != 0u);
}

fn lanework_shift_right(a: lanework_Wide, bits: u32) -> lanework_Wide {
    let by = bits % 32u;
    let shifted = vec2((a.x >> by) | ((a.y << 1u) << (31u - by)), a.y >> by);
    return select(shifted, vec2(shifted.y, 0u), (bits & 32u) != 0u);
}

fn lanework_shift_right_signed(a: lanework_Wide, bits: u32) -> lanework_Wide {
    let sign = vec2(0u - (a.y >> 31u));
    return lanework_shift_right(a ^ sign, bits) ^ sign;
}

fn lanework_leading_zeros(a: lanework_Wide) -> u32 {
    return select(countLeadingZeros(a.y), 32u + countLeadingZeros(a.x), a.y == 0u);
}

// The quotient in `xy` and the remainder in `zw`. Dividing by 0 gives `a` and 0, as it does in WGSL.
fn lanework_divide(a: lanework_Wide, b: lanework_Wide) -> vec4<u32> {
    let divisor = select(b, vec2(1u, 0u), all(b == vec2(0u)));
    var quotient = a;
    var remainder = vec2(0u);
    for (var step = 0u; step < 64u; step++) {
        remainder = lanework_shift_left(remainder, 1u) | vec2(quotient.y >> 31u, 0u);
        let fits = !lanework_less(remainder, divisor);
        remainder = select(remainder, lanework_subtract(remainder, divisor), fits);
        quotient = lanework_shift_left(quotient, 1u) | vec2(u32(fits), 0u);
    }
    return vec4(quotient, remainder);
}

fn lanework_divide_signed(a: lanework_Wide, b: lanework_Wide) -> vec4<u32> {
    let both = lanework_divide(lanework_magnitude(a), lanework_magnitude(b));
    return vec4(
        lanework_negated_if(both.xy, lanework_is_negative(a ^ b)),
        lanework_negated_if(both.zw, lanework_is_negative(a)),
    );
}

// Rounds to the nearest, ties to even. A device's own conversion need not.
fn lanework_to_f32(a: lanework_Wide) -> f32 {
    let zeros = lanework_leading_zeros(a);
    let top = lanework_shift_left(a, zeros);
    let dropped = (top.y & 0xffu) | u32(top.x != 0u);
    let mantissa = (top.y >> 8u) + u32(dropped + ((top.y >> 8u) & 1u) > 0x80u);
    return bitcast<f32>(select(((189u - zeros) << 23u) + mantissa, 0u, zeros == 64u));
}

// Rounds toward zero, and stops at `most`. NaN gives 0.
fn lanework_magnitude_of_f32(x: f32, most: lanework_Wide) -> lanework_Wide {
    let bits = bitcast<u32>(x) & 0x7fffffffu;
    let whole = lanework_shift_right(vec2(0u, (bits << 8u) | 0x80000000u), 190u - (bits >> 23u));
    let clamped = select(most, whole, (bits >> 23u <= 190u) & lanework_less(whole, most));
    return select(clamped, vec2(0u), (bits >> 23u < 127u) | (bits > 0x7f800000u));
}

fn lanework_signed_of_f32(x: f32) -> lanework_Wide {
    let is_negative = bitcast<i32>(x) < 0;
    let most = select(vec2(0xffffffffu, 0x7fffffffu), vec2(0u, 0x80000000u), is_negative);
    return lanework_negated_if(lanework_magnitude_of_f32(x, most), is_negative);
}
