// Between the spectrum of a row of reals, and that of the same row as half as many complex numbers. Each bin of one comes
// from two of the other, which mirror each other.

import complex::{Complex, complex_mul, conjugate, times_i};

fn untangled(own: Complex, mirror: Complex, twiddle: Complex) -> Complex {
    return 0.5 * (own + conjugate(mirror) - times_i(complex_mul(own - conjugate(mirror), twiddle)));
}

// The other way, between conjugates, and without the half.
fn tangled(own: Complex, mirror: Complex, twiddle: Complex) -> Complex {
    return own + conjugate(mirror) + times_i(complex_mul(own - conjugate(mirror), twiddle));
}
