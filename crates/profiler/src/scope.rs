use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use crate::internal::lock;

/// One opening of a scope or of a recorder's batch. Two with the same label are still two.
#[derive(Debug)]
pub(crate) struct ScopeInfo {
    pub label: String,
    /// What opened later lies within what opened earlier.
    pub order: u64,
    bytes: Mutex<Option<u64>>,
}

impl ScopeInfo {
    pub fn new(label: &str, bytes: Option<u64>) -> Arc<Self> {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let order = OPENED.fetch_add(1, Ordering::Relaxed);
        Arc::new(Self { label: label.to_owned(), order, bytes: Mutex::new(bytes) })
    }

    pub fn bytes(&self) -> Option<u64> {
        *lock(&self.bytes)
    }
}

/// The open scopes of every thread.
#[derive(Default)]
pub(crate) struct OpenScopes(Mutex<Vec<(ThreadId, Arc<ScopeInfo>)>>);

impl OpenScopes {
    pub fn open(self: &Arc<Self>, label: &str) -> Scope {
        let info = ScopeInfo::new(label, None);
        lock(&self.0).push((thread::current().id(), info.clone()));
        Scope(Some((self.clone(), info)))
    }

    pub fn of_this_thread(&self) -> Vec<Arc<ScopeInfo>> {
        let (here, open) = (thread::current().id(), lock(&self.0));
        open.iter().filter(|(thread, _)| *thread == here).map(|(_, scope)| scope.clone()).collect()
    }
}

/// An open [`Profiler::scope`](crate::Profiler::scope), which closes when this is dropped.
///
/// ```
/// # use lanework_profiler::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let profiler = Profiler::new(&gpu).unwrap_or_default();
/// let physics = profiler.scope("physics").with_bytes(1 << 20);
/// // Record its passes.
/// drop(physics);
/// # Ok::<(), Error>(())
/// ```
#[must_use = "the scope closes when this is dropped; keep it in a `_scope` variable"]
pub struct Scope(pub(crate) Option<(Arc<OpenScopes>, Arc<ScopeInfo>)>);

impl Scope {
    /// Says that the scope reads and writes `bytes` in all, so that reports can give its rate.
    pub fn with_bytes(self, bytes: u64) -> Self {
        if let Some((_, info)) = &self.0 {
            *lock(&info.bytes) = Some(bytes);
        }
        self
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        if let Some((scopes, info)) = &self.0 {
            lock(&scopes.0).retain(|(_, open)| !Arc::ptr_eq(open, info));
        }
    }
}

impl fmt::Debug for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Scope").field(&self.0.as_ref().map(|(_, info)| &info.label)).finish()
    }
}
