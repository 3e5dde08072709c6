// What WGSL outside a package may use with no import, unless it declares the name itself.

import package::lib::f64_bits::{f64_from_words, f64_to_words};
import package::lib::grid::{Invocation, Workgroup, thread_index, workgroup_index};
import package::lib::wide::{
    i64_abs, i64_add, i64_div, i64_equal, i64_from_f32, i64_from_i32, i64_less, i64_max, i64_min,
    i64_mul, i64_neg, i64_rem, i64_shl, i64_shr, i64_sub, i64_to_f32, i64_to_i32,
    u64_add, u64_div, u64_equal, u64_from_f32, u64_from_u32, u64_less, u64_max, u64_min,
    u64_mul, u64_rem, u64_shl, u64_shr, u64_sub, u64_to_f32, u64_to_u32,
};
