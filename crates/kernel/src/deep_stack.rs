//! Room for compilers, which recurse once for each level of a program.

use crate::Result;

/// Enough for a program at the linker's limits, in a build with no optimisation. Only the part that
/// is used takes memory.
#[cfg(not(target_family = "wasm"))]
const STACK_BYTES: usize = 256 << 20;

/// Runs `compile` to its end on a thread with a large stack. The caller's may be as small as 1 MiB.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn on_deep_stack<R: Send>(compile: impl FnOnce() -> Result<R> + Send) -> Result<R> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("lanework compiler".into());
        let running =
            thread.stack_size(STACK_BYTES).spawn_scoped(scope, compile).map_err(|error| {
                crate::Error::Device {
                    reason: format!("no thread could be started to compile: {error}"),
                }
            })?;
        running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// A browser has only the page's stack.
#[cfg(target_family = "wasm")]
pub(crate) fn on_deep_stack<R>(compile: impl FnOnce() -> Result<R>) -> Result<R> {
    compile()
}
