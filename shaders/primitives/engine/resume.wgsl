// Takes up the segments of an input that is larger than a binding where the chunk before left them.
//
// Where a chunk's results land is known only on the GPU. So it is dispatched once for each window of the output, and all
// but one of those dispatches do nothing.

import lanework::workgroup::carry::{CARRY_WORDS, Carry, carry_from_words, carry_none, carry_to_words};
import linker::resume_params;
import package::engine::tiles::{input_length, items_before};

// False if the input is one chunk, which then needs none of this.
@hook const IN_CHUNKS: bool;

struct ResumeParams {
    // The index, in the caller's input, of the chunk's first item.
    origin: u32,
    capacity: u32,
    // This dispatch is the live one if so many segments have ended. Its outputs begin at the first.
    window_first: u32,
    window_last: u32,
}

alias Handed = array<vec4<u32>, (CARRY_WORDS + 3u) / 4u>;

// A uniform, so that barriers may depend on it.
@group(0) @binding(10) var<uniform> earlier: Handed;
@group(0) @binding(11) var<storage, read_write> later: Handed;

@if(!IN_CHUNKS) fn chunk_origin() -> u32 { return 0u; }
@if(!IN_CHUNKS) fn window_first() -> u32 { return 0u; }
@if(!IN_CHUNKS) fn seed() -> Carry { return carry_none(); }
@if(!IN_CHUNKS) fn chunk_length(reach: u32) -> u32 { return reach; }
@if(!IN_CHUNKS) fn within_chunk(items: u32, first: u32) -> u32 { return items; }
@if(!IN_CHUNKS) fn hand_on(total: Carry) {}

@if(IN_CHUNKS) fn chunk_origin() -> u32 { return resume_params().origin; }
@if(IN_CHUNKS) fn window_first() -> u32 { return resume_params().window_first; }

@if(IN_CHUNKS) fn seed() -> Carry {
    var words = carry_to_words(carry_none());
    /* @unroll */ for (var k = 0u; k < CARRY_WORDS; k++) {
        words[k] = select(earlier[k / 4u][k % 4u], words[k], chunk_origin() == 0u);
    }
    return carry_from_words(words);
}

fn is_live() -> bool {
    return (seed().ends >= window_first()) & (seed().ends <= resume_params().window_last);
}

// `reach` may be one item more than the chunk has, to show that the input goes on.
@if(IN_CHUNKS) fn chunk_length(reach: u32) -> u32 {
    return select(0u, min(reach, resume_params().capacity), is_live());
}

// Those of a set of a run's items that are real. What a run has past the end must not reach the next chunk.
@if(IN_CHUNKS) fn within_chunk(items: u32, first: u32) -> u32 {
    return items & items_before(input_length(), first);
}

@if(IN_CHUNKS) fn hand_on(total: Carry) {
    if is_live() {
        let words = carry_to_words(total);
        /* @unroll */ for (var k = 0u; k < CARRY_WORDS; k++) {
            later[k / 4u][k % 4u] = words[k];
        }
    }
}
