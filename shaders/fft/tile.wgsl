// What a workgroup holds: `LINES` transforms of `POINTS` each. It is linked once, as the module `tile`.

import complex::{Complex, Real};

@hook const THREADS: u32;
@hook const LINES: u32;
@hook const POINTS: u32;
// The most points that a thread holds.
@hook const HELD: u32;

alias Held = array<Complex, HELD>;

// One point of the tile.
struct Spot {
    line: u32,
    point: u32,
}

// Real and imaginary parts pass through it in turn, so that more workgroups are resident.
var<workgroup> cells: array<Real, (LINES * POINTS + 31u) / 32u * 32u>;
