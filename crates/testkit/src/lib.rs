//! What lanework's tests, benchmarks, browser page and tools share. None of it needs a device.

pub mod census;
#[cfg(feature = "fourier")]
pub mod fourier;
pub mod reference;
pub mod tunings;
