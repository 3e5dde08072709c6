use crate::{Error, Length, Result, Slice};

/// How much work a call launches. A grid past the device's limits is an error, never clamped.
///
/// ```
/// # use lanework_kernel::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let count = kernels.kernel("
///     @group(0) @binding(0) var<storage, read_write> seen: atomic<u32>;
///     @compute @workgroup_size(64) fn main(at: Invocation) { if thread_index(at) < grid_len() { atomicAdd(&seen, 1u); } }", "main")?;
/// let seen = gpu.zeroed::<u32>(1)?;
/// gpu.run(|rec| count.record(rec, &seen, Grid::over(1000)))?;
/// assert_eq!(gpu.read(&seen)?.one().wait()?, 1000);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Grid<'a>(pub(crate) Extent<'a>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Extent<'a> {
    Workgroups([u32; 3]),
    Threads([u32; 3]),
    /// With no tiling, a thread for each element.
    Over(Length<'a>, Option<Tiling>),
    Indirect(Slice<'a, u32>),
}

impl<'a> Grid<'a> {
    /// At least a thread for each element of a slice, a buffer or a length, which may be on the GPU.
    ///
    /// A kernel that uses `thread_index` or `workgroup_index` can go past the device's limit of
    /// workgroups in one dimension. Guard it with `grid_len()` or the slice's own `x_len()`.
    pub fn over(length: impl Into<Length<'a>>) -> Self {
        Self(Extent::Over(length.into(), None))
    }

    /// Like [`over`](Self::over), for a kernel whose workgroups each take many elements.
    pub fn tiled(length: impl Into<Length<'a>>, tiling: Tiling) -> Self {
        Self(Extent::Over(length.into(), Some(tiling)))
    }

    /// At least this many threads in x, y and z, rounded up to whole workgroups.
    pub fn threads(threads: [u32; 3]) -> Self {
        Self(Extent::Threads(threads))
    }

    /// Exactly this many workgroups in x, y and z.
    pub fn workgroups(workgroups: [u32; 3]) -> Self {
        Self(Extent::Workgroups(workgroups))
    }

    /// As many workgroups as three `u32`s on the GPU say. The buffer needs `INDIRECT` usage.
    ///
    /// The host cannot check those counts, and wgpu launches nothing if one is past the limit.
    /// [`over`](Self::over) a GPU length has no such trap.
    pub fn indirect(arguments: impl Into<Slice<'a, u32>>) -> Self {
        Self(Extent::Indirect(arguments.into()))
    }

    /// Whether the host knows that there is nothing to work on.
    pub(crate) fn is_empty(&self) -> bool {
        match self.0 {
            Extent::Workgroups(sides) | Extent::Threads(sides) => sides.contains(&0),
            Extent::Over(length, _) => length.capacity() == 0,
            Extent::Indirect(_) => false,
        }
    }
}

/// How many workgroups [`Grid::tiled`] launches for a length.
///
/// ```
/// # use lanework_kernel::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let count = kernels.kernel("
///     @group(0) @binding(0) var<storage, read_write> workgroups: atomic<u32>;
///     @compute @workgroup_size(1) fn main() { atomicAdd(&workgroups, 1u); }", "main")?;
/// let workgroups = gpu.zeroed::<u32>(1)?;
/// gpu.run(|rec| count.record(rec, &workgroups, Grid::tiled(1000, Tiling::of(256))))?;
/// assert_eq!(gpu.read(&workgroups)?.one().wait()?, 4);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Tiling {
    pub(crate) per_workgroup: u32,
    pub(crate) most: u32,
    pub(crate) extra: u32,
}

impl Tiling {
    /// A workgroup for every `elements`, and one for any that are left over.
    pub fn of(elements: u32) -> Self {
        Self { per_workgroup: elements, most: u32::MAX, extra: 0 }
    }

    /// This many whatever the length, for a kernel that only wants to know it.
    pub fn fixed(workgroups: u32) -> Self {
        Self::of(1).at_most(0).plus(workgroups)
    }

    /// No more than this many, for a kernel that loops over what is left.
    pub fn at_most(self, workgroups: u32) -> Self {
        Self { most: workgroups, ..self }
    }

    /// This many more, even for a length of 0.
    pub fn plus(self, workgroups: u32) -> Self {
        Self { extra: workgroups, ..self }
    }

    pub(crate) fn workgroups(&self, len: usize) -> Result<u64> {
        if self.per_workgroup == 0 {
            return Err(Error::invalid("grid", "a workgroup must take at least one element"));
        }
        let tiles = (len as u64).div_ceil(self.per_workgroup.into());
        Ok(tiles.min(self.most.into()) + u64::from(self.extra))
    }
}

/// Spreads `workgroups` over three dimensions with little to spare, as resolve_length.wgsl does.
pub(crate) fn fold(workgroups: u64, per_dimension: u32) -> Result<[u32; 3]> {
    let side = u64::from(per_dimension);
    // What is to spare must not wrap a workgroup's index.
    let most = side.saturating_pow(3).min(u64::from(u32::MAX).saturating_sub(side * side.min(8)));
    let name = "max_compute_workgroups_per_dimension, cubed";
    Error::check_limit("the number of workgroups", workgroups, most, name)?;
    let side = side.max(1);
    let rows = workgroups.div_ceil(side).max(1);
    let z = rows.div_ceil(side);
    let y = rows.div_ceil(z);
    Ok([workgroups.div_ceil(y * z), y, z].map(|count| count as u32))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_folded_grid_covers_its_workgroups_within_the_limit() {
        for workgroups in 0..=512 {
            let folded = super::fold(workgroups, 8).unwrap();
            assert!(folded.iter().all(|&count| count <= 8));
            assert!(u64::from(folded.iter().product::<u32>()) >= workgroups);
        }
        assert!(super::fold(513, 8).is_err());
        assert_eq!(super::fold(65_536, 65_535).unwrap(), [32_768, 2, 1]);
    }
}
