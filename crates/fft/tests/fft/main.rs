//! Every kind of transform against rustfft in `f64`.

#[path = "../../../core/tests/support/device.rs"]
mod device;
mod support;

mod accuracy;
mod calls;
mod fused;
mod refusals;
