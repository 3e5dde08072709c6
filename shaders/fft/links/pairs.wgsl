// A row of an even number of reals, as half as many complex numbers.

import complex::Complex;
import package::place::{Place, at_point};

fn read(at: Place) -> Complex {
    return Complex(inner::read(at_point(at, 2u * at.point)).x, inner::read(at_point(at, 2u * at.point + 1u)).x);
}

fn write(at: Place, pair: Complex) {
    inner::write(at_point(at, 2u * at.point), Complex(pair.x, 0.0));
    inner::write(at_point(at, 2u * at.point + 1u), Complex(pair.y, 0.0));
}
