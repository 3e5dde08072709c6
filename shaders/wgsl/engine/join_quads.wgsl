// The same for one-word items, four to a load. A reduction does nothing but read, and 4-byte loads
// cannot keep the fastest memory busy.

// The input again. It is bound empty unless it starts on 16 bytes.
@group(0) @binding(5) var<storage> quads: array<vec4<u32>>;

fn has_quads() -> bool {
    return quads_len() != 0u;
}

fn join_quads(first: u32, stride: u32) -> Carry {
    var loaded: array<vec4<u32>, BLOCK_QUADS>;
    /* @unroll */ for (var k = 0u; k < BLOCK_QUADS; k++) {
        loaded[k] = quads[quads_start() + (first + k * stride) / 4u];
    }
    workgroupBarrier();
    var share = carry_none();
    /* @unroll */ for (var k = 0u; k < BLOCK_QUADS; k++) {
        /* @unroll */ for (var c = 0u; c < 4u; c++) {
            share = carry_join(share, carry_of(loaded[k][c], first + k * stride + c));
        }
    }
    return share;
}
