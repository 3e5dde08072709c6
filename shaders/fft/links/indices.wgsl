// A place, as the caller counts it.

import memory::earlier_transforms;
import package::place::Place;

// The rows in a transform, the points in a row, and the columns in a point.
@hook const ROWS: u32;
@hook const LEN: u32;
@hook const COLUMNS: u32;

// Within its transform.
fn index_of(at: Place) -> u32 {
    return (at.row % ROWS * LEN + at.point) * COLUMNS + at.column;
}

// Its transform, among those that are bound.
fn transform_of(at: Place) -> u32 {
    return at.row / ROWS;
}

// The same among those of the call.
fn batch_of(at: Place) -> u32 {
    return earlier_transforms() + transform_of(at);
}
