// The keys that make a top-k: all that come before the threshold, and the first few that tie with it.
// They are written in the order of their indices.

import lanework::lib::wide::u64_less;
import lanework::workgroup::scan::scan as workgroup_scan;
import package::sort::keys::read_key;
import package::sort::order::Bits;
import package::sort::params::index_of;
import package::sort::segments::Block;
import package::top_k::places::{stride, write_place};
import package::top_k::threshold::{ITEMS, TILE, Threshold, load_bits};
import workgroup::{THREADS, Thread, thread_rank};

// A tile's tally has the keys before the threshold in its low half, and the ties in its high half.
const ONE_TIE = 1u << 16u;

var<workgroup> totals: array<atomic<u32>, 2>;

fn tally_of(bits: Bits, threshold: Threshold, is_real: bool) -> u32 {
    let tally = select(u32(u64_less(bits, threshold.bits)), ONE_TIE, all(bits == threshold.bits));
    return select(0u, tally, is_real);
}

fn halves(tally: u32) -> vec2<u32> {
    return vec2(tally % ONE_TIE, tally / ONE_TIE);
}

// The sum over the workgroup. A dispatch may call it once.
fn total_of(rank: u32, own: vec2<u32>) -> vec2<u32> {
    if rank < 2u {
        atomicStore(&totals[rank], 0u);
    }
    workgroupBarrier();
    atomicAdd(&totals[0], own.x);
    atomicAdd(&totals[1], own.y);
    workgroupBarrier();
    return vec2(atomicLoad(&totals[0]), atomicLoad(&totals[1]));
}

fn tally_keys(rank: u32, keys: vec2<u32>, threshold: Threshold) -> vec2<u32> {
    var own = vec2(0u);
    for (var first = keys.x; first < keys.y; first += TILE) {
        let bits = load_bits(first + rank, THREADS, keys.y);
        var tally = 0u;
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            tally += tally_of(bits[k], threshold, first + rank + k * THREADS < keys.y);
        }
        own += halves(tally);
    }
    return total_of(rank, own);
}

// `earlier` is the tally of the segment's keys before the block.
fn write_winners(thread: Thread, block: Block, threshold: Threshold, earlier: vec2<u32>) {
    var before_tile = earlier;
    for (var tile = block.keys.x; tile < block.keys.y; tile += TILE) {
        let first = tile + thread_rank(thread) * ITEMS;
        let bits = load_bits(first, 1u, block.keys.y);
        var own = 0u;
        var contenders = 0u;
        var ties = 0u;
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            let tally = tally_of(bits[k], threshold, first + k < block.keys.y);
            own += tally;
            contenders |= min(tally, 1u) << k;
            ties |= (tally / ONE_TIE) << k;
        }
        let scanned = workgroup_scan(thread, own);
        var before = before_tile + halves(scanned.before);
        before_tile += halves(scanned.total);

        // Once there are ties enough, the rest need not be visited.
        contenders &= ~select(0u, ties, before.y >= threshold.wanted);
        while contenders != 0u {
            let k = firstTrailingBit(contenders);
            let is_tie = ((ties >> k) & 1u) != 0u;
            let place = before.x + min(before.y, threshold.wanted);
            if (!is_tie | (before.y < threshold.wanted)) & (place < stride()) {
                write_place(block.owner * stride() + place, read_key(first + k), index_of(first + k, block.segment.x));
            }
            before += select(vec2(1u, 0u), vec2(0u, 1u), is_tie);
            contenders &= contenders - 1u;
        }
    }
}
