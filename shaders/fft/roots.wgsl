// The powers of one root of unity, from a table that was made in f64.

import complex::{Complex, complex_mul};
import memory::roots;

// Where the table starts.
@hook const FIRST: u32;
// If it is not 0, the table has two levels: the first 2^n powers less 1, which keeps their small bits, and then every 2^nth.
@hook const LOW_BITS: u32;

@if(LOW_BITS == 0u) fn power(exponent: u32) -> Complex {
    return roots[FIRST + exponent];
}

@if(LOW_BITS != 0u) fn power(exponent: u32) -> Complex {
    let coarse = roots[FIRST + (1u << LOW_BITS) + (exponent >> LOW_BITS)];
    return coarse + complex_mul(coarse, roots[FIRST + exponent % (1u << LOW_BITS)]);
}
