// One column to read or to write: a table's, or an input's flags or keys. Each is linked as a module of its own.

import linker::{cells_start, column_params};

@hook const BINDING: u32;
// 1, 8 or 16 for elements that share words, and 32 for any others.
@hook const BITS: u32;
// The module `value` is their type, unless they are bits.
@if(BITS > 1u) import value::{Raw, Type, WORDS, from_words, pack, to_words, unpack};
@if(BITS == 1u) alias Type = bool;
@hook const IS_WRITTEN: bool;
// Whether the host has copied it into the module `pool`, for want of a binding.
@hook const IS_POOLED: bool;
@if(IS_POOLED) import pool::pooled;

struct ColumnParams {
    // The index, in the caller's column, of the first element that is bound.
    origin: u32,
    // How many elements lie before that in its word.
    lead: u32,
    // Where that word is in the pool.
    first_word: u32,
}

const PER_WORD = 32u / BITS;

@if(!IS_WRITTEN && BITS == 32u) @group(0) @binding(BINDING) var<storage> cells: array<Raw>;
@if(!IS_WRITTEN && BITS < 32u) @group(0) @binding(BINDING) var<storage> cells: array<u32>;
@if(IS_WRITTEN && BITS == 32u) @group(0) @binding(BINDING) var<storage, read_write> cells: array<Raw>;
@if(IS_WRITTEN && BITS < 32u) @group(0) @binding(BINDING) var<storage, read_write> cells: array<atomic<u32>>;

fn place_of(index: u32) -> u32 {
    return index - column_params().origin + column_params().lead;
}

@if(IS_POOLED) fn word_at(at: u32) -> u32 { return pooled[column_params().first_word + at]; }
@if(!IS_POOLED) fn word_at(at: u32) -> u32 { return cells[cells_start() + at]; }

// An element of one word or less.
fn read_bits(index: u32) -> u32 {
    let at = place_of(index);
    return (word_at(at / PER_WORD) >> (at % PER_WORD * BITS)) & (0xffffffffu >> (32u - BITS));
}

// Other threads may be writing the rest of the word.
fn write_bits(index: u32, bits: u32) {
    let at = place_of(index);
    atomicAnd(&cells[cells_start() + at / PER_WORD], ~(((1u << BITS) - 1u) << (at % PER_WORD * BITS)));
    atomicOr(&cells[cells_start() + at / PER_WORD], bits << (at % PER_WORD * BITS));
}

@if(BITS == 1u) public fn read(index: u32) -> Type { return read_bits(index) != 0u; }
@if(BITS == 1u) public fn write(index: u32, own: Type) { write_bits(index, u32(own)); }

@if(BITS > 1u && BITS < 32u) public fn read(index: u32) -> Type { return from_words(array<u32, 1>(read_bits(index))); }
@if(BITS > 1u && BITS < 32u) public fn write(index: u32, own: Type) { write_bits(index, to_words(own)[0]); }

@if(BITS == 32u && !IS_POOLED) public fn read(index: u32) -> Type { return unpack(cells[cells_start() + place_of(index)]); }
@if(BITS == 32u) public fn write(index: u32, own: Type) { cells[cells_start() + place_of(index)] = pack(own); }

@if(BITS == 32u && IS_POOLED) public fn read(index: u32) -> Type {
    var words: array<u32, WORDS>;
    /* @unroll */ for (var k = 0u; k < WORDS; k++) {
        words[k] = word_at(place_of(index) * WORDS + k);
    }
    return from_words(words);
}
