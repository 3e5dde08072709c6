// 64-bit integers as two words, low first, so that every device has them. Arithmetic wraps.

alias Wide = vec2<u32>;

public fn u64_add(a: Wide, b: Wide) -> Wide {
    let sum = a + b;
    return vec2(sum.x, sum.y + u32(sum.x < a.x));
}

public fn u64_sub(a: Wide, b: Wide) -> Wide {
    return vec2(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

public fn u64_mul(a: Wide, b: Wide) -> Wide {
    // WGSL has no widening multiply, so the high half of a.x * b.x comes from 16-bit pieces.
    let low = vec2(a.x, b.x) & vec2(0xffffu);
    let high = vec2(a.x, b.x) >> vec2(16u);
    let inner = high.x * low.y + ((low.x * low.y) >> 16u);
    let outer = low.x * high.y + (inner & 0xffffu);
    let overflow = high.x * high.y + (inner >> 16u) + (outer >> 16u);
    return vec2(a.x * b.x, overflow + a.x * b.y + a.y * b.x);
}

public fn u64_less(a: Wide, b: Wide) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

// Shifts are by `bits % 64`. The word that spills goes in two steps, since a shift by 32 is one by 0.
public fn u64_shl(a: Wide, bits: u32) -> Wide {
    let by = bits % 32u;
    let shifted = vec2(a.x << by, (a.y << by) | ((a.x >> 1u) >> (31u - by)));
    return select(shifted, vec2(0u, shifted.x), (bits & 32u) != 0u);
}

public fn u64_shr(a: Wide, bits: u32) -> Wide {
    let by = bits % 32u;
    let shifted = vec2((a.x >> by) | ((a.y << 1u) << (31u - by)), a.y >> by);
    return select(shifted, vec2(shifted.y, 0u), (bits & 32u) != 0u);
}

public fn u64_leading_zeros(a: Wide) -> u32 {
    return select(countLeadingZeros(a.y), 32u + countLeadingZeros(a.x), a.y == 0u);
}

// Rounds to the nearest, ties to even. A device's own conversion need not.
public fn u64_to_f32(a: Wide) -> f32 {
    let zeros = u64_leading_zeros(a);
    let top = u64_shl(a, zeros);
    let dropped = (top.y & 0xffu) | u32(top.x != 0u);
    let mantissa = (top.y >> 8u) + u32(dropped + ((top.y >> 8u) & 1u) > 0x80u);
    return bitcast<f32>(select(((189u - zeros) << 23u) + mantissa, 0u, zeros == 64u));
}

public fn u64_from_f32(x: f32) -> Wide {
    return magnitude_of_f32(x, vec2(select(0xffffffffu, 0u, bitcast<i32>(x) < 0)));
}

public fn u64_div(a: Wide, b: Wide) -> Wide { return divide(a, b).xy; }
public fn u64_rem(a: Wide, b: Wide) -> Wide { return divide(a, b).zw; }
public fn u64_equal(a: Wide, b: Wide) -> bool { return all(a == b); }
public fn u64_min(a: Wide, b: Wide) -> Wide { return select(a, b, u64_less(b, a)); }
public fn u64_max(a: Wide, b: Wide) -> Wide { return select(a, b, u64_less(a, b)); }
public fn u64_from_u32(x: u32) -> Wide { return vec2(x, 0u); }
public fn u64_to_u32(a: Wide) -> u32 { return a.x; }

public fn i64_less(a: Wide, b: Wide) -> bool {
    return u64_less(a ^ vec2(0u, 0x80000000u), b ^ vec2(0u, 0x80000000u));
}

public fn i64_shr(a: Wide, bits: u32) -> Wide {
    let sign = vec2(0u - (a.y >> 31u));
    return u64_shr(a ^ sign, bits) ^ sign;
}

public fn i64_from_f32(x: f32) -> Wide {
    let is_below_zero = bitcast<i32>(x) < 0;
    let most = select(vec2(0xffffffffu, 0x7fffffffu), vec2(0u, 0x80000000u), is_below_zero);
    return negated_if(magnitude_of_f32(x, most), is_below_zero);
}

public fn i64_add(a: Wide, b: Wide) -> Wide { return u64_add(a, b); }
public fn i64_sub(a: Wide, b: Wide) -> Wide { return u64_sub(a, b); }
public fn i64_mul(a: Wide, b: Wide) -> Wide { return u64_mul(a, b); }
public fn i64_div(a: Wide, b: Wide) -> Wide { return negated_if(u64_div(i64_abs(a), i64_abs(b)), is_negative(a ^ b)); }
public fn i64_rem(a: Wide, b: Wide) -> Wide { return negated_if(u64_rem(i64_abs(a), i64_abs(b)), is_negative(a)); }
public fn i64_equal(a: Wide, b: Wide) -> bool { return all(a == b); }
public fn i64_min(a: Wide, b: Wide) -> Wide { return select(a, b, i64_less(b, a)); }
public fn i64_max(a: Wide, b: Wide) -> Wide { return select(a, b, i64_less(a, b)); }
public fn i64_shl(a: Wide, bits: u32) -> Wide { return u64_shl(a, bits); }
public fn i64_neg(a: Wide) -> Wide { return u64_sub(vec2(0u), a); }
public fn i64_abs(a: Wide) -> Wide { return negated_if(a, is_negative(a)); }
public fn i64_from_i32(x: i32) -> Wide { return bitcast<Wide>(vec2(x, x >> 31u)); }
public fn i64_to_i32(a: Wide) -> i32 { return bitcast<i32>(a.x); }
public fn i64_to_f32(a: Wide) -> f32 { return select(1.0, -1.0, is_negative(a)) * u64_to_f32(i64_abs(a)); }

fn is_negative(a: Wide) -> bool {
    return a.y >= 0x80000000u;
}

fn negated_if(a: Wide, negates: bool) -> Wide {
    return select(a, i64_neg(a), negates);
}

// The quotient in `xy` and the remainder in `zw`. Dividing by 0 gives `a` and 0, as it does in WGSL.
fn divide(a: Wide, b: Wide) -> vec4<u32> {
    let divisor = select(b, vec2(1u, 0u), all(b == vec2(0u)));
    var quotient = a;
    var remainder = vec2(0u);
    for (var step = 0u; step < 64u; step++) {
        remainder = u64_shl(remainder, 1u) | vec2(quotient.y >> 31u, 0u);
        let fits = !u64_less(remainder, divisor);
        remainder = select(remainder, u64_sub(remainder, divisor), fits);
        quotient = u64_shl(quotient, 1u) | vec2(u32(fits), 0u);
    }
    return vec4(quotient, remainder);
}

// Rounds toward zero, and stops at `most`. NaN gives 0.
fn magnitude_of_f32(x: f32, most: Wide) -> Wide {
    let bits = bitcast<u32>(x) & 0x7fffffffu;
    let whole = u64_shr(vec2(0u, (bits << 8u) | 0x80000000u), 190u - (bits >> 23u));
    let clamped = select(most, whole, (bits >> 23u <= 190u) & u64_less(whole, most));
    return select(clamped, vec2(0u), (bits >> 23u < 127u) | (bits > 0x7f800000u));
}
