// c = a * b, all by rows. A workgroup makes one tile of c. It passes along k in steps of `DEPTH`,
// staging a strip of each matrix, while each thread keeps its share of the sums in registers.
//
// Rows and columns go in fours, so that one read of workgroup memory brings four. The members of a
// four lie a quarter of the tile apart, so that neighbouring threads still load and store neighbours.

import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{a_start, b_start, c_start, params};

// The threads stand in a grid of this width and height.
@hook const ACROSS: u32;
@hook const DOWN: u32;
// A thread's share: so many fours of rows, by so many fours of columns.
@hook const ROW_FOURS: u32;
@hook const COLUMN_FOURS: u32;
// The columns of `a` and the rows of `b` in a strip.
@hook const DEPTH: u32;

struct Params {
    m: u32,
    n: u32,
    k: u32,
}

@group(0) @binding(0) var<storage> a: array<f32>;
@group(0) @binding(1) var<storage> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;

const THREADS = ACROSS * DOWN;
// A quarter of the tile's columns, and of its rows.
const QUARTER = vec2(ACROSS * COLUMN_FOURS, DOWN * ROW_FOURS);
// The fours of each strip that a thread loads.
const A_LOADS = (QUARTER.y * DEPTH + THREADS - 1u) / THREADS;
const B_LOADS = (QUARTER.x * DEPTH + THREADS - 1u) / THREADS;

// By four of rows, and then by k.
var<workgroup> a_strip: array<vec4f, A_LOADS * THREADS>;
// By k, and then by four of columns.
var<workgroup> b_strip: array<vec4f, B_LOADS * THREADS>;

struct Fetched {
    a: array<vec4f, A_LOADS>,
    b: array<vec4f, B_LOADS>,
}

// The strips of `depth` from `first_k`, padded with zeros. `corner` is the tile's first column and row.
// Those past the matrices repeat the last, and their sums are never stored.
fn fetch(rank: u32, corner: vec2u, first_k: u32, depth: u32) -> Fetched {
    var fetched: Fetched;
    /* @unroll */ for (var load = 0u; load < A_LOADS; load++) {
        let slot = rank + load * THREADS;
        let k = slot % DEPTH;
        /* @unroll */ for (var i = 0u; i < 4u; i++) {
            let row = min(corner.y + slot / DEPTH + i * QUARTER.y, params().m - 1u);
            fetched.a[load][i] = a[a_start() + row * params().k + min(k, depth - 1u) + first_k];
        }
        fetched.a[load] = select(vec4f(), fetched.a[load], k < depth);
    }
    /* @unroll */ for (var load = 0u; load < B_LOADS; load++) {
        let slot = rank + load * THREADS;
        let k = slot / QUARTER.x % DEPTH;
        /* @unroll */ for (var i = 0u; i < 4u; i++) {
            let column = min(corner.x + slot % QUARTER.x + i * QUARTER.x, params().n - 1u);
            fetched.b[load][i] = b[b_start() + column + (first_k + min(k, depth - 1u)) * params().n];
        }
        fetched.b[load] = select(vec4f(), fetched.b[load], k < depth);
    }
    return fetched;
}

@compute @workgroup_size(THREADS)
fn multiply(group: Workgroup, @builtin(local_invocation_index) index: u32) {
    // The remainder shows the driver that no index into a strip needs its bounds test.
    let rank = index % THREADS;
    let own = vec2(rank % ACROSS, rank / ACROSS);
    let tiles_across = (params().n - 1u) / (4u * QUARTER.x) + 1u;
    let tile = workgroup_index(group);
    let corner = vec2(tile % tiles_across, tile / tiles_across) * 4u * QUARTER;

    // By four of rows, row, and four of columns.
    var sums: array<array<array<vec4f, COLUMN_FOURS>, 4>, ROW_FOURS>;
    // The short strip comes first, so that the loop has only whole ones to fetch.
    let first_depth = (params().k + DEPTH - 1u) % DEPTH + 1u;
    var fetched = fetch(rank, corner, 0u, first_depth);
    for (var next_k = first_depth; next_k <= params().k; next_k += DEPTH) {
        workgroupBarrier();
        /* @unroll */ for (var load = 0u; load < A_LOADS; load++) {
            a_strip[rank + load * THREADS] = fetched.a[load];
        }
        /* @unroll */ for (var load = 0u; load < B_LOADS; load++) {
            b_strip[rank + load * THREADS] = fetched.b[load];
        }
        // The next strips arrive while these are multiplied. The barrier keeps the loads from sinking.
        if next_k < params().k {
            fetched = fetch(rank, corner, next_k, DEPTH);
        }
        workgroupBarrier();

        /* @unroll for speed */ for (var k = 0u; k < DEPTH; k++) {
            var right: array<vec4f, COLUMN_FOURS>;
            /* @unroll */ for (var x = 0u; x < COLUMN_FOURS; x++) {
                right[x] = b_strip[k * QUARTER.x + x * ACROSS + own.x];
            }
            /* @unroll */ for (var y = 0u; y < ROW_FOURS; y++) {
                let left = a_strip[(y * DOWN + own.y) * DEPTH + k];
                /* @unroll */ for (var i = 0u; i < 4u; i++) {
                    /* @unroll */ for (var x = 0u; x < COLUMN_FOURS; x++) {
                        sums[y][i][x] = fma(vec4(left[i]), right[x], sums[y][i][x]);
                    }
                }
            }
        }
    }

    /* @unroll */ for (var y = 0u; y < ROW_FOURS; y++) {
        /* @unroll */ for (var i = 0u; i < 4u; i++) {
            /* @unroll */ for (var x = 0u; x < COLUMN_FOURS; x++) {
                store_four(corner + own + vec2(x * ACROSS, y * DOWN + i * QUARTER.y), sums[y][i][x]);
            }
        }
    }
}

fn store_four(first: vec2u, sums: vec4f) {
    /* @unroll */ for (var i = 0u; i < 4u; i++) {
        let column = first.x + i * QUARTER.x;
        if (first.y < params().m) & (column < params().n) {
            c[c_start() + first.y * params().n + column] = sums[i];
        }
    }
}
