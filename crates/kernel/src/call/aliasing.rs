//! The ways in which one dispatch may not use the same memory twice.

use super::{Call, Resource};
use crate::texture_slot::views_overlap;
use crate::wgpu::{self, BindingResource};
use crate::{Error, Result};

const READ_AND_WRITTEN: &str = "one dispatch cannot both read and write a buffer through two bindings, even at different ranges";
const OVERLAPPING: &str = "two outputs must not overlap, and each is bound from the binding alignment before it; start the later one on a multiple of 256 bytes";

impl Call<'_> {
    pub(super) fn check_aliasing(&self) -> Result<()> {
        for (index, first) in self.resources.iter().enumerate() {
            for second in &self.resources[index + 1..] {
                if let Some(reason) = conflict(first, second) {
                    return Err(aliased(first.name, second.name, reason));
                }
            }
        }
        Ok(())
    }

    /// Checks that the call does not write the buffer of its indirect `arguments`.
    pub(super) fn check_unwritten(&self, arguments: &wgpu::Buffer) -> Result<()> {
        let writes_it = |bound: &&Resource<'_>| match &bound.resource {
            BindingResource::Buffer(binding) => bound.is_written && binding.buffer == arguments,
            _ => false,
        };
        let reason = "a dispatch cannot write the buffer that holds its own arguments";
        match self.resources.iter().find(writes_it) {
            Some(writer) => Err(aliased("grid", writer.name, reason)),
            None => Ok(()),
        }
    }
}

fn conflict(first: &Resource<'_>, second: &Resource<'_>) -> Option<&'static str> {
    let end = |of: &wgpu::BufferBinding<'_>| of.offset + of.size.map_or(0, u64::from);
    match (&first.resource, &second.resource) {
        _ if !first.is_written && !second.is_written => None,
        (BindingResource::Buffer(a), BindingResource::Buffer(b)) if a.buffer == b.buffer => {
            match first.is_written == second.is_written {
                true => (a.offset < end(b) && b.offset < end(a)).then_some(OVERLAPPING),
                false => Some(READ_AND_WRITTEN),
            }
        }
        (BindingResource::TextureView(a), BindingResource::TextureView(b)) => {
            views_overlap(a, b).then_some("one dispatch cannot use a texture that it also writes")
        }
        _ => None,
    }
}

fn aliased(first: &str, second: &str, reason: &'static str) -> Error {
    Error::Aliased { first: first.into(), second: second.into(), reason }
}
