// Binary searches, several to a thread and in step, so that their loads overlap.

// The searches that a thread makes at a time.
@hook const ITEMS: u32;
// What one looks for.
@hook alias Needle;
// Whether what lies at `place` comes before the needle's answer. Callers pass a literal for `among_samples`.
@hook fn is_before(place: u32, needle: Needle, among_samples: bool) -> bool;

alias Needles = array<Needle, ITEMS>;
// Where each search begins and ends.
alias Ranges = array<vec2<u32>, ITEMS>;
alias Places = array<u32, ITEMS>;

// The first place in each range that is not before its needle, or else the range's end. No range ends past `len`.
fn bisect(needles: Needles, ranges: Ranges, len: u32, among_samples: bool) -> Places {
    var places: Places;
    var lens: Places;
    var longest = 0u;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        places[k] = ranges[k].x;
        lens[k] = ranges[k].y - ranges[k].x;
        longest = max(longest, lens[k]);
    }
    for (; longest > 0u; longest /= 2u) {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            let half = lens[k] / 2u;
            let goes_on = (lens[k] > 0u) & is_before(min(places[k] + half, len - 1u), needles[k], among_samples);
            places[k] += select(0u, half + 1u, goes_on);
            lens[k] = select(half, lens[k] - half - 1u, goes_on);
        }
    }
    return places;
}
