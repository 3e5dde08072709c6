// Rows that have been through the columns' first pass, of two points: each is the sum or the difference of two that lie half a
// column apart. Neighbouring rows read the same two, so the second finds them in the cache.

import complex::Complex;
import package::place::Place;

// The rows in a column.
@hook const HEIGHT: u32;

fn read(at: Place) -> Complex {
    let upper = at.row - (at.row % HEIGHT + 1u) / 2u;
    let lower = inner::read(Place(upper + HEIGHT / 2u, at.point, at.column));
    return inner::read(Place(upper, at.point, at.column)) + select(lower, -lower, (at.row & 1u) == 1u);
}
