// The user's change to a spectrum, which is then conjugated for its way back.

import complex::{Complex, conjugate};
import package::links::indices::{batch_of, index_of};
import package::place::Place;

// It may run more than once for a bin.
@hook fn filtered(value: Complex, index: u32, batch: u32) -> Complex;
import user::filtered;

fn changed(at: Place, bin: Complex) -> Complex {
    return conjugate(filtered(bin, index_of(at), batch_of(at)));
}

fn write(at: Place, bin: Complex) {
    inner::write(at, changed(at, bin));
}
