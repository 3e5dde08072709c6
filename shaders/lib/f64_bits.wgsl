// The bits of an f64, low word first. naga has no way to them but through a u64.

public fn f64_to_words(x: f64) -> vec2<u32> {
    let bits = bitcast<u64>(x);
    return vec2(u32(bits), u32(bits >> 32u));
}

public fn f64_from_words(words: vec2<u32>) -> f64 {
    return bitcast<f64>(u64(words.x) | (u64(words.y) << 32u));
}
