// One element type, as `Program::with_element` links it. codec.rs writes what fills the hooks.

// What to compute on.
@hook public alias Type;
// The same bytes as they are bound, loaded and stored.
@hook public alias Raw;
// Its size, rounded up.
@hook public const WORDS: u32;
// Whether it is an f16, which is its own raw form.
@hook const IS_HALF: bool;
// The bits of an integer that shares a word with others, or else 0. Its raw form has them in the low end of a word.
@hook const PACKED_BITS: u32;
// Whether items are made from their indices, or read from a `Texture` or a table's columns, and so have no one buffer.
@hook public const IS_INDEX: bool;
@hook public const IS_TEXEL: bool;
@hook public const IS_ROW: bool;
@if(IS_TEXEL) @hook public alias Texture;
// Its bits, with zeros for any padding.
@hook public fn to_words(value: Type) -> array<u32, WORDS>;
@hook public fn from_words(words: array<u32, WORDS>) -> Type;
// The same with the padding kept.
@hook fn raw_to_words(raw: Raw) -> array<u32, WORDS>;
@hook fn raw_from_words(words: array<u32, WORDS>) -> Raw;

@if(!IS_HALF) public fn unpack(raw: Raw) -> Type {
    return from_words(raw_to_words(raw));
}

@if(!IS_HALF) public fn pack(value: Type) -> Raw {
    return raw_from_words(to_words(value));
}

// A trip through words could change a NaN's bits.
@if(IS_HALF) public fn unpack(raw: Raw) -> Type {
    return raw;
}

@if(IS_HALF) public fn pack(value: Type) -> Raw {
    return value;
}

public fn differ(a: Raw, b: Raw) -> bool {
    let x = raw_to_words(a);
    let y = raw_to_words(b);
    var bits = 0u;
    /* @unroll */ for (var k = 0u; k < WORDS; k++) {
        bits |= x[k] ^ y[k];
    }
    return bits != 0u;
}

public const IS_PACKED = PACKED_BITS != 0u;
public const PER_CELL = select(1u, 32u / max(PACKED_BITS, 1u), IS_PACKED);

// The host knows these by their names, and binds a slice of the integers to an array of them.
struct PackedBytes { word: u32 }
struct PackedShorts { word: u32 }
struct SharedBytes { word: atomic<u32> }
struct SharedShorts { word: atomic<u32> }

@if(!IS_PACKED) public alias Cell = Raw;
@if(!IS_PACKED) public alias SharedCell = Raw;
@if(PACKED_BITS == 8u) public alias Cell = PackedBytes;
@if(PACKED_BITS == 8u) public alias SharedCell = SharedBytes;
@if(PACKED_BITS == 16u) public alias Cell = PackedShorts;
@if(PACKED_BITS == 16u) public alias SharedCell = SharedShorts;

@if(!IS_PACKED) public fn from_cell(cell: Cell, at: u32) -> Raw {
    return cell;
}

@if(IS_PACKED) public fn from_cell(cell: Cell, at: u32) -> Raw {
    return (cell.word >> (at % PER_CELL * PACKED_BITS)) % (1u << PACKED_BITS);
}

@if(IS_PACKED) public fn in_word(raw: Raw, at: u32) -> u32 {
    return (raw % (1u << PACKED_BITS)) << (at % PER_CELL * PACKED_BITS);
}
