use std::fmt;
use std::sync::Arc;

use crate::authoring::Observation;
use crate::internal::lock;
use crate::shared::Shared;
use crate::watcher::Watcher;
use crate::{Error, Gpu, Observer, PendingProfile, Result, Scope};

/// Times the passes of every [`Recorder`](crate::Recorder) that it observes. Clones are the same
/// profiler. The default one is disabled: it costs nothing and gives empty profiles.
///
/// ```
/// # use lanework_profiler::*;
/// # let gpu = Gpu::new_blocking()?;
/// let profiler = Profiler::new(&gpu).unwrap_or_default();
/// gpu.run(|rec| {
///     rec.set_observer(&profiler);
///     let timestamps = rec.timestamps("mine");
///     let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes: timestamps.compute() };
///     Ok(drop(rec.encoder().begin_compute_pass(&descriptor)))
/// })?;
/// assert_eq!(profiler.end_frame().wait()?.passes().count(), usize::from(profiler.is_enabled()));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Profiler(Option<Arc<Shared>>);

impl Profiler {
    /// Fails if the device lacks `TIMESTAMP_QUERY`; `unwrap_or_default` then gives a disabled one.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`].
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self(Some(Arc::new(Shared::new(gpu)?))))
    }

    /// One that resolves its timestamps as on Apple's GPUs, so that tests can try that on any.
    #[doc(hidden)]
    #[cfg(not(target_family = "wasm"))]
    pub fn resolving_late(gpu: &Gpu) -> Result<Self> {
        Ok(Self(Some(Arc::new(Shared { resolves_late: true, ..Shared::new(gpu)? }))))
    }

    /// Whether it times anything.
    pub fn is_enabled(&self) -> bool {
        self.0.is_some()
    }

    /// Groups the passes that this thread records until the result is dropped, across any number
    /// of recorders and submits. Graphics debuggers show the scope as a debug group.
    pub fn scope(&self, label: &str) -> Scope {
        self.0.as_ref().map_or(Scope(None), |shared| shared.scopes.open(label))
    }

    /// Takes the passes of every recorder that has been dropped since the last call. Never blocks.
    pub fn end_frame(&self) -> PendingProfile {
        let take =
            |shared: &Arc<Shared>| std::mem::replace(&mut *lock(&shared.frame), Ok(Vec::new()));
        PendingProfile::new(self.0.as_ref().map_or(Ok(Vec::new()), take))
    }

    /// How many query sets the profilers of its `Gpu` hold between them.
    #[doc(hidden)]
    pub fn query_sets(&self) -> usize {
        self.0.as_ref().map_or(0, |shared| shared.common().queries.sets())
    }
}

impl Observer for Profiler {
    fn observe(&self, gpu: &Gpu) -> Option<Box<dyn Observation>> {
        let shared = self.0.as_ref()?;
        if shared.gpu != *gpu {
            *lock(&shared.frame) = Err(Error::ForeignGpu { argument: "recorder".into() });
            return None;
        }
        Some(Box::new(Watcher::new(shared.clone())))
    }
}

impl fmt::Debug for Profiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Profiler").field("enabled", &self.is_enabled()).finish()
    }
}
