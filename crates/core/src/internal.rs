//! What the other lanework crates need of this one. Like everything hidden from the documentation,
//! it may change in any release.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use crate::dispatch::{Dispatch, Workgroups};
pub use crate::health::catch;
pub use crate::resolutions::{RESOLVED_ENTRIES, Resolutions, apart};
pub use crate::version::WGPU_VERSION;

/// Locks a mutex whose data stays consistent even if a holder panicked.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
