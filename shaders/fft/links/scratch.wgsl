// The end of a chain: complex numbers between two passes.

import complex::Complex;
import memory::{destination, read_source};
import package::place::Place;

// The points in a row, and the columns in a point.
@hook const LEN: u32;
@hook const COLUMNS: u32;

fn index_of(at: Place) -> u32 {
    return (at.row * LEN + at.point) * COLUMNS + at.column;
}

fn read(at: Place) -> Complex {
    return read_source(index_of(at));
}

fn write(at: Place, value: Complex) {
    destination[index_of(at)] = value;
}
