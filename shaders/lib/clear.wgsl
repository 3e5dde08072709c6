// Zeroes words for the next kernel. A dispatch costs more than that does, so this one can also resolve
// a GPU length for it.

import linker::{clear_params, words_start};
// With its entry point, so that one program serves for both.
import package::lib::resolve_length::{resolve, resolve_length};

struct ClearParams {
    len: u32,
    // In the whole grid.
    threads: u32,
    resolves: u32,
}

@group(0) @binding(3) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(64)
fn clear(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x == 0u && clear_params().resolves != 0u {
        resolve();
    }
    for (var i = id.x; i < clear_params().len; i += clear_params().threads) {
        words[words_start() + i] = 0u;
    }
}
