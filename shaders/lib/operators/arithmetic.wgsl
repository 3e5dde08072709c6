// Sums, products and the bitwise operators, each with its identity.

import package::lib::wide::{u64_add, u64_mul};

// What a tally is made of.
@hook alias Scalar;
// Whether it is a 64-bit integer, in two words.
@hook const IS_WIDE: bool;

fn zero() -> Scalar { return Scalar(0); }
fn all_ones() -> Scalar { return ~zero(); }
fn both(a: Scalar, b: Scalar) -> Scalar { return a & b; }
fn either(a: Scalar, b: Scalar) -> Scalar { return a | b; }
fn just_one(a: Scalar, b: Scalar) -> Scalar { return a ^ b; }

@if(!IS_WIDE) fn one() -> Scalar { return Scalar(1); }
@if(!IS_WIDE) fn add(a: Scalar, b: Scalar) -> Scalar { return a + b; }
@if(!IS_WIDE) fn multiply(a: Scalar, b: Scalar) -> Scalar { return a * b; }

@if(IS_WIDE) fn one() -> Scalar { return vec2(1u, 0u); }
@if(IS_WIDE) fn add(a: Scalar, b: Scalar) -> Scalar { return u64_add(a, b); }
@if(IS_WIDE) fn multiply(a: Scalar, b: Scalar) -> Scalar { return u64_mul(a, b); }
