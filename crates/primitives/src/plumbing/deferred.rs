//! Pipelines that many programs never need.

use std::fmt;
use std::sync::{Arc, OnceLock};

use lanework_recipes::Variant;

use super::compile;
use crate::{Kernel, KernelCache, Result};

/// What is compiled by the first call that needs it. Clones share it.
///
/// A primitive compiles some other pipeline of the same user's WGSL at once, so that mistakes in that
/// are still reported by `new`.
pub(crate) struct Deferred<T>(Arc<Shared<T>>);

type Build<T> = dyn Fn(&KernelCache, &Variant) -> Result<T> + Send + Sync;

struct Shared<T> {
    kernels: KernelCache,
    variant: Variant,
    build: Box<Build<T>>,
    built: OnceLock<T>,
}

impl<T> Deferred<T> {
    pub fn new(
        kernels: &KernelCache,
        variant: Variant,
        build: impl Fn(&KernelCache, &Variant) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        let (build, built) = (Box::new(build), OnceLock::new());
        let shared = Shared { kernels: kernels.clone(), variant, build, built };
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

impl Deferred<Kernel> {
    /// One entry point of a variant.
    pub fn entry(kernels: &KernelCache, variant: &Variant, entry: &'static str) -> Self {
        Self::new(kernels, variant.clone(), |kernels, variant| compile(kernels, variant, entry))
    }
}

impl<T> Clone for Deferred<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: fmt::Debug> fmt::Debug for Deferred<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Deferred").field(&self.0.built.get()).finish()
    }
}
