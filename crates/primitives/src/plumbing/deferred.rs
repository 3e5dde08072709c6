//! Pipelines that many programs never need.

use std::fmt;
use std::sync::{Arc, OnceLock};

use lanework_recipes::Variant;

use crate::{KernelCache, Result};

/// What is compiled by the first call that needs it. Clones share it.
///
/// A primitive compiles some other pipeline of the same user's WGSL at once, so that mistakes in that
/// are still reported by `new`.
#[derive(Clone)]
pub(crate) struct Deferred<T>(Arc<Shared<T>>);

struct Shared<T> {
    kernels: KernelCache,
    variant: Variant,
    build: fn(&KernelCache, &Variant) -> Result<T>,
    built: OnceLock<T>,
}

impl<T> Deferred<T> {
    pub fn new(
        kernels: &KernelCache,
        variant: Variant,
        build: fn(&KernelCache, &Variant) -> Result<T>,
    ) -> Self {
        let shared = Shared { kernels: kernels.clone(), variant, build, built: OnceLock::new() };
        let deferred = Self(Arc::new(shared));
        if kernels.builds_ahead() {
            // A failure is for the call that needs it to report.
            _ = deferred.get();
        }
        deferred
    }

    pub fn variant(&self) -> &Variant {
        &self.0.variant
    }

    pub fn get(&self) -> Result<&T> {
        let Shared { kernels, variant, build, built } = &*self.0;
        match built.get() {
            Some(built) => Ok(built),
            // The cache compiles once, however many threads ask.
            None => build(kernels, variant).map(|new| built.get_or_init(|| new)),
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for Deferred<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Deferred").field(&self.0.built.get()).finish()
    }
}
