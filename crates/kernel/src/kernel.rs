use std::fmt;
use std::sync::Arc;

use crate::call::{Call, is_served};
use crate::deep_stack::on_deep_stack;
use crate::module::shader_error;
use crate::pipeline::Pipeline;
use crate::{Bindings, Buffer, Error, Grid, Recorder, Result, Slice};

/// A compiled entry point, from [`KernelCache::kernel`](crate::KernelCache::kernel). Clones are cheap.
///
/// ```
/// # use lanework_kernel::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let double = kernels.kernel("
///     @group(0) @binding(0) var<storage, read_write> data: array<u32>;
///     @compute @workgroup_size(64) fn main(at: Invocation) {
///         if thread_index(at) < data_len() { data[thread_index(at)] *= 2u; }
///     }", "main")?;
/// let data = gpu.upload(&[1u32, 2, 3])?;
/// gpu.run(|rec| double.record(rec, &data, Grid::over(&data)))?;
/// assert_eq!(gpu.read(&data)?.wait()?, [2, 4, 6]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Kernel {
    pub(crate) label: Arc<str>,
    pub(crate) pipeline: Arc<Pipeline>,
    /// `None` only in the preparers themselves.
    pub(crate) preparers: Option<Arc<Preparers>>,
}

/// The kernels that may run before any other, to resolve its GPU lengths and zero its words.
pub(crate) struct Preparers {
    pub resolve: Kernel,
    /// A device whose limits are too low for it still runs other calls.
    pub clear: Result<Kernel>,
    /// Bound in place of resolved lengths when a call has none.
    pub no_lengths: Buffer<[u32; 4]>,
}

impl Kernel {
    /// Records one dispatch, after checking the bindings against the WGSL and the grid against the
    /// device. An empty grid records nothing.
    ///
    /// A kernel must use `x_start()` to take a slice that does not start on the device's binding
    /// alignment, and `x_len()` or `grid_len()` to take one that is empty or has a GPU length.
    ///
    /// # Errors
    ///
    /// [`Error::Binding`] for an argument that is missing, stray or of the wrong kind; [`Error::ForeignGpu`],
    /// [`Error::MissingUsage`], [`Error::Misaligned`] or [`Error::Aliased`] for a buffer that cannot be bound so; and
    /// [`Error::Limit`] for too large a binding or grid.
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        bindings: impl Into<Bindings<'a>>,
        grid: Grid<'a>,
    ) -> Result<()> {
        self.call(rec, &bindings.into(), grid)?.record(rec, None)
    }

    /// Zeroes `words`, such as the kernel's counters, and then [records](Self::record) it. They are zeroed for an
    /// empty grid too.
    ///
    /// Unlike [`Recorder::clear`], this stays in the compute pass. If the call has a GPU length to resolve, one
    /// dispatch does both.
    ///
    /// ```
    /// # use lanework_kernel::*;
    /// # let gpu = Gpu::new_blocking()?;
    /// # let kernels = KernelCache::new(&gpu);
    /// let count_odd = kernels.kernel("
    ///     @group(0) @binding(0) var<storage> items: array<u32>;
    ///     @group(0) @binding(1) var<storage, read_write> odd: atomic<u32>;
    ///     @compute @workgroup_size(64) fn main(at: Invocation) {
    ///         if thread_index(at) < items_len() { atomicAdd(&odd, items[thread_index(at)] % 2u); }
    ///     }", "main")?;
    /// let (items, odd) = (gpu.upload(&[1u32, 2, 3])?, gpu.upload(&[99u32])?);
    /// gpu.run(|rec| count_odd.clear_and_record(rec, &odd, (&items, &odd), Grid::over(&items)))?;
    /// assert_eq!(gpu.read(&odd)?.one().wait()?, 2);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`record`](Self::record), where `words` is one more storage binding, and [`Error::Invalid`] if it has a
    /// GPU length. Nothing is zeroed then.
    pub fn clear_and_record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        words: impl Into<Slice<'a, u32>>,
        bindings: impl Into<Bindings<'a>>,
        grid: Grid<'a>,
    ) -> Result<()> {
        self.call(rec, &bindings.into(), grid)?.record(rec, Some(words.into()))
    }

    fn call<'a>(
        &'a self,
        rec: &Recorder<'_>,
        bindings: &Bindings<'a>,
        grid: Grid<'a>,
    ) -> Result<Call<'a>> {
        if *rec.gpu() != self.pipeline.gpu {
            return Err(Error::ForeignGpu { argument: self.label.to_string() });
        }
        rec.check_alive()?;
        Call::new(self, bindings, grid)
    }

    /// The whole program, linked, as WGSL for a person to read. Each part stands under the name of its
    /// file, with its comments, and marked loops are not yet unrolled.
    ///
    /// # Errors
    ///
    /// [`Error::Shader`] if it does not link that way.
    pub fn wgsl(&self) -> Result<String> {
        let module = &self.pipeline.recipe.module;
        on_deep_stack(|| module.program.listing(module.target).map_err(shader_error))
    }

    /// Whether a call may bind `name` in the module at `path`, which is empty for the program's own. That
    /// lets a primitive share out its caller's bindings among several programs.
    pub fn takes(&self, path: &str, name: &str) -> bool {
        let known = self.pipeline.recipe.module.parsed.linked.arguments();
        known.iter().any(|argument| is_served(argument, path, name))
    }

    /// The threads of one workgroup in x, y and z.
    pub fn workgroup_size(&self) -> [u32; 3] {
        self.pipeline.workgroup_size
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kernel").field(&self.label).finish()
    }
}
