// Turns a length into the arguments of a dispatch or a draw.

import linker::{arguments_len, arguments_start, items_len, params};

struct Params {
    // What is written, but for the word that the length decides.
    words: vec4<u32>,
    counted_word: u32,
    // That word is the length, times one of these and over the other, rounded up.
    times: u32,
    per: u32,
    // 0, or the most workgroups in one dimension. The count is then folded into the first three words.
    per_dimension: u32,
}

@group(0) @binding(0) var<storage, read_write> arguments: array<u32>;

fn divide_up(a: u32, b: u32) -> u32 {
    return a / b + u32(a % b != 0u);
}

@compute @workgroup_size(1)
fn write_arguments() {
    let count = divide_up(items_len() * params().times, params().per);
    var words = select(params().words, vec4(count), vec4(0u, 1u, 2u, 3u) == vec4(params().counted_word));
    if params().per_dimension != 0u {
        let rows = max(divide_up(count, params().per_dimension), 1u);
        words.z = divide_up(rows, params().per_dimension);
        words.y = divide_up(rows, words.z);
        words.x = divide_up(count, words.y * words.z);
    }
    for (var at = 0u; at < arguments_len(); at++) {
        arguments[arguments_start() + at] = select(0u, words[at % 4u], at < 4u);
    }
}
