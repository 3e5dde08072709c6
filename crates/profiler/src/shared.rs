//! What a profiler shares with its watchers, and with the other profilers of its `Gpu`.

use std::sync::{Arc, Mutex};

#[cfg(not(target_family = "wasm"))]
use crate::late::LateQueue;
use crate::pending::Sampled;
use crate::pool::QueryPool;
use crate::scope::OpenScopes;
use crate::{Gpu, Result, wgpu};

pub(crate) struct Shared {
    /// Timestamps are resolved in a later submit, and not in the encoder that writes them.
    #[cfg(not(target_family = "wasm"))]
    pub resolves_late: bool,
    pub scopes: Arc<OpenScopes>,
    pub frame: Mutex<Result<Vec<Sampled>>>,
    pub gpu: Gpu,
}

/// What all the profilers of one `Gpu` share.
pub(crate) struct Common {
    pub queries: QueryPool,
    #[cfg(not(target_family = "wasm"))]
    pub late: Arc<LateQueue>,
}

impl Shared {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        gpu.require(wgpu::Features::TIMESTAMP_QUERY, "profiling")?;
        gpu.check_alive()?;
        Ok(Self {
            #[cfg(not(target_family = "wasm"))]
            resolves_late: LateQueue::is_needed(gpu),
            scopes: Arc::default(),
            frame: Mutex::new(Ok(Vec::new())),
            gpu: gpu.clone(),
        })
    }

    pub fn common(&self) -> &Common {
        self.gpu.profiler_state(|| Common {
            queries: QueryPool::default(),
            #[cfg(not(target_family = "wasm"))]
            late: LateQueue::new(&self.gpu),
        })
    }
}
