//! Turning wgpu's errors, and the loss of a device, into results.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
use crate::{Error, Result, wgpu};

/// Runs `calls`, and returns the first error that wgpu raises in them. A lost device is an error
/// too, so what `calls` created is valid if this succeeds.
///
/// A browser reports errors too late for that; there they go to the device's own handler.
///
/// # Errors
///
/// [`Error::OutOfMemory`] or [`Error::Device`].
pub fn catch<R>(device: &wgpu::Device, calls: impl FnOnce() -> R) -> Result<R> {
    if cfg!(target_family = "wasm") {
        return Ok(calls());
    }
    let validation = device.push_error_scope(Validation);
    let internal = device.push_error_scope(Internal);
    let memory = device.push_error_scope(OutOfMemory);
    let result = calls();
    let errors = [memory, internal, validation].map(error_in);
    check_alive(device)?;
    match errors.into_iter().flatten().next() {
        Some(wgpu::Error::OutOfMemory { .. }) => Err(Error::OutOfMemory),
        Some(error) => Err(Error::Device { reason: error.to_string() }),
        None => Ok(result),
    }
}

/// Fails if the device is lost or destroyed. It never waits, and in a browser never fails.
///
/// wgpu tells of a loss only through a callback, which is the host's. But a lost device raises no
/// errors, so one that lets a mistake pass is lost.
pub(crate) fn check_alive(device: &wgpu::Device) -> Result<()> {
    if cfg!(target_family = "wasm") {
        return Ok(());
    }
    // Not a buffer: wgpu 31 visits all of a device's buffers whenever one is dropped.
    let mistake = wgpu::SamplerDescriptor { lod_min_clamp: -1.0, ..Default::default() };
    let scope = device.push_error_scope(Validation);
    drop(device.create_sampler(&mistake));
    match error_in(scope) {
        Some(_) => Ok(()),
        None => Err(Error::Device { reason: "it has been lost or destroyed".to_owned() }),
    }
}

fn error_in(scope: wgpu::ErrorScopeGuard) -> Option<wgpu::Error> {
    match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(error) => error,
        Poll::Pending => None,
    }
}
