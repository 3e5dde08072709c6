// The whole spectrum of an odd number of reals, of which only the first half is kept.

import complex::{Complex, conjugate};
import package::place::{Place, at_point};

@hook const LEN: u32;

fn read(at: Place) -> Complex {
    let kept = inner::read(at_point(at, min(at.point, LEN - at.point)));
    // The first bin is real, whatever the caller has left beside it.
    return select(select(kept, Complex(kept.x, 0.0), at.point == 0u), conjugate(kept), at.point > LEN / 2u);
}

fn write(at: Place, bin: Complex) {
    if at.point <= LEN / 2u {
        inner::write(at, bin);
    }
}
