// An operator keeps its running results as tallies. Most tallies are its values, but for two kinds:
//
// - An f16 sum or product is tallied in f32, so that only a result that does not fit overflows.
// - A minimum or a maximum is tallied as bits. Its identity may be an infinity, and under fast math a
//   compiler may put anything in place of one that it sees in a float.

import value::{Raw as RawValue, Type as Value, WORDS as VALUE_WORDS};
@if(IS_PLAIN) import value::{
    Type as Tally, WORDS as TALLY_WORDS, from_words as tally_from_words, to_words as tally_to_words,
    pack as store, unpack as load,
};
@if(!IS_PLAIN) import tally::{
    Type as Tally, WORDS as TALLY_WORDS, from_words as tally_from_words, to_words as tally_to_words,
};

// One of these three is true.
@hook const IS_PLAIN: bool;
@hook const IS_WIDENED: bool;
@hook const IS_BITS: bool;
// Whether an index counts from the start of its segment, and not of the input.
@hook const HAS_ORIGIN: bool;

@if(IS_PLAIN) fn tally_of(value: Value) -> Tally { return value; }
@if(IS_PLAIN) fn value_of(tally: Tally) -> Value { return tally; }

@if(IS_WIDENED) fn tally_of(value: Value) -> Tally { return f32(value); }
@if(IS_WIDENED) fn load(raw: RawValue) -> Tally { return tally_of(value::unpack(raw)); }
@if(IS_WIDENED) fn store(tally: Tally) -> RawValue { return value::pack(value_of(tally)); }

// Rounds to the nearest, ties to even. Left to itself a device may truncate, and never give infinity.
@if(IS_WIDENED) fn value_of(tally: Tally) -> Value {
    let bits = bitcast<u32>(tally);
    let size = bits & 0x7fffffffu;
    let nearest = (size + 0xfffu + ((size >> 13u) & 1u)) & ~0x1fffu;
    // Below 2^-14 an f16 has fewer bits. Sums there are exact as they are.
    let rounded = select(nearest, size, size < 0x38800000u);
    let settled = select(rounded, max(size, 0x7f800000u), rounded >= 0x47800000u);
    return Value(bitcast<f32>(settled | (bits ^ size)));
}

@if(IS_BITS) fn tally_of(value: Value) -> Tally { return tally_of_bits(value::to_words(value)); }
@if(IS_BITS) fn value_of(tally: Tally) -> Value { return value::from_words(bits_of(tally)); }
@if(IS_BITS) fn load(raw: RawValue) -> Tally { return tally_of_bits(value::raw_to_words(raw)); }
@if(IS_BITS) fn store(tally: Tally) -> RawValue { return value::raw_from_words(bits_of(tally)); }

fn tally_of_bits(words: array<u32, VALUE_WORDS>) -> Tally {
    var own: array<u32, TALLY_WORDS>;
    /* @unroll */ for (var k = 0u; k < VALUE_WORDS; k++) {
        own[k] = words[k];
    }
    return with_origin(tally_from_words(own));
}

fn bits_of(tally: Tally) -> array<u32, VALUE_WORDS> {
    let own = tally_to_words(from_origin(tally));
    var words: array<u32, VALUE_WORDS>;
    /* @unroll */ for (var k = 0u; k < VALUE_WORDS; k++) {
        words[k] = own[k];
    }
    return words;
}

// A segment starts at the least index that went into its tally. `origin` holds that inverted, so that
// 0 means none.
@if(HAS_ORIGIN) fn with_origin(item: Tally) -> Tally {
    return Tally(item.value, item.index, ~item.index);
}

@if(HAS_ORIGIN) fn join_origins(a: Tally, b: Tally) -> Tally {
    return Tally(a.value, a.index, max(a.origin, b.origin));
}

@if(HAS_ORIGIN) fn from_origin(tally: Tally) -> Tally {
    return Tally(tally.value, tally.index - select(~tally.origin, 0u, tally.origin == 0u), 0u);
}

@if(!HAS_ORIGIN) fn with_origin(item: Tally) -> Tally { return item; }
@if(!HAS_ORIGIN) fn join_origins(a: Tally, b: Tally) -> Tally { return a; }
@if(!HAS_ORIGIN) fn from_origin(tally: Tally) -> Tally { return tally; }
