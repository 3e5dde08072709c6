//! The one-call helpers, the derives and the optional features, as a user of the one crate has them.

#[path = "../../../core/tests/support/device.rs"]
mod device;

mod compute;
mod derive;
mod transfers;

fn gpu() -> lanework::Compute {
    lanework::KernelCache::new(device::gpu()).into()
}
