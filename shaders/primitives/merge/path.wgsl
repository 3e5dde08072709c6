// Where a merge of two sorted sides stands after some of its steps (Odeh and others, "Merge Path", 2012). That lets
// each workgroup, and then each thread, take an equal part of the result.

// Whether the item at `right` comes out before that at `left`. Both are real, in storage or else on the stage.
@hook fn right_goes_first(left: u32, right: u32, is_staged: bool) -> bool;

// The places that a search of storage tries at once. Each step is a trip to memory.
const PROBES = 3u;

// The left side is `sides.x..sides.y`, and the right `sides.y..sides.z`. This gives the left's next place once `taken`
// items are out. Callers pass a literal for `is_staged`.
fn corner(sides: vec3<u32>, taken: u32, is_staged: bool) -> u32 {
    let right_len = sides.z - sides.y;
    var left = sides.x + max(taken, right_len) - right_len;
    var most = min(sides.x + taken, sides.y);
    // What is taken from one side is not taken from the other, so two places that meet have this sum.
    let sum = sides.x + sides.y + taken - 1u;
    if is_staged {
        while left < most {
            let probe = (left + most) / 2u;
            let is_past = right_goes_first(probe, sum - probe, true);
            most = select(most, probe, is_past);
            left = select(probe + 1u, left, is_past);
        }
    } else {
        while left < most {
            let step = (most - left + PROBES) / (PROBES + 1u);
            var passed = 0u;
            /* @unroll */ for (var k = 0u; k < PROBES; k++) {
                let probe = min(left + (k + 1u) * step, most) - 1u;
                passed += u32(!right_goes_first(probe, sum - probe, false));
            }
            left = min(left + passed * step, most);
            most = select(max(min(left + step, most), left + 1u) - 1u, most, passed == PROBES);
        }
    }
    return left;
}
