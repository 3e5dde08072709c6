//! Checks and times lanework on a browser's GPU, for the pages in `page/`.

mod cases;
mod fourier;
mod job;
mod layers;
mod pipelines;
mod rig;
mod sorts;

use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use lanework_primitives::{CodePath, Gpu, KernelCache, wgpu};
use wasm_bindgen::prelude::*;

use cases::CASES;
use job::Job;
use rig::Rig;

/// Several tiles under every tuning, and not a whole number of them.
const CHECKED_ITEMS: usize = 15_013;

/// A device to try. A check that fails rejects with the reason.
#[wasm_bindgen]
pub struct Tester {
    kernels: KernelCache,
    /// What the browser has reported and no check has yet been blamed for.
    errors: Arc<Mutex<Vec<String>>>,
}

#[wasm_bindgen]
impl Tester {
    /// Opens the fastest adapter.
    pub async fn open() -> Result<Tester, JsError> {
        // A panic would otherwise reach the page as a trap with no message.
        std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
        let gpu = Gpu::new().await?;
        let errors = Arc::<Mutex<Vec<String>>>::default();
        let reported = errors.clone();
        gpu.device().on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            reported.lock().unwrap().push(error.to_string());
        }));
        Ok(Self { kernels: KernelCache::new(&gpu), errors })
    }

    /// The names of the cases, which the other methods take by index.
    pub fn cases(&self) -> Vec<String> {
        CASES.iter().map(|(name, _)| name.to_string()).collect()
    }

    /// The names of the rigs, likewise.
    pub fn rigs(&self) -> Vec<String> {
        Rig::ALL.iter().map(|rig| rig.name().to_owned()).collect()
    }

    /// Whether the device has the features that a rig needs.
    pub fn supports(&self, rig: usize) -> bool {
        Rig::ALL[rig].kernels(&self.kernels).is_ok()
    }

    /// Whether the default is the path with subgroups.
    #[wasm_bindgen(js_name = isTuned)]
    pub fn is_tuned(&self) -> bool {
        self.kernels.code_path() == CodePath::Tuned
    }

    /// Whether the profiler can work.
    #[wasm_bindgen(js_name = hasTimestamps)]
    pub fn has_timestamps(&self) -> bool {
        self.kernels.gpu().features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// Runs a case on a small input, and compares the result with the CPU's.
    pub async fn check(&self, case: usize, rig: usize) -> Result<(), JsError> {
        let kernels = Rig::ALL[rig].kernels(&self.kernels)?;
        self.judge(Job::new(&kernels, CHECKED_ITEMS, CASES[case].1)?.check().await)
    }

    /// Checks a case on `len` items with the default tuning, then returns the items a second that
    /// it keeps up for about `milliseconds`.
    pub async fn measure(
        &self,
        case: usize,
        len: usize,
        milliseconds: f64,
    ) -> Result<f64, JsError> {
        let job = Job::new(&self.kernels, len, CASES[case].1)?;
        self.judge(job.check().await)?;
        Ok(len as f64 * self.judge(job.calls_per_second(milliseconds).await)?)
    }

    /// Checks that a read gives true data or an error.
    #[wasm_bindgen(js_name = checkReadback)]
    pub async fn check_readback(&self) -> Result<(), JsError> {
        self.judge(layers::readback(self.kernels.gpu()).await)
    }

    /// Checks that the profiler times a primitive.
    #[wasm_bindgen(js_name = checkProfiler)]
    pub async fn check_profiler(&self) -> Result<(), JsError> {
        self.judge(layers::profiler(&self.kernels).await)
    }

    /// Checks that no error from the browser is left over.
    #[wasm_bindgen(js_name = checkErrors)]
    pub async fn check_errors(&self) -> Result<(), JsError> {
        self.judge(job::drain(self.kernels.gpu()).await)
    }

    /// An error from the browser comes first, since it tends to be the cause of any other.
    fn judge<T>(&self, result: Result<T>) -> Result<T, JsError> {
        let reported = self.errors.lock().unwrap().drain(..).next();
        let result = reported.map_or(result, |error| Err(anyhow!("WebGPU: {error}")));
        result.map_err(|error| JsError::new(&format!("{error:#}")))
    }
}
