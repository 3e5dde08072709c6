// The items, as they are bound. An input larger than one binding is taken a chunk at a time.

import item::{Cell, IS_INDEX, IS_ROW, IS_TEXEL, PER_CELL, Raw as RawItem, Type as Item, from_cell, unpack};
@if(IS_TEXEL) import item::Texture;
import linker::{chunk_params, input_len, texel_row_len};
@if(IS_STORED) import linker::input_start;

struct ChunkParams {
    // The index, in the caller's input, of the chunk's first item.
    origin: u32,
    capacity: u32,
    // How many items of the previous chunk are bound in front of this one.
    lead: u32,
}

fn caller_index(i: u32) -> u32 {
    return chunk_params().origin + i;
}

const IS_STORED = !IS_INDEX && !IS_TEXEL && !IS_ROW;

@if(IS_STORED) @group(0) @binding(0) var<storage> input: array<Cell>;
@if(IS_TEXEL) @group(0) @binding(12) var texels: Texture;

@if(IS_STORED) fn read_input(i: u32) -> RawItem {
    let at = input_start() + i;
    return from_cell(input[at / PER_CELL], at);
}

// The host binds such an input as it does any other, and here that is only a length.
@if(!IS_STORED) fn read_input(i: u32) -> RawItem {
    _ = input_len();
    return RawItem();
}

// What the user's WGSL is given for the caller's item `index`.
@if(IS_STORED) fn item_of(raw: RawItem, index: u32) -> Item { return unpack(raw); }
@if(IS_INDEX) fn item_of(raw: RawItem, index: u32) -> Item { return index; }
@if(IS_ROW) fn item_of(raw: RawItem, index: u32) -> Item { return columns::read_row(index); }

@if(IS_TEXEL) fn item_of(raw: RawItem, index: u32) -> Item {
    return textureLoad(texels, vec2(index % texel_row_len(), index / texel_row_len()), 0);
}
