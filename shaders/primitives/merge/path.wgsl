// Where a merge of two sorted sides stands after some of its steps (Odeh and others, "Merge Path", 2012). That lets
// each workgroup, and then each thread, take an equal part of the result.

// Whether the item at `right` comes out before that at `left`. Both are real, in storage or else on the stage.
@hook fn right_goes_first(left: u32, right: u32, is_staged: bool) -> bool;

// The places that a search of storage tries at once. Each step is a trip to memory.
const PROBES = 3u;

// The left side is `sides.x..sides.y`, and the right `sides.y..sides.z`. These are the least and the most that the left's next
// place can be once `taken` items are out.
fn corner_bounds(sides: vec3<u32>, taken: u32) -> vec2<u32> {
    let right_len = sides.z - sides.y;
    return vec2(sides.x + max(taken, right_len) - right_len, min(sides.x + taken, sides.y));
}

// Whether the item at `left` is still to come. What is taken from one side is not taken from the other.
fn is_past(sides: vec3<u32>, taken: u32, left: u32, is_staged: bool) -> bool {
    return right_goes_first(left, sides.x + sides.y + taken - 1u - left, is_staged);
}

// The left's next place once `taken` items are out.
fn staged_corner(sides: vec3<u32>, taken: u32) -> u32 {
    var left = corner_bounds(sides, taken).x;
    var most = corner_bounds(sides, taken).y;
    while left < most {
        let probe = (left + most) / 2u;
        let is_too_far = is_past(sides, taken, probe, true);
        most = select(most, probe, is_too_far);
        left = select(probe + 1u, left, is_too_far);
    }
    return left;
}

// The same in storage, where `taken` is a multiple of `tile`. Long steps are whole tiles, so that all searches try the same few
// places, which the cache holds.
fn stored_corner(sides: vec3<u32>, taken: u32, tile: u32) -> u32 {
    var left = corner_bounds(sides, taken).x;
    var most = corner_bounds(sides, taken).y;
    while left < most {
        var step = (most - left + PROBES) / (PROBES + 1u);
        if most - left > tile {
            step = (step + tile - 1u) / tile * tile;
        }
        var passed = 0u;
        /* @unroll */ for (var k = 0u; k < PROBES; k++) {
            passed += u32(!is_past(sides, taken, min(left + (k + 1u) * step, most) - 1u, false));
        }
        left = min(left + passed * step, most);
        most = select(max(min(left + step, most), left + 1u) - 1u, most, passed == PROBES);
    }
    return left;
}
