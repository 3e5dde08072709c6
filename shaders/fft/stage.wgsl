// One stage of Stockham's algorithm on a tile. Each thread takes whole butterflies in its registers, and hands their
// results to the module `next`, which is the stage after.

import complex::{Complex, complex_mul};
import memory::{hidden_zero, roots};
import tile::{Held, LINES, POINTS, Spot, THREADS, cells};

@hook const RADIX: u32;
// butterfly.rs writes it.
@hook fn butterfly(x: Points) -> Points;
// The product of the radices before this one.
@hook const DONE: u32;
// Whether neighbouring threads take neighbouring lines, and not points. That is whichever lie together in storage.
@hook const IS_ACROSS: bool;
// Where its twiddles start: `DONE` of them for each power of two below the radix.
@hook const FIRST_ROOT: u32;
@hook const IS_LAST: bool;
// How the results lie in the cells, chosen for the fewest conflicts between banks.
@hook const LINE_STEP: u32;
@hook const POINT_STEP: u32;
@hook const SWIZZLE: u32;

alias Points = array<Complex, RADIX>;

const APART = POINTS / RADIX;
const TURNS = (LINES * APART + THREADS - 1u) / THREADS;
const BITS = firstLeadingBit(max(RADIX, 2u) - 1u) + 1u;

alias Powers = array<Complex, BITS>;

fn is_idle(rank: u32, turn: u32) -> bool {
    return (turn + 1u) * THREADS > LINES * APART && rank + turn * THREADS >= LINES * APART;
}

// The first point of a thread's butterfly. The rest follow `APART` apart. An idle thread repeats the tile's last.
fn butterfly_at(rank: u32, turn: u32) -> Spot {
    let own = select(rank + turn * THREADS, LINES * APART - 1u, is_idle(rank, turn));
    return Spot(select(own / APART, own % LINES, IS_ACROSS), select(own % APART, own / LINES, IS_ACROSS));
}

// Where its first result goes. The rest follow `DONE` apart.
fn results_at(rank: u32, turn: u32) -> Spot {
    let first = butterfly_at(rank, turn);
    return Spot(first.line, first.point / DONE * DONE * RADIX + first.point % DONE);
}

// Multiplies point t by `first` and the tth power of a root, whose 2^nth are `powers`. Callers pass a literal for `has_first`.
fn twiddled(x: Points, powers: Powers, first: Complex, has_first: bool) -> Points {
    var twiddles: Points;
    var own = x;
    if has_first {
        twiddles[0] = first;
        own[0] = complex_mul(x[0], first);
    }
    /* @unroll */ for (var earlier = 0u; earlier < RADIX - 1u; earlier++) {
        let t = earlier + 1u;
        twiddles[t] = powers[firstTrailingBit(t)];
        if has_first || (t & earlier) != 0u {
            twiddles[t] = complex_mul(twiddles[t & earlier], twiddles[t]);
        }
        own[t] = complex_mul(x[t], twiddles[t]);
    }
    return own;
}

fn through_butterflies(rank: u32, held: Held) -> Held {
    var own: Held;
    /* @unroll */ for (var turn = 0u; turn < TURNS; turn++) {
        var x: Points;
        /* @unroll */ for (var t = 0u; t < RADIX; t++) {
            x[t] = held[turn * RADIX + t];
        }
        x = butterfly(with_twiddles(x, butterfly_at(rank, turn).point % DONE));
        /* @unroll */ for (var t = 0u; t < RADIX; t++) {
            own[turn * RADIX + t] = x[t];
        }
    }
    return own;
}

@if(DONE == 1u) fn with_twiddles(x: Points, phase: u32) -> Points {
    return x;
}

@if(DONE > 1u) fn with_twiddles(x: Points, phase: u32) -> Points {
    var powers: Powers;
    /* @unroll */ for (var bit = 0u; bit < BITS; bit++) {
        powers[bit] = roots[FIRST_ROOT + bit * DONE + phase];
    }
    return twiddled(x, powers, Complex(), false);
}

// Before it is swizzled.
fn cell_of(spot: Spot) -> u32 {
    return spot.line * LINE_STEP + spot.point * POINT_STEP;
}

const SWIZZLED_BITS = select(31u, 0u, SWIZZLE == 0u);

// A barrier that ends the driver's block of straight code. Its time to compile one grows far faster than the block.
fn barrier_between_blocks() {
    for (var n = 0u; n <= hidden_zero(); n++) {
        workgroupBarrier();
    }
}

// This stage and all after it. Every thread must call it.
@if(!IS_LAST) fn transformed(rank: u32, held: Held) -> Held {
    let results = through_butterflies(rank, held);
    var own: Held;
    /* @unroll */ for (var part = 0u; part < 2u; part++) {
        workgroupBarrier();
        /* @unroll */ for (var turn = 0u; turn < TURNS; turn++) {
            let first = cell_of(results_at(rank, turn));
            /* @unroll */ for (var t = 0u; t < RADIX; t++) {
                let at = first + t * DONE * POINT_STEP;
                cells[at ^ ((at >> SWIZZLE) & SWIZZLED_BITS)] = results[turn * RADIX + t][part];
            }
        }
        if part == 0u {
            barrier_between_blocks();
        } else {
            workgroupBarrier();
        }
        /* @unroll */ for (var turn = 0u; turn < next::TURNS; turn++) {
            let first = cell_of(next::butterfly_at(rank, turn));
            /* @unroll */ for (var t = 0u; t < next::RADIX; t++) {
                let at = first + t * next::APART * POINT_STEP;
                own[turn * next::RADIX + t][part] = cells[at ^ ((at >> SWIZZLE) & SWIZZLED_BITS)];
            }
        }
    }
    return next::transformed(rank, own);
}

@if(IS_LAST) fn transformed(rank: u32, held: Held) -> Held {
    return through_butterflies(rank, held);
}

// How the last stage leaves its points.
@if(!IS_LAST) import next::{LAST_APART, LAST_RADIX, LAST_TURNS, ends_idle, last_butterfly_at};
@if(IS_LAST) const LAST_APART = APART;
@if(IS_LAST) const LAST_RADIX = RADIX;
@if(IS_LAST) const LAST_TURNS = TURNS;
@if(IS_LAST) fn ends_idle(rank: u32, turn: u32) -> bool { return is_idle(rank, turn); }
@if(IS_LAST) fn last_butterfly_at(rank: u32, turn: u32) -> Spot { return butterfly_at(rank, turn); }
