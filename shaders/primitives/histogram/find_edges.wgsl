// Readies even bins: clears any counts, and finds the least f32 in each bin, as an ordinal. Of n bins,
// bin b starts at ((n - b) * low + b * high) / n, which is rounded up here with nothing else rounded.

import lanework::lib::grid::{Invocation, thread_index};
import lanework::lib::wide::{
    i64_abs, i64_add, i64_neg, i64_shr, u64_from_u32, u64_leading_zeros, u64_mul, u64_shl,
};
import linker::{counts_len, counts_start, grid_len, params};
import workgroup::THREADS;

struct Params {
    // As bits.
    low: u32,
    high: u32,
}

@group(0) @binding(0) var<storage, read_write> counts: array<u32>;
@group(0) @binding(1) var<storage, read_write> edges: array<i32>;

// `digits` * 2^`power`, with the digits signed.
struct Term {
    digits: vec2<u32>,
    power: i32,
}

// `weight` times a float. Its 55 bits at most are moved up to end at bit 61.
fn term_of(weight: u32, float: u32) -> Term {
    let exponent = (float >> 23u) & 0xffu;
    let mantissa = (float & 0x7fffffu) | (u32(exponent != 0u) << 23u);
    let product = u64_mul(u64_from_u32(weight), u64_from_u32(mantissa));
    let shift = u64_leading_zeros(product) - 2u;
    let power = select(i32(max(exponent, 1u)) - 150 - i32(shift), -1000, shift == 62u);
    let digits = u64_shl(product, shift);
    return Term(select(digits, i64_neg(digits), float >= 0x80000000u), power);
}

// Rounds up to a multiple of 2^`power`. Bits are lost only from a term that is too small to cancel the
// other, and lie so far below the f32's last that rounding up twice is the same as once.
fn digits_at(term: Term, power: i32) -> vec2<u32> {
    return i64_neg(i64_shr(i64_neg(term.digits), u32(min(power - term.power, 63))));
}

// The ordinal of the least f32 that is at least `sum` / `bins`, by long division.
fn divided_up(sum: Term, bins: u32) -> i32 {
    let zeros = u64_leading_zeros(i64_abs(sum.digits));
    var rest = u64_shl(i64_abs(sum.digits), zeros);
    // What the quotient's last bit is worth. A subnormal's stops at 2^-149.
    var power = select(sum.power + 64 - i32(zeros), -149, zeros == 64u);
    var quotient = 0u;
    var remainder = 0u;
    for (; (quotient < 0x800000u) & (power > -149); power--) {
        remainder = 2u * remainder + (rest.y >> 31u);
        rest = u64_shl(rest, 1u);
        quotient = 2u * quotient + u32(remainder >= bins);
        remainder -= select(0u, bins, remainder >= bins);
    }
    let size = ((power + 149) << 23u) + i32(quotient);
    let is_inexact = (remainder | rest.x | rest.y) != 0u;
    return select(size + i32(is_inexact), -size, sum.digits.y >= 0x80000000u);
}

@compute @workgroup_size(THREADS)
fn find_edges(at: Invocation) {
    let stride = at.groups.x * at.groups.y * at.groups.z * THREADS;
    for (var bin = thread_index(at); bin < grid_len(); bin += stride) {
        let low = term_of(grid_len() - bin, params().low);
        let high = term_of(bin, params().high);
        let power = max(low.power, high.power);
        edges[bin] = divided_up(Term(i64_add(digits_at(low, power), digits_at(high, power)), power), grid_len());
        if bin < counts_len() {
            counts[counts_start() + bin] = 0u;
        }
    }
}
