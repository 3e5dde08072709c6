use std::fmt;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use crate::pending::Sampled;
use crate::profile::ScopeInfo;
use crate::queries::QueryPool;
use crate::watcher::Watcher;
use crate::{Error, Gpu, Observation, Observer, PendingProfile, Result, lock, wgpu};

/// Times the passes of every [`Recorder`](crate::Recorder) that it observes. Clones are the same
/// profiler. The default one is disabled: it costs nothing and gives empty profiles.
#[derive(Clone, Default)]
pub struct Profiler(Option<Arc<Shared>>);

pub(crate) struct Shared {
    pub gpu: Gpu,
    pub queries: Arc<QueryPool>,
    /// Outermost first.
    open_scopes: Mutex<Vec<(ThreadId, Arc<ScopeInfo>)>>,
    pub frame: Mutex<Result<Vec<Sampled>>>,
}

impl Shared {
    pub fn scopes_of_this_thread(&self) -> Vec<Arc<ScopeInfo>> {
        let here = thread::current().id();
        let open = lock(&self.open_scopes);
        open.iter().filter(|(thread, _)| *thread == here).map(|(_, scope)| scope.clone()).collect()
    }
}

impl Profiler {
    /// Fails if the device lacks `TIMESTAMP_QUERY`; `unwrap_or_default` then gives a disabled one.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        gpu.require(wgpu::Features::TIMESTAMP_QUERY, "profiling")?;
        Ok(Self(Some(Arc::new(Shared {
            gpu: gpu.clone(),
            queries: Arc::default(),
            open_scopes: Mutex::default(),
            frame: Mutex::new(Ok(Vec::new())),
        }))))
    }

    /// Whether it times anything.
    pub fn is_enabled(&self) -> bool {
        self.0.is_some()
    }

    /// Groups the passes that this thread records until the result is dropped, across any number
    /// of recorders and submits. Graphics debuggers show the scope as a debug group.
    ///
    /// A [`batch`](crate::Recorder::batch) records its passes when it ends, so a scope that closes
    /// within one stays empty. Nest another batch there.
    pub fn scope(&self, label: &str) -> Scope {
        self.open(label, None)
    }

    /// A [`scope`](Self::scope) that reads and writes `bytes` in all, so that reports can give its rate.
    pub fn scope_moving(&self, label: &str, bytes: u64) -> Scope {
        self.open(label, Some(bytes))
    }

    fn open(&self, label: &str, bytes: Option<u64>) -> Scope {
        Scope(self.0.clone().map(|shared| {
            let info = ScopeInfo::new(label, bytes);
            lock(&shared.open_scopes).push((thread::current().id(), info.clone()));
            (shared, info)
        }))
    }

    /// Takes the passes of every recorder that has been dropped since the last call. Never blocks.
    pub fn end_frame(&self) -> PendingProfile {
        let take =
            |shared: &Arc<Shared>| std::mem::replace(&mut *lock(&shared.frame), Ok(Vec::new()));
        PendingProfile::new(self.0.as_ref().map_or(Ok(Vec::new()), take))
    }

    /// How many query sets it has created. This stops growing once frames are being collected.
    pub fn query_sets(&self) -> usize {
        self.0.as_ref().map_or(0, |shared| shared.queries.created())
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

/// An open [`Profiler::scope`], which closes when this is dropped.
#[must_use = "the scope closes when this is dropped; keep it in a `_scope` variable"]
pub struct Scope(Option<(Arc<Shared>, Arc<ScopeInfo>)>);

impl Drop for Scope {
    fn drop(&mut self) {
        if let Some((shared, info)) = &self.0 {
            lock(&shared.open_scopes).retain(|(_, open)| !Arc::ptr_eq(open, info));
        }
    }
}

impl fmt::Debug for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Scope").field(&self.0.as_ref().map(|(_, info)| &info.label)).finish()
    }
}
