// c = a * b, all by rows. A workgroup makes one tile of c. It passes along k in steps of `DEPTH`,
// staging a strip of each matrix, while each thread keeps its share of the sums in registers.

import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{a_start, b_start, c_start, params};

// The threads stand in a grid of this width and height.
@hook const ACROSS: u32;
@hook const DOWN: u32;
// A thread's share: so many rows, `DOWN` apart, by so many runs of 4 columns, `ACROSS` runs apart. So
// neighbouring threads read neighbouring banks of workgroup memory, or the very same word.
@hook const ROWS: u32;
@hook const RUNS: u32;
// A multiple of 4.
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
const TILE_ROWS = DOWN * ROWS;
const TILE_RUNS = ACROSS * RUNS;
const DEPTH_RUNS = DEPTH / 4u;
// The runs of each strip that a thread loads.
const A_LOADS = (TILE_ROWS * DEPTH_RUNS + THREADS - 1u) / THREADS;
const B_LOADS = (DEPTH * TILE_RUNS + THREADS - 1u) / THREADS;

var<workgroup> a_strip: array<vec4f, A_LOADS * THREADS>;
var<workgroup> b_strip: array<vec4f, B_LOADS * THREADS>;

struct Fetched {
    a: array<vec4f, A_LOADS>,
    b: array<vec4f, B_LOADS>,
}

// Zeros stand for what lies outside a matrix. `is_inside` is a literal, so the tests fold away.
fn a_run(row: u32, column: u32, is_inside: bool) -> vec4f {
    var run = vec4f();
    /* @unroll */ for (var i = 0u; i < 4u; i++) {
        let exists = is_inside | ((row < params().m) & (column + i < params().k));
        run[i] = select(0.0, a[a_start() + select(0u, row * params().k + column + i, exists)], exists);
    }
    return run;
}

fn b_run(row: u32, column: u32, is_inside: bool) -> vec4f {
    var run = vec4f();
    /* @unroll */ for (var i = 0u; i < 4u; i++) {
        let exists = is_inside | ((row < params().k) & (column + i < params().n));
        run[i] = select(0.0, b[b_start() + select(0u, row * params().n + column + i, exists)], exists);
    }
    return run;
}

// `corner` is the tile's first column and row.
fn fetch(rank: u32, corner: vec2u, first_k: u32, is_inside: bool) -> Fetched {
    var fetched: Fetched;
    /* @unroll */ for (var i = 0u; i < A_LOADS; i++) {
        let slot = (rank + i * THREADS) % (TILE_ROWS * DEPTH_RUNS);
        fetched.a[i] = a_run(corner.y + slot / DEPTH_RUNS, first_k + slot % DEPTH_RUNS * 4u, is_inside);
    }
    /* @unroll */ for (var i = 0u; i < B_LOADS; i++) {
        let slot = (rank + i * THREADS) % (DEPTH * TILE_RUNS);
        fetched.b[i] = b_run(first_k + slot / TILE_RUNS, corner.x + slot % TILE_RUNS * 4u, is_inside);
    }
    return fetched;
}

@compute @workgroup_size(THREADS)
fn multiply(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let tile_size = vec2(TILE_RUNS * 4u, TILE_ROWS);
    let size = vec2(params().n, params().m);
    let tiles_across = (size.x + tile_size.x - 1u) / tile_size.x;
    let corner = vec2(workgroup_index(group) % tiles_across, workgroup_index(group) / tiles_across) * tile_size;
    let is_whole = all(corner + tile_size <= size);
    let own = vec2(rank % ACROSS, rank / ACROSS % DOWN);

    var sums: array<array<vec4f, RUNS>, ROWS>;
    var fetched = fetch(rank, corner, 0u, false);
    for (var first_k = 0u; first_k < params().k; first_k += DEPTH) {
        workgroupBarrier();
        /* @unroll */ for (var i = 0u; i < A_LOADS; i++) {
            a_strip[rank + i * THREADS] = fetched.a[i];
        }
        /* @unroll */ for (var i = 0u; i < B_LOADS; i++) {
            b_strip[rank + i * THREADS] = fetched.b[i];
        }
        workgroupBarrier();

        // The next strips arrive while these are multiplied.
        if is_whole & (first_k + 2u * DEPTH <= params().k) {
            fetched = fetch(rank, corner, first_k + DEPTH, true);
        } else {
            fetched = fetch(rank, corner, first_k + DEPTH, false);
        }

        /* @unroll for speed */ for (var step = 0u; step < DEPTH_RUNS; step++) {
            var right: array<array<vec4f, RUNS>, 4>;
            /* @unroll */ for (var k = 0u; k < 4u; k++) {
                /* @unroll */ for (var run = 0u; run < RUNS; run++) {
                    right[k][run] = b_strip[(step * 4u + k) * TILE_RUNS + run * ACROSS + own.x];
                }
            }
            /* @unroll */ for (var row = 0u; row < ROWS; row++) {
                let left = a_strip[(row * DOWN + own.y) * DEPTH_RUNS + step];
                /* @unroll */ for (var k = 0u; k < 4u; k++) {
                    /* @unroll */ for (var run = 0u; run < RUNS; run++) {
                        sums[row][run] = fma(vec4(left[k]), right[k][run], sums[row][run]);
                    }
                }
            }
        }
    }

    /* @unroll */ for (var row = 0u; row < ROWS; row++) {
        /* @unroll */ for (var run = 0u; run < RUNS; run++) {
            store_run(corner + vec2((run * ACROSS + own.x) * 4u, row * DOWN + own.y), sums[row][run]);
        }
    }
}

fn store_run(place: vec2u, sums: vec4f) {
    /* @unroll */ for (var i = 0u; i < 4u; i++) {
        if (place.y < params().m) & (place.x + i < params().n) {
            c[c_start() + place.y * params().n + place.x + i] = sums[i];
        }
    }
}
