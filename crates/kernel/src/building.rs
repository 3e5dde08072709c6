//! Building kernels and primitives while frames go on.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::thread::JoinHandle;

use futures_channel::oneshot::{self, Sender};

use crate::internal::lock;
use crate::wgpu::WasmNotSend;
use crate::{Error, KernelCache, Result};

/// A build's result, or its panic. In a browser it is there before the signal that it is done.
type Outcome<T> = Arc<Mutex<Option<std::thread::Result<Result<T>>>>>;

/// What [`KernelCache::build`] is building. Await it on any executor, or try it each frame.
///
/// Dropping it waits for the build to end, since a driver that is compiling may crash at exit.
///
/// ```
/// # use lanework_kernel::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let mut building = kernels.build(|kernels| kernels.kernel("@compute @workgroup_size(64) fn main() {}", "main"));
/// let kernel = loop {
///     match building.try_take()? {
///         Some(kernel) => break kernel,
///         None => std::thread::yield_now(), // Draw a frame without it.
///     }
/// };
/// assert_eq!(kernel.workgroup_size(), [64, 1, 1]);
/// # Ok::<(), Error>(())
/// ```
#[must_use]
pub struct Building<T> {
    outcome: Outcome<T>,
    /// Its sender is dropped when the build is done.
    done: oneshot::Receiver<()>,
    thread: Option<JoinHandle<()>>,
}

impl KernelCache {
    /// Runs `build` on a thread of its own. Primitives that it makes also compile the pipelines which
    /// they would leave for a first call, so that no frame waits for one.
    ///
    /// ```
    /// # use lanework_kernel::*;
    /// # let kernels = KernelCache::new(&Gpu::new_blocking()?);
    /// const IDLE: &str = "@compute @workgroup_size(1) fn main() {}";
    /// let mut building = kernels.build(|kernels| kernels.kernel(IDLE, "main"));
    /// let kernel = loop {
    ///     match building.try_take()? {
    ///         Some(kernel) => break kernel,
    ///         None => std::thread::yield_now(), // Draw a frame without it.
    ///     }
    /// };
    /// assert_eq!(kernel.workgroup_size(), [1, 1, 1]);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// A browser has no such thread. There `build` runs at once, the browser compiles in a process of
    /// its own, and the result comes when that is done. wgpu has no `createComputePipelineAsync`, so
    /// other work on the device may wait meanwhile, though the page does not.
    pub fn build<T: WasmNotSend + 'static>(
        &self,
        build: impl FnOnce(&KernelCache) -> Result<T> + WasmNotSend + 'static,
    ) -> Building<T> {
        let (kernels, outcome, (sender, done)) =
            (self.building_ahead(), Outcome::default(), oneshot::channel());
        let (work, place) = (AssertUnwindSafe(move || build(&kernels)), outcome.clone());
        let thread = self.start(move || *lock(&place) = Some(catch_unwind(work)), sender);
        Building { outcome, done, thread }
    }

    #[cfg(not(target_family = "wasm"))]
    fn start(
        &self,
        work: impl FnOnce() + Send + 'static,
        done: Sender<()>,
    ) -> Option<JoinHandle<()>> {
        let thread = std::thread::Builder::new().name("lanework builder".into());
        let work = || {
            work();
            drop(done);
        };
        thread.spawn(work).ok()
    }

    #[cfg(target_family = "wasm")]
    fn start(&self, work: impl FnOnce(), done: Sender<()>) -> Option<JoinHandle<()>> {
        work();
        // The queue answers only after the pipelines that were asked for before.
        self.gpu().queue().on_submitted_work_done(|| drop(done));
        None
    }
}

impl<T> Building<T> {
    /// The result, if the build has ended. It never waits, and gives the result once. A panic in the
    /// build goes on from here.
    ///
    /// # Errors
    ///
    /// That of the build, and [`Error::Invalid`] once the result has been taken.
    pub fn try_take(&mut self) -> Result<Option<T>> {
        self.done.try_recv().is_err().then(|| self.take()).transpose()
    }

    fn take(&self) -> Result<T> {
        let reason = "its result has been taken, or no thread could be started for it";
        let outcome = lock(&self.outcome).take().ok_or_else(|| Error::invalid("build", reason))?;
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

impl<T> Future for Building<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T>> {
        Pin::new(&mut self.done).poll(context).map(|_| self.take())
    }
}

impl<T> Drop for Building<T> {
    fn drop(&mut self) {
        // An executor may run its task on the thread that wakes it.
        let thread =
            self.thread.take().filter(|it| it.thread().id() != std::thread::current().id());
        thread.into_iter().for_each(|thread| _ = thread.join());
    }
}

impl<T> fmt::Debug for Building<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Building").finish_non_exhaustive()
    }
}
