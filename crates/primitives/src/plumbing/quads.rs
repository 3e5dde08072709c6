//! An input as engine/quads.wgsl binds it.

use bytemuck::Pod;

use crate::{Result, Slice};

pub(crate) struct Quads<'a> {
    /// How many items lie before the first.
    pub skipped: u32,
    pub whole: Option<Slice<'a, [u32; 4]>>,
}

impl<'a> Quads<'a> {
    pub fn of<T: Pod>(items: Slice<'a, T>) -> Result<Self> {
        let (per_quad, start) = (16 / size_of::<T>(), items.byte_range().start);
        let skipped = (start.next_multiple_of(16) - start) as usize / size_of::<T>();
        let len = items.capacity().saturating_sub(skipped) / per_quad * per_quad;
        let whole = (len > 0).then(|| items.uncounted().slice(skipped..skipped + len)?.cast());
        Ok(Self { skipped: skipped as u32, whole: whole.transpose()? })
    }

    /// For a kernel that takes them only if they start with the items.
    pub fn if_aligned(self) -> Option<Slice<'a, [u32; 4]>> {
        self.whole.filter(|_| self.skipped == 0)
    }
}
