// What users call for 64-bit integers. The linker takes only the lines that a program names, so each
// function is one line, and calls nothing but wide.wgsl.

fn u64_add(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return lanework_add(a, b); }
fn u64_sub(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return lanework_subtract(a, b); }
fn u64_mul(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return lanework_multiply(a, b); }
fn u64_div(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return lanework_divide(a, b).xy; }
fn u64_rem(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return lanework_divide(a, b).zw; }
fn u64_less(a: vec2<u32>, b: vec2<u32>) -> bool { return lanework_less(a, b); }
fn u64_equal(a: vec2<u32>, b: vec2<u32>) -> bool { return all(a == b); }
fn u64_min(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return select(a, b, lanework_less(b, a)); }
fn u64_max(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return select(a, b, lanework_less(a, b)); }
fn u64_shl(a: vec2<u32>, bits: u32) -> vec2<u32> { return lanework_shift_left(a, bits); }
fn u64_shr(a: vec2<u32>, bits: u32) -> vec2<u32> { return lanework_shift_right(a, bits); }
fn u64_from_u32(x: u32) -> vec2<u32> { return vec2(x, 0u); }
fn u64_from_f32(x: f32) -> vec2<u32> { return lanework_magnitude_of_f32(x, vec2(select(0xffffffffu, 0u, bitcast<i32>(x) < 0))); }
fn u64_to_u32(a: vec2<u32>) -> u32 { return a.x; }
fn u64_to_f32(a: vec2<u32>) -> f32 { return lanework_to_f32(a); }

fn i64_add(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return lanework_add(a, b); }
fn i64_sub(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return lanework_subtract(a, b); }
fn i64_mul(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return lanework_multiply(a, b); }
fn i64_div(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return lanework_divide_signed(a, b).xy; }
fn i64_rem(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return lanework_divide_signed(a, b).zw; }
fn i64_less(a: vec2<u32>, b: vec2<u32>) -> bool { return lanework_less_signed(a, b); }
fn i64_equal(a: vec2<u32>, b: vec2<u32>) -> bool { return all(a == b); }
fn i64_min(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return select(a, b, lanework_less_signed(b, a)); }
fn i64_max(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return select(a, b, lanework_less_signed(a, b)); }
fn i64_shl(a: vec2<u32>, bits: u32) -> vec2<u32> { return lanework_shift_left(a, bits); }
fn i64_shr(a: vec2<u32>, bits: u32) -> vec2<u32> { return lanework_shift_right_signed(a, bits); }
fn i64_neg(a: vec2<u32>) -> vec2<u32> { return lanework_negated_if(a, true); }
fn i64_abs(a: vec2<u32>) -> vec2<u32> { return lanework_magnitude(a); }
fn i64_from_i32(x: i32) -> vec2<u32> { return bitcast<vec2<u32>>(vec2(x, x >> 31u)); }
fn i64_from_f32(x: f32) -> vec2<u32> { return lanework_signed_of_f32(x); }
fn i64_to_i32(a: vec2<u32>) -> i32 { return bitcast<i32>(a.x); }
fn i64_to_f32(a: vec2<u32>) -> f32 { return select(1.0, -1.0, lanework_is_negative(a)) * lanework_to_f32(lanework_magnitude(a)); }
