use bytemuck::{Pod, Zeroable};
use lanework_recipes::indirect;

use crate::authoring::{Arguments, check_room};
use crate::plumbing::compile;
use crate::{
    Argument, Bindings, Error, Grid, Kernel, KernelCache, Length, Recorder, Result, Slice,
    parameters,
};

/// As in indirect.wgsl.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Params {
    words: [u32; 4],
    counted_word: u32,
    times: u32,
    per: u32,
    per_dimension: u32,
}

parameters!(Params { words, counted_word, times, per, per_dimension });

/// What [`IndirectArguments`] makes of a length. Every first vertex, index and instance is 0.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let indirect = IndirectArguments::new(&kernels)?;
/// let (count, dispatch) = (gpu.upload(&[1000])?, gpu.buffer().usage(wgpu::BufferUsages::INDIRECT).zeroed(3)?);
/// gpu.run(|rec| indirect.record(rec, Length::counted(&count, 4096)?, &dispatch, Launch::workgroups(256)))?;
/// assert_eq!(gpu.read(&dispatch)?.wait()?, [4, 1, 1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Launch {
    params: Params,
    len: usize,
    is_dispatch: bool,
}

impl Launch {
    fn of(words: [u32; 4], counted_word: u32, len: usize) -> Self {
        let params = Params { words, counted_word, times: 1, per: 1, per_dimension: 0 };
        Self { params, len, is_dispatch: false }
    }

    /// The 3 words of `dispatch_workgroups_indirect`: a workgroup for every `items`, and one for any left over.
    ///
    /// Past the device's limit for one dimension they are folded into y and z, with a few to spare. A kernel
    /// finds its place by `workgroup_index` or `thread_index`.
    pub fn workgroups(items: u32) -> Self {
        let plain = Self::of([0; 4], 0, 3);
        Self { params: Params { per: items, ..plain.params }, is_dispatch: true, ..plain }
    }

    /// The 4 words of `draw_indirect`: an instance of so many `vertices` for each item.
    pub fn instances(vertices: u32) -> Self {
        Self::of([vertices, 0, 0, 0], 1, 4)
    }

    /// The 5 words of `draw_indexed_indirect`: an instance of so many `indices` for each item.
    pub fn indexed_instances(indices: u32) -> Self {
        Self::of([indices, 0, 0, 0], 1, 5)
    }

    /// The 4 words of `draw_indirect`: one instance, with so many `vertices` for each item.
    pub fn vertices(vertices: u32) -> Self {
        let plain = Self::of([0, 1, 0, 0], 0, 4);
        Self { params: Params { times: vertices, ..plain.params }, ..plain }
    }

    /// One word, the length itself: for `multi_draw_indirect_count`, or a field of arguments of your own.
    pub fn count() -> Self {
        Self::of([0; 4], 0, 1)
    }
}

/// Turns a length into the arguments of a dispatch or a draw. A length is never more than its capacity, so they
/// stay within a buffer that has overflowed.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let indirect = IndirectArguments::new(&KernelCache::new(&gpu))?;
/// let (visible, count, draw) = (gpu.zeroed::<u32>(100)?, gpu.upload(&[130])?, gpu.zeroed(4)?);
/// gpu.run(|rec| indirect.record(rec, visible.counted(&count)?, &draw, Launch::instances(6)))?;
/// assert_eq!(gpu.read(&draw)?.wait()?, [6, 100, 0, 0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct IndirectArguments(Kernel);

impl IndirectArguments {
    /// Compiles it.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        compile(kernels, &indirect::variant(kernels.tuning()), "write_arguments").map(Self)
    }

    /// Writes what `launch` makes of `length` at the start of `arguments`, and returns those words. They may be
    /// in the buffer that has the length's count, but not over it. A capacity that is too large for `launch` is refused.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for workgroups of no items. Otherwise [those of recording a primitive](crate#errors).
    pub fn record<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        length: impl Into<Length<'i>>,
        arguments: impl Into<Slice<'a, u32>>,
        launch: Launch,
    ) -> Result<Slice<'a, u32>> {
        let (length, mut params) = (length.into(), launch.params);
        let arguments = check_room("arguments", arguments.into(), launch.len)?;
        Arguments::new().writes("arguments", arguments).follows(length).check(rec.gpu())?;
        if params.per == 0 {
            return Err(Error::invalid("launch", "a workgroup must take at least one item"));
        }
        let most = (length.capacity() as u64).saturating_mul(params.times.into());
        Error::check_limit("the number that `length` may launch", most, u32::MAX.into(), "a u32")?;
        if launch.is_dispatch {
            params.per_dimension = rec.gpu().limits().max_compute_workgroups_per_dimension;
            let limit = u64::from(params.per_dimension).saturating_pow(3);
            let name = "max_compute_workgroups_per_dimension, cubed";
            Error::check_limit(
                "the number of workgroups",
                most.div_ceil(params.per.into()),
                limit,
                name,
            )?;
        }
        let bindings = (Bindings::new().bind("arguments", arguments).bind("items", length))
            .bind("params", Argument::checked_params(&params));
        rec.batch("indirect_arguments", None, |rec| self.0.record(rec, bindings, Grid::over(1)))?;
        Ok(arguments)
    }
}
