// The order of scalars. Floats are compared by their bits: a driver may assume that they are never NaN
// or infinite, and may flush small ones to zero.

import package::lib::wide::u64_less;

// For a float, the unsigned integer that holds its bits.
@hook alias Scalar;
// Whether it stands for a float.
@hook const IS_FLOAT: bool;
// Whether it is two words, low first.
@hook const IS_WIDE: bool;
// The sign bit, in the highest word. 0 if it has none.
@hook const SIGN_BIT: u32;

fn greater(a: Scalar, b: Scalar) -> bool {
    return less(b, a);
}

// Integers have no NaN, so the operators' tests for it fold away.
@if(!IS_FLOAT) fn is_nan(a: Scalar) -> bool { return false; }
@if(!IS_FLOAT) fn nan() -> Scalar { return Scalar(0); }
@if(!IS_FLOAT) fn highest() -> Scalar { return ~lowest(); }

// u32 and i32.
@if(!IS_FLOAT && !IS_WIDE) fn lowest() -> Scalar {
    var bits = SIGN_BIT;
    return bitcast<Scalar>(bits);
}
@if(!IS_FLOAT && !IS_WIDE) fn less(a: Scalar, b: Scalar) -> bool { return a < b; }

// u64 and i64.
@if(!IS_FLOAT && IS_WIDE) fn lowest() -> Scalar { return vec2(0u, SIGN_BIT); }
@if(!IS_FLOAT && IS_WIDE) fn less(a: Scalar, b: Scalar) -> bool { return u64_less(a ^ lowest(), b ^ lowest()); }

// f16 and f32.
const INFINITY = select(0x7f800000u, 0x7c00u, SIGN_BIT == 0x8000u);
@if(IS_FLOAT && !IS_WIDE) fn lowest() -> Scalar { return SIGN_BIT | INFINITY; }
@if(IS_FLOAT && !IS_WIDE) fn highest() -> Scalar { return INFINITY; }
@if(IS_FLOAT && !IS_WIDE) fn nan() -> Scalar { return INFINITY | (INFINITY >> 1u); }
@if(IS_FLOAT && !IS_WIDE) fn is_nan(a: Scalar) -> bool { return (a & (SIGN_BIT - 1u)) > INFINITY; }
@if(IS_FLOAT && !IS_WIDE) fn less(a: Scalar, b: Scalar) -> bool { return ordinal(a) < ordinal(b); }

fn ordinal(a: u32) -> i32 {
    let bits = bitcast<i32>(a << countLeadingZeros(SIGN_BIT));
    return bits ^ ((bits >> 31u) & 0x7fffffff);
}

// f64.
@if(IS_FLOAT && IS_WIDE) fn lowest() -> Scalar { return vec2(0u, 0xfff00000u); }
@if(IS_FLOAT && IS_WIDE) fn highest() -> Scalar { return vec2(0u, 0x7ff00000u); }
@if(IS_FLOAT && IS_WIDE) fn nan() -> Scalar { return vec2(0u, 0x7ff80000u); }
@if(IS_FLOAT && IS_WIDE) fn is_nan(a: Scalar) -> bool { return ((a.y & 0x7fffffffu) | u32(a.x != 0u)) > 0x7ff00000u; }
@if(IS_FLOAT && IS_WIDE) fn less(a: Scalar, b: Scalar) -> bool { return u64_less(wide_ordinal(a), wide_ordinal(b)); }

fn wide_ordinal(a: vec2<u32>) -> vec2<u32> {
    return select(a ^ vec2(0u, SIGN_BIT), ~a, a.y >= SIGN_BIT);
}
