// One pass over a batch: a stage of Stockham's algorithm whose butterflies are whole transforms, each a line of a tile.
// Every pass is forward. An inverse is conjugated where it comes in and where it goes out.
//
// The modules `loads` and `stores` are chains of links/, `forth` is one of stages, and `unity` is one of roots.wgsl.

import complex::Complex;
import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::grid_len;
import package::{place::{Place, at_point}, reals::untangled};
import tile::{Held, LINES, POINTS, Spot, THREADS, cells};

// The points in a row, and the columns in a point.
@hook const LEN: u32;
@hook const COLUMNS: u32;
// The product of the passes before this one.
@hook const DONE: u32;
// Whether this, the last pass of one transform, goes on through the link `middle` to the first of another, in `back`.
@hook const IS_ROUND_TRIP: bool;
// Whether each line is pairs of reals, whose own spectrum it stores.
@hook const UNTANGLES: bool;
// Every other pass is, so that it begins with what the last has left in the cache.
@hook const IS_BACKWARDS: bool;

const APART = LEN / POINTS;
const STORED_APART = select(DONE, 1u, IS_ROUND_TRIP);

// A driver inlines every call before it simplifies any, so places are worked out once for each butterfly, and not for each point.

// The place of a line's first point. The grid is over lines, and a tile repeats the last if it has to.
fn line_at(tile: u32, line: u32) -> Place {
    let own = min(tile * LINES + line, grid_len() - 1u);
    return Place(own / (APART * COLUMNS), own / COLUMNS % APART, own % COLUMNS);
}

fn loaded_at(tile: u32, spot: Spot) -> Place {
    let line = line_at(tile, spot.line);
    return at_point(line, line.point + spot.point * APART);
}

fn stored_at(tile: u32, spot: Spot) -> Place {
    let line = line_at(tile, spot.line);
    let phase = line.point % STORED_APART;
    return at_point(line, (line.point - phase) * POINTS + phase + spot.point * STORED_APART);
}

fn load_tile(tile: u32, rank: u32) -> Held {
    var held: Held;
    /* @unroll */ for (var turn = 0u; turn < forth::TURNS; turn++) {
        let first = loaded_at(tile, forth::butterfly_at(rank, turn));
        /* @unroll */ for (var t = 0u; t < forth::RADIX; t++) {
            held[turn * forth::RADIX + t] = loads::read(at_point(first, first.point + t * forth::APART * APART));
        }
    }
    return held;
}

@if(DONE == 1u) fn with_twiddles(tile: u32, rank: u32, held: Held) -> Held {
    return held;
}

@if(DONE > 1u) fn with_twiddles(tile: u32, rank: u32, held: Held) -> Held {
    var own: Held;
    /* @unroll */ for (var turn = 0u; turn < forth::TURNS; turn++) {
        let first = forth::butterfly_at(rank, turn);
        let phase = line_at(tile, first.line).point % DONE;
        var powers: forth::Powers;
        /* @unroll */ for (var bit = 0u; bit < forth::BITS; bit++) {
            powers[bit] = unity::power((phase * forth::APART) << bit);
        }
        var x: forth::Points;
        /* @unroll */ for (var t = 0u; t < forth::RADIX; t++) {
            x[t] = held[turn * forth::RADIX + t];
        }
        x = forth::twiddled(x, powers, unity::power(phase * first.point), true);
        /* @unroll */ for (var t = 0u; t < forth::RADIX; t++) {
            own[turn * forth::RADIX + t] = x[t];
        }
    }
    return own;
}

@if(!IS_ROUND_TRIP) import forth::{LAST_APART, LAST_RADIX, LAST_TURNS, ends_idle, last_butterfly_at};
@if(IS_ROUND_TRIP) import back::{LAST_APART, LAST_RADIX, LAST_TURNS, ends_idle, last_butterfly_at};

@if(!IS_ROUND_TRIP && !UNTANGLES) fn finished(tile: u32, rank: u32, held: Held) -> Held {
    return held;
}

// `back` has the same radices in reverse, so each thread already holds the points of its first butterflies.
@if(IS_ROUND_TRIP) fn finished(tile: u32, rank: u32, held: Held) -> Held {
    var own: Held;
    /* @unroll */ for (var turn = 0u; turn < back::TURNS; turn++) {
        let first = loaded_at(tile, back::butterfly_at(rank, turn));
        /* @unroll */ for (var t = 0u; t < back::RADIX; t++) {
            let k = turn * back::RADIX + t;
            own[k] = middle::changed(at_point(first, first.point + t * back::APART * APART), held[k]);
        }
    }
    return back::transformed(rank, own);
}

@if(UNTANGLES) fn finished(tile: u32, rank: u32, held: Held) -> Held {
    var spots: array<Spot, LAST_TURNS * LAST_RADIX>;
    /* @unroll */ for (var turn = 0u; turn < LAST_TURNS; turn++) {
        let first = last_butterfly_at(rank, turn);
        /* @unroll */ for (var t = 0u; t < LAST_RADIX; t++) {
            spots[turn * LAST_RADIX + t] = Spot(first.line, first.point + t * LAST_APART);
        }
    }
    var mirrored: Held;
    /* @unroll */ for (var part = 0u; part < 2u; part++) {
        workgroupBarrier();
        /* @unroll */ for (var k = 0u; k < LAST_TURNS * LAST_RADIX; k++) {
            cells[spots[k].line * POINTS + spots[k].point] = held[k][part];
        }
        workgroupBarrier();
        /* @unroll */ for (var k = 0u; k < LAST_TURNS * LAST_RADIX; k++) {
            let spot = spots[k];
            mirrored[k][part] = cells[spot.line * POINTS + select(POINTS - spot.point, 0u, spot.point == 0u)];
        }
    }
    var own: Held;
    /* @unroll */ for (var k = 0u; k < LAST_TURNS * LAST_RADIX; k++) {
        own[k] = untangled(held[k], mirrored[k], unity::power(spots[k].point));
    }
    // The spectrum has one bin more than there are pairs.
    /* @unroll */ for (var turn = 0u; turn < LAST_TURNS; turn++) {
        let spot = spots[turn * LAST_RADIX];
        let pair = held[turn * LAST_RADIX];
        if (spot.point == 0u) & is_stored(tile, rank, turn) {
            stores::write(at_point(line_at(tile, spot.line), POINTS), Complex(pair.x - pair.y, 0.0));
        }
    }
    return own;
}

fn is_stored(tile: u32, rank: u32, turn: u32) -> bool {
    return !ends_idle(rank, turn) & (tile * LINES + last_butterfly_at(rank, turn).line < grid_len());
}

fn store_lines(tile: u32, rank: u32, results: Held, is_whole: bool) {
    /* @unroll */ for (var turn = 0u; turn < LAST_TURNS; turn++) {
        if select(is_stored(tile, rank, turn), !ends_idle(rank, turn), is_whole) {
            let first = stored_at(tile, last_butterfly_at(rank, turn));
            /* @unroll */ for (var t = 0u; t < LAST_RADIX; t++) {
                stores::write(at_point(first, first.point + t * LAST_APART * STORED_APART), results[turn * LAST_RADIX + t]);
            }
        }
    }
}

@if(POINTS > 8u) fn store_tile(tile: u32, rank: u32, results: Held) {
    store_lines(tile, rank, results, false);
}

// Short lines have no barrier between their loads and their stores, so a driver would sink each load into its store's branch.
@if(POINTS <= 8u) fn store_tile(tile: u32, rank: u32, results: Held) {
    if (tile + 1u) * LINES <= grid_len() {
        store_lines(tile, rank, results, true);
    } else {
        store_lines(tile, rank, results, false);
    }
}

@compute @workgroup_size(THREADS)
fn fft_pass(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    if workgroup_index(group) * LINES >= grid_len() {
        return;
    }
    let tile = select(workgroup_index(group), (grid_len() - 1u) / LINES - workgroup_index(group), IS_BACKWARDS);
    let loaded = with_twiddles(tile, rank, load_tile(tile, rank));
    let results = finished(tile, rank, forth::transformed(rank, loaded));
    store_tile(tile, rank, results);
}
