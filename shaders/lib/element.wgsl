// One element type, as `Program::with_element` links it. codec.rs writes what fills the hooks.

// What to compute on.
@hook public alias Type;
// The same bytes as they are bound, loaded and stored.
@hook public alias Raw;
// Its size, rounded up.
@hook public const WORDS: u32;
// Whether it is an f16, which is its own raw form.
@hook const IS_HALF: bool;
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
