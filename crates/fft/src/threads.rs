//! Compiling a transform's kernels all at once, where the platform can.

use crate::Gpu;

/// What `work` makes of each of `items`, and what `meanwhile` gives.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn beside<T: Sync, R: Send, M>(
    gpu: &Gpu,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    meanwhile: impl FnOnce() -> M,
) -> (Vec<R>, M) {
    // On OpenGL, wgpu panics in a thread that waits long for another's compile.
    if gpu.info().backend == crate::wgpu::Backend::Gl {
        return (items.iter().map(work).collect(), meanwhile());
    }
    std::thread::scope(|scope| {
        let threads = Vec::from_iter(
            items.iter().map(|item| std::thread::Builder::new().spawn_scoped(scope, || work(item))),
        );
        let own = meanwhile();
        let joined = threads.into_iter().zip(items).map(|(thread, item)| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => work(item),
        });
        (joined.collect(), own)
    })
}

/// A browser compiles in a process of its own.
#[cfg(target_family = "wasm")]
pub(crate) fn beside<T, R, M>(
    _: &Gpu,
    items: &[T],
    work: impl Fn(&T) -> R,
    meanwhile: impl FnOnce() -> M,
) -> (Vec<R>, M) {
    (items.iter().map(work).collect(), meanwhile())
}
