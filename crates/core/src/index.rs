use bytemuck::{Pod, Zeroable};

use crate::{Gpu, Length, Result, Slice};

/// An item that takes no memory, and that a map or a predicate gets as its own index. See [`Gpu::indices`].
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// let counting: Slice<Index> = gpu.indices(1000)?;
/// assert_eq!((counting.capacity(), counting.byte_range().count()), (1000, 0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Index;

impl Gpu {
    /// An input with no buffer: the indices up to `length`, which may be on the GPU. A slice of it counts from 0 again.
    ///
    /// # Errors
    ///
    /// Those of [`zeroed`](Self::zeroed), since the first call makes a buffer of one word.
    pub fn indices<'a>(&'a self, length: impl Into<Length<'a>>) -> Result<Slice<'a, Index>> {
        let (length, nothing) = (length.into(), &self.0.nothing);
        // A slice lies in some buffer, even if it has no bytes.
        let buffer = match nothing.get() {
            Some(buffer) => buffer,
            None => self.zeroed::<u32>(1).map(|new| nothing.get_or_init(|| new.raw().clone()))?,
        };
        Slice::from_raw(buffer, 0, length.capacity())?.with_length(length)
    }
}
