// An f32 as a whole number of 2^-149, which is its least unit. Sums of those are exact, and so repeatable (Kulisch).

import lanework::lib::wide::{i64_neg, u64_from_u32, u64_shl};

// 277 bits hold any f32, and 32 more the sum of as many as an input has.
const DIGITS = 10u;

alias Digits = array<u32, DIGITS>;

const INFINITY = 0x7f800000u;
const SIGN = 0x80000000u;

fn is_finite(float: u32) -> bool {
    return (float & INFINITY) != INFINITY;
}

// 1 for infinity, 2 for its negative, and both for NaN, which is also their sum.
fn special_of(float: u32) -> u32 {
    return select(3u, 1u + (float >> 31u), (float & ~SIGN) == INFINITY);
}

// A signed number that starts at the digit `first`.
struct Placed {
    first: u32,
    wide: vec2<u32>,
}

fn digits_of(float: u32) -> Placed {
    let exponent = (float >> 23u) & 0xffu;
    let mantissa = (float & 0x7fffffu) | (u32(exponent != 0u) << 23u);
    let shift = max(exponent, 1u) - 1u;
    let size = u64_shl(u64_from_u32(mantissa), shift % 32u);
    return Placed(shift / 32u, select(size, i64_neg(size), float >= SIGN));
}

// The f32 that is nearest to signed digits, with ties to even.
fn rounded(signed_digits: Digits, special: u32) -> u32 {
    var digits = signed_digits;
    var borrow = 0u;
    for (var k = 0u; k < DIGITS; k++) {
        let own = digits[k];
        digits[k] = own - borrow;
        borrow = u32(bitcast<i32>(own) < i32(borrow));
    }
    // A borrow that is left over means that the sum is negative.
    var carry = borrow;
    var top = 0u;
    for (var k = 0u; k < DIGITS; k++) {
        digits[k] = (digits[k] ^ (0u - borrow)) + carry;
        carry &= u32(digits[k] == 0u);
        top = select(top, 32u * k + firstLeadingBit(digits[k]), digits[k] != 0u);
    }
    // The mantissa's last bit, and the one below that.
    let shift = max(top, 23u) - 23u;
    let half = max(shift, 1u) - 1u;
    let mantissa = (digits[shift / 32u] >> (shift % 32u)) | ((digits[shift / 32u + 1u] << 1u) << (31u - shift % 32u));
    var below_half = digits[half / 32u] & ((1u << (half % 32u)) - 1u);
    for (var k = 0u; k < half / 32u; k++) {
        below_half |= digits[k];
    }
    let has_half = (shift != 0u) & (((digits[half / 32u] >> (half % 32u)) & 1u) != 0u);
    let size = (shift << 23u) + mantissa + u32(has_half & ((below_half | (mantissa & 1u)) != 0u));
    let not_finite = select(INFINITY | ((special >> 1u) << 31u), 0x7fc00000u, special == 3u);
    return select(min(size, INFINITY) | (borrow << 31u), not_finite, special != 0u);
}
