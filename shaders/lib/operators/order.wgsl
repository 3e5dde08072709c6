// The order of a minimum's or a maximum's tallies. Floats are never compared as such: a driver may assume
// that they are never NaN or infinite, and may flush small ones to zero. They are tallied as ranks.

import package::lib::wide::{u64_add, u64_less, u64_min, u64_sub};

// For a float, the unsigned integer that holds its rank.
@hook alias Scalar;
// Whether it stands for a float.
@hook const IS_FLOAT: bool;
// Whether it is two words, low first.
@hook const IS_WIDE: bool;
// The sign bit, in the highest word, and for an integer any bits above it. 0 if it has none.
@hook const SIGN_BIT: u32;
// Whether the least wins.
@hook const SEEKS_LEAST: bool;

// Integers are tallied as they are.
@if(!IS_FLOAT && SEEKS_LEAST) fn worst() -> Scalar { return ~lowest(); }
@if(!IS_FLOAT && SEEKS_LEAST) fn beats(a: Scalar, b: Scalar) -> bool { return less(a, b); }
@if(!IS_FLOAT && !SEEKS_LEAST) fn worst() -> Scalar { return lowest(); }
@if(!IS_FLOAT && !SEEKS_LEAST) fn beats(a: Scalar, b: Scalar) -> bool { return less(b, a); }
@if(!IS_FLOAT) fn with_nans_equal(a: Scalar) -> Scalar { return a; }

// u32 and i32.
@if(!IS_FLOAT && !IS_WIDE) fn lowest() -> Scalar {
    var bits = SIGN_BIT;
    return bitcast<Scalar>(bits);
}
@if(!IS_WIDE) fn less(a: Scalar, b: Scalar) -> bool { return a < b; }

// u64 and i64.
@if(!IS_FLOAT && IS_WIDE) fn lowest() -> Scalar { return vec2(0u, SIGN_BIT); }
@if(!IS_FLOAT && IS_WIDE) fn less(a: Scalar, b: Scalar) -> bool { return u64_less(a ^ lowest(), b ^ lowest()); }

// A float's rank counts from the worse infinity, through the numbers to the better one, and then the NaNs.
@if(IS_FLOAT) fn worst() -> Scalar { return Scalar(0); }
@if(IS_FLOAT) fn beats(a: Scalar, b: Scalar) -> bool { return less(b, a); }
@if(IS_FLOAT) fn rank_of_zero() -> Scalar { return rank_of(Scalar(0)); }
@if(IS_FLOAT) fn is_nan(rank: Scalar) -> bool { return !less(rank, LEAST_NAN); }

const FLIP = select(0u, SIGN_BIT, SEEKS_LEAST);

// f16 and f32. In an ordinal, negative floats have every bit inverted and the others their sign.
const ALL_BITS = SIGN_BIT | (SIGN_BIT - 1u);
const INFINITY = select(0x7f800000u, 0x7c00u, SIGN_BIT == 0x8000u);
const WORST_ORDINAL = ALL_BITS ^ SIGN_BIT ^ INFINITY;
@if(IS_FLOAT && !IS_WIDE) const NAN = INFINITY | (INFINITY >> 1u);
@if(IS_FLOAT && !IS_WIDE) const LEAST_NAN = 2u * INFINITY + 2u;
@if(IS_FLOAT && !IS_WIDE) fn with_nans_equal(rank: Scalar) -> Scalar { return min(rank, LEAST_NAN); }

@if(IS_FLOAT && !IS_WIDE) fn rank_of(bits: Scalar) -> Scalar {
    let negative = bitcast<u32>(bitcast<i32>((bits ^ FLIP) << countLeadingZeros(SIGN_BIT)) >> 31u);
    return ((bits ^ FLIP ^ (negative | SIGN_BIT)) - WORST_ORDINAL) & ALL_BITS;
}

@if(IS_FLOAT && !IS_WIDE) fn bits_of_rank(rank: Scalar) -> Scalar {
    let ordinal = (rank + WORST_ORDINAL) & ALL_BITS;
    return ordinal ^ select(ALL_BITS, SIGN_BIT, ordinal >= SIGN_BIT) ^ FLIP;
}

// f64.
const WIDE_WORST_ORDINAL = vec2(0xffffffffu, 0x000fffffu);
@if(IS_FLOAT && IS_WIDE) const NAN = vec2(0u, 0x7ff80000u);
@if(IS_FLOAT && IS_WIDE) const LEAST_NAN = vec2(2u, 0xffe00000u);
@if(IS_FLOAT && IS_WIDE) fn less(a: Scalar, b: Scalar) -> bool { return u64_less(a, b); }
@if(IS_FLOAT && IS_WIDE) fn with_nans_equal(rank: Scalar) -> Scalar { return u64_min(rank, LEAST_NAN); }

@if(IS_FLOAT && IS_WIDE) fn rank_of(bits: Scalar) -> Scalar {
    let flipped = bits ^ vec2(0u, FLIP);
    return u64_sub(select(flipped ^ vec2(0u, SIGN_BIT), ~flipped, flipped.y >= SIGN_BIT), WIDE_WORST_ORDINAL);
}

@if(IS_FLOAT && IS_WIDE) fn bits_of_rank(rank: Scalar) -> Scalar {
    let ordinal = u64_add(rank, WIDE_WORST_ORDINAL);
    return select(~ordinal, ordinal ^ vec2(0u, SIGN_BIT), ordinal.y >= SIGN_BIT) ^ vec2(0u, FLIP);
}
