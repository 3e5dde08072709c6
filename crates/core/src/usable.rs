//! Whether a slice can be used on a [`Gpu`].

use std::ops::Range;

use crate::untyped::UntypedSlice;
use crate::{Error, Gpu, Result, wgpu};

impl<'a> UntypedSlice<'a> {
    /// Checks that the buffer belongs to `gpu`, as far as can be known, and has `usage`.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignGpu`] or [`Error::MissingUsage`], about `argument`.
    pub fn check(&self, gpu: &Gpu, argument: &str, usage: wgpu::BufferUsages) -> Result<()> {
        if self.owner().is_some_and(|owner| owner != gpu.0.device.id) {
            return Err(Error::ForeignGpu { argument: argument.to_owned() });
        }
        let usage = usage - self.buffer().usage();
        if !usage.is_empty() {
            return Err(Error::MissingUsage { argument: argument.to_owned(), usage });
        }
        Ok(())
    }

    /// The words that a copy command touches. Such a command cannot follow a GPU length.
    pub(crate) fn copy_range(
        &self,
        gpu: &Gpu,
        argument: &str,
        usage: wgpu::BufferUsages,
    ) -> Result<Range<u64>> {
        self.check(gpu, argument, usage)?;
        if self.length().count().is_some() {
            let reason = "its length is on the GPU; pass `slice.uncounted()` to mean all of it";
            return Err(Error::invalid(argument, reason));
        }
        self.word_range(argument)
    }
}
