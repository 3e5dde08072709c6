//! Compiling several kernels at once, where the platform can.

use crate::wgpu::WasmNotSend;
use crate::{Entry, Kernel, KernelCache, Program, Result};

impl KernelCache {
    /// Runs two builds at once, and waits for both. A driver compiles each kernel on one core, so this takes about as long as the
    /// slower of them. In a browser, on OpenGL and in a 32-bit process they take turns.
    ///
    /// ```
    /// # use lanework_kernel::*;
    /// # let kernels = KernelCache::new(&Gpu::new_blocking()?);
    /// let idle = |threads| kernels.kernel(format!("@compute @workgroup_size({threads}) fn main() {{}}"), "main");
    /// let (small, large) = kernels.side_by_side(|| idle(1), || idle(64))?;
    /// assert_eq!([small.workgroup_size()[0], large.workgroup_size()[0]], [1, 64]);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// That of `first`, or else that of `second`. [`Error::Device`](crate::Error::Device) if no thread can be started.
    pub fn side_by_side<A, B: WasmNotSend>(
        &self,
        first: impl FnOnce() -> Result<A>,
        second: impl FnOnce() -> Result<B> + WasmNotSend,
    ) -> Result<(A, B)> {
        // Each compile reserves a deep stack. On OpenGL, wgpu panics in a thread that waits long for another's compile.
        #[cfg(all(target_pointer_width = "64", not(target_family = "wasm")))]
        if self.gpu().info().backend != crate::wgpu::Backend::Gl {
            return std::thread::scope(|scope| {
                let second = std::thread::Builder::new().spawn_scoped(scope, second);
                let second = second.map_err(|error| crate::Error::Device {
                    reason: format!("no thread could be started to build: {error}"),
                })?;
                let first = first();
                let second = second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                Ok((first?, second?))
            });
        }
        Ok((first()?, second()?))
    }

    /// A [`kernel`](Self::kernel) for each of `wanted`, all compiled [side by side](Self::side_by_side).
    ///
    /// ```
    /// # use lanework_kernel::*;
    /// # let kernels = KernelCache::new(&Gpu::new_blocking()?);
    /// let program = Program::new("@compute @workgroup_size(1) fn small() {} @compute @workgroup_size(64) fn large() {}");
    /// let both = kernels.kernels(["small", "large"].map(|entry| (&program, entry)))?;
    /// assert_eq!(both[1].workgroup_size(), [64, 1, 1]);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// That of the first which fails.
    pub fn kernels(
        &self,
        wanted: impl IntoIterator<Item = (impl Into<Program>, impl Into<Entry>)>,
    ) -> Result<Vec<Kernel>> {
        let wanted = wanted.into_iter().map(|(program, entry)| (program.into(), entry.into()));
        self.in_halves(&Vec::from_iter(wanted))
    }

    fn in_halves(&self, wanted: &[(Program, Entry)]) -> Result<Vec<Kernel>> {
        /// Each compile takes a core, and perhaps hundreds of megabytes.
        const MOST_AT_ONCE: usize = 8;
        if wanted.len() < 2 {
            return wanted.iter().map(|(program, at)| self.kernel(program, at.clone())).collect();
        }
        let (first, second) = wanted.split_at(wanted.len() / 2);
        let (first, second) = (|| self.in_halves(first), || self.in_halves(second));
        let (first, second) = match wanted.len() {
            ..=MOST_AT_ONCE => self.side_by_side(first, second)?,
            _ => (first()?, second()?),
        };
        Ok([first, second].concat())
    }
}
