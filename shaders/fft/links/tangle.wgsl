// Reads the spectrum of `PAIRS` pairs of reals as that of the reals, or the other way. The module `unity` has the reals' root.

import complex::Complex;
import package::{place::{Place, at_point}, reals::{tangled, untangled}};

@hook const PAIRS: u32;
// Whether it reads the reals' spectrum, for an inverse.
@hook const TANGLES: bool;

@if(!TANGLES) fn read(at: Place) -> Complex {
    let is_an_end = (at.point == 0u) | (at.point == PAIRS);
    let own = inner::read(at_point(at, select(at.point, 0u, is_an_end)));
    let mirror = inner::read(at_point(at, select(PAIRS - at.point, 0u, is_an_end)));
    return untangled(own, mirror, unity::power(at.point));
}

// The first bin and the last are real, whatever the caller has left beside them.
fn real_if(bin: Complex, is_real: bool) -> Complex {
    return Complex(bin.x, select(bin.y, 0.0, is_real));
}

@if(TANGLES) fn read(at: Place) -> Complex {
    let own = real_if(inner::read(at), at.point == 0u);
    let mirror = real_if(inner::read(at_point(at, PAIRS - at.point)), at.point == 0u);
    return tangled(own, mirror, unity::power(at.point));
}
