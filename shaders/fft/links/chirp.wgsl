// A transform of any length as a convolution with a chirp (Bluestein, 1970), by two transforms of a length that suits.
//
// That is twice as long, and might not fit a binding. So a long one is taken in halves: its even bins, and then its odd ones,
// which are those of the same points turned by the module `unity`.

import complex::{Complex, complex_mul, conjugate};
import memory::{chirp, chirp_spectrum, even_half};
import package::place::{Place, at_point};

// The transform's own length, that of the convolution or of a half of it, and the columns in a point.
@hook const LEN: u32;
@hook const PADDED: u32;
@hook const COLUMNS: u32;
@hook const IS_ODD_HALF: bool;

@if(IS_ODD_HALF) fn turned(value: Complex, point: u32) -> Complex { return complex_mul(value, unity::power(point)); }
@if(!IS_ODD_HALF) fn turned(value: Complex, point: u32) -> Complex { return value; }

@if(IS_ODD_HALF) fn other_half(at: Place) -> Complex { return even_half[(at.row * PADDED + at.point) * COLUMNS + at.column]; }
@if(!IS_ODD_HALF) fn other_half(at: Place) -> Complex { return Complex(); }

fn read(at: Place) -> Complex {
    let point = min(at.point, LEN - 1u);
    let value = turned(complex_mul(inner::read(at_point(at, point)), chirp[point]), point);
    return select(Complex(), value, at.point < LEN);
}

fn changed(at: Place, bin: Complex) -> Complex {
    return conjugate(complex_mul(bin, chirp_spectrum[at.point]));
}

fn write(at: Place, value: Complex) {
    if at.point < LEN {
        inner::write(at, complex_mul(conjugate(turned(value, at.point) + other_half(at)), chirp[at.point]));
    }
}
