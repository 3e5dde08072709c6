// Turns each byte of text into a step for the scan, and a flag for the compaction.

struct Params {
    // The byte after this piece of the file, or 0 at its end.
    next_byte: u32,
}

const LF = 10u;
const CR = 13u;
// The same bit as in counter.rs.
const RESTART = 1u << 31u;

@group(0) @binding(0) var<storage, read> text: array<u32>;
@group(0) @binding(1) var<storage, read_write> steps: array<u32>;
@group(0) @binding(2) var<storage, read_write> line_ends: array<u32>;

fn byte_at(i: u32) -> u32 {
    if i == grid_len() { return params().next_byte; }
    return extractBits(text[i / 4u], i % 4u * 8u, 8u);
}

@compute @workgroup_size(256)
fn classify(at: Invocation) {
    let i = thread_index(at);
    if i >= grid_len() { return; }

    let byte = byte_at(i);
    let begins_crlf = byte == CR && byte_at(i + 1u) == LF;
    steps[i] = select(u32(!begins_crlf), RESTART, byte == LF);
    line_ends[i] = u32(byte == LF);
}
