// Boils each block of 32 bytes down to two masks, with a bit for each byte.

struct Params {
    bytes: u32,
    // The byte after this piece of the file, or 0 at its end.
    next_byte: u32,
}

// The same as in counter.rs.
struct Block {
    line_ends: u32,
    content: u32,
}

const LF = 10u;
const CR = 13u;

@group(0) @binding(0) var<storage, read> text: array<u32>;
@group(0) @binding(1) var<storage, read_write> blocks: array<Block>;

fn byte_at(i: u32) -> u32 {
    if i == params().bytes { return params().next_byte; }
    return extractBits(text[i / 4u], i % 4u * 8u, 8u);
}

@compute @workgroup_size(256)
fn classify(at: Invocation) {
    let index = thread_index(at);
    if index >= grid_len() { return; }

    let first = index * 32u;
    var block = Block();
    var byte = byte_at(first);
    for (var bit = 0u; bit < min(32u, params().bytes - first); bit++) {
        let next = byte_at(first + bit + 1u);
        let is_ending = byte == LF || (byte == CR && next == LF);
        block.line_ends |= u32(byte == LF) << bit;
        block.content |= u32(!is_ending) << bit;
        byte = next;
    }
    blocks[index] = block;
}
