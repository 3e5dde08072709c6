// An operator keeps its running results as tallies. Most tallies are its values, but for two kinds:
//
// - An f16 sum or product is tallied in f32, so that only a result that does not fit overflows.
// - A minimum or a maximum is tallied as bits, and that of floats as the bits of their ranks. Its identity
//   may be an infinity, and under fast math a compiler may put anything in place of one in a float.

@if(IS_BITS && IS_FLOAT) import package::lib::operators::order::{NAN, bits_of_rank, is_nan, rank_of};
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
// Whether there is an index. A result with none is the one standard NaN, whichever NaN won.
@hook const HAS_INDEX: bool;
// A value begins with this many scalars, which may be floats and may be two words each.
@hook const COMPONENTS: u32;
@hook const IS_FLOAT: bool;
@hook const IS_WIDE: bool;
@hook alias Scalar;
// The bits of a word above an operand of 8 or 16, or else 0. WGSL's arithmetic may leave anything there.
@hook const SPARE_BITS: u32;

@if(SPARE_BITS != 0u) fn wrapped(narrow: Scalar) -> Scalar { return (narrow << SPARE_BITS) >> SPARE_BITS; }

@if(IS_PLAIN && SPARE_BITS == 0u) fn tally_of(value: Value) -> Tally { return value; }
@if(IS_PLAIN && SPARE_BITS != 0u) fn tally_of(value: Value) -> Tally { return wrapped(value); }
@if(IS_PLAIN) fn value_of(tally: Tally) -> Value { return tally_of(tally); }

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

alias Words = array<u32, VALUE_WORDS>;

@if(!IS_FLOAT) fn ranked(words: Words, is_undone: bool) -> Words { return words; }

@if(IS_FLOAT && !IS_WIDE) fn ranked(words: Words, is_undone: bool) -> Words {
    var own = words;
    /* @unroll */ for (var k = 0u; k < COMPONENTS; k++) {
        own[k] = ranked_scalar(words[k], is_undone);
    }
    return own;
}

@if(IS_FLOAT && IS_WIDE) fn ranked(words: Words, is_undone: bool) -> Words {
    let scalar = ranked_scalar(vec2(words[0], words[1]), is_undone);
    var own = words;
    own[0] = scalar.x;
    own[1] = scalar.y;
    return own;
}

fn ranked_scalar(scalar: Scalar, is_undone: bool) -> Scalar {
    return select(rank_of(scalar), select(bits_of_rank(scalar), NAN, !HAS_INDEX && is_nan(scalar)), is_undone);
}

fn tally_of_bits(bits: Words) -> Tally {
    let words = ranked(bits, false);
    var own: array<u32, TALLY_WORDS>;
    /* @unroll */ for (var k = 0u; k < VALUE_WORDS; k++) {
        own[k] = words[k];
    }
    return with_origin(tally_from_words(own));
}

fn bits_of(tally: Tally) -> Words {
    let own = tally_to_words(from_origin(tally));
    var words: Words;
    /* @unroll */ for (var k = 0u; k < VALUE_WORDS; k++) {
        words[k] = own[k];
    }
    return ranked(words, true);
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
    return Tally(tally.value, tally.index - select(~tally.origin, 0u, tally.index == 0xffffffffu), 0u);
}

@if(HAS_ORIGIN) fn starting_at(none: Tally, index: u32) -> Tally {
    return Tally(none.value, none.index, ~index);
}

@if(!HAS_ORIGIN) fn starting_at(none: Tally, index: u32) -> Tally { return none; }
@if(!HAS_ORIGIN) fn with_origin(item: Tally) -> Tally { return item; }
@if(!HAS_ORIGIN) fn join_origins(a: Tally, b: Tally) -> Tally { return a; }
@if(!HAS_ORIGIN) fn from_origin(tally: Tally) -> Tally { return tally; }
