// Totals that atomics can add to, in any order and with the same result. All zeros is the total of nothing.
//
// A sum of several words is kept as signed digits of 32 bits. One carries only if it overflows, so a total that
// crosses zero disturbs no other. The file is linked twice, and lanes.rs writes what each copy does with a tally.

import package::into_bins::exact::{DIGITS, Digits, digits_of, is_finite, rounded, special_of};

// How many there are in workgroup memory, or 0 for those in storage.
@hook const LOCAL_CELLS: u32;

@if(LOCAL_CELLS != 0u) var<workgroup> cells: array<atomic<u32>, LOCAL_CELLS>;
@if(LOCAL_CELLS == 0u) @group(0) @binding(6) var<storage, read_write> cells: array<atomic<u32>>;

fn cell_at(at: u32) -> u32 { return atomicLoad(&cells[at]); }
fn clear_cell(at: u32) { atomicStore(&cells[at], 0u); }

fn add_word(at: u32, word: u32) { atomicAdd(&cells[at], word); }
fn raise_word(at: u32, word: u32) { atomicMax(&cells[at], word); }
fn or_word(at: u32, word: u32) { atomicOr(&cells[at], word); }
fn xor_word(at: u32, word: u32) { atomicXor(&cells[at], word); }

// Returns the carry: -1, 0 or 1.
fn add_digit(at: u32, digit: u32) -> u32 {
    let old = atomicAdd(&cells[at], digit);
    let has_overflowed = ((old ^ (old + digit)) & (digit ^ (old + digit))) >= 0x80000000u;
    return select(0u, 1u - 2u * (digit >> 31u), has_overflowed);
}

// The digit at `last` wraps.
fn add_to_digits(first: u32, last: u32, digit: u32) {
    var carry = digit;
    for (var at = first; (carry != 0u) & (at <= last); at++) {
        carry = add_digit(at, carry);
    }
}

// Adds a 64-bit integer to two digits, and returns what is left for the second.
fn add_low_half(at: u32, wide: vec2<u32>) -> u32 {
    return wide.y + (wide.x >> 31u) + add_digit(at, wide.x);
}

fn add_wide(at: u32, wide: vec2<u32>) {
    let high = add_low_half(at, wide);
    if high != 0u {
        add_word(at + 1u, high);
    }
}

fn wide_at(at: u32) -> vec2<u32> {
    return vec2(cell_at(at), cell_at(at + 1u) - (cell_at(at) >> 31u));
}

// An exact sum of f32 is its digits, and a word for the infinities and NaNs that it has met.
fn add_exactly(at: u32, float: u32) {
    if is_finite(float) {
        let own = digits_of(float);
        add_to_digits(at + own.first + 1u, at + DIGITS - 1u, add_low_half(at + own.first, own.wide));
    } else {
        or_word(at + DIGITS, special_of(float));
    }
}

fn exact_at(at: u32) -> u32 {
    var digits: Digits;
    for (var k = 0u; k < DIGITS; k++) {
        digits[k] = cell_at(at + k);
    }
    return rounded(digits, cell_at(at + DIGITS));
}

// Each turn that fails is one that another thread has won.
fn add_rounding(at: u32, float: u32) {
    var old = cell_at(at);
    loop {
        let tried = atomicCompareExchangeWeak(&cells[at], old, bitcast<u32>(bitcast<f32>(old) + bitcast<f32>(float)));
        if tried.exchanged {
            break;
        }
        old = tried.old_value;
    }
}
