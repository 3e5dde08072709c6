//! What the primitives share on the host.

mod bound_columns;
mod chunk;
mod deferred;
mod engine;
mod in_place;
mod mapper;
mod mover;
mod output;
mod quads;
mod reader;
mod relay;
mod resume;
mod segment_scans;

use lanework_recipes::Variant;

pub(crate) use bound_columns::BoundColumns;
pub(crate) use chunk::{ChunkParams, Window, for_each_chunk};
pub(crate) use deferred::Deferred;
pub(crate) use engine::{Engine, ScanEngines, Spans};
pub(crate) use in_place::check_in_place;
pub(crate) use mapper::Mapper;
pub(crate) use mover::{Elements, Mover, check_addressable, check_element_size};
pub(crate) use output::{Output, Passes};
pub(crate) use quads::Quads;
pub(crate) use reader::{Reader, largest_scratch};
pub(crate) use relay::{Ends, Relay, Tallies};
pub(crate) use resume::{Carries, ResumeParams, RunWriter, with_next};
pub(crate) use segment_scans::{ChunkScan, SegmentScans};

use crate::authoring::{ElementType, element_type};
use crate::{Element, Entry, Error, Kernel, KernelCache, Length, Result};

/// Lets a slice, a buffer or a lease of `T` stand for a type whose `new` takes only that.
macro_rules! from_slices {
    ($argument:ident => $wrapper:ty) => {
        from_slices!($argument => $wrapper, crate::Slice<'a, T>, &'a crate::Buffer<T>, &'a crate::Lease<T>);
    };
    ($argument:ident => $wrapper:ty, $($source:ty),+) => {$(
        impl<'a, T: bytemuck::Pod> From<$source> for $wrapper {
            fn from($argument: $source) -> Self {
                Self::new($argument)
            }
        }
    )+};
}

pub(crate) use from_slices;

/// One entry point of a variant. All of ours write workgroup memory before they read it.
pub(crate) fn compile(kernels: &KernelCache, variant: &Variant, entry: &str) -> Result<Kernel> {
    compile_each(kernels, variant, [entry]).map(|[kernel]| kernel)
}

/// Several, side by side.
pub(crate) fn compile_each<const N: usize>(
    kernels: &KernelCache,
    variant: &Variant,
    entries: [&str; N],
) -> Result<[Kernel; N]> {
    let wanted = entries.map(|it| (&variant.program, Entry::new(it).zero_workgroup_memory(false)));
    Ok(kernels.kernels(wanted)?.try_into().expect("there is a kernel for each entry"))
}

/// The type of items that are compared with each other, which takes their bytes.
pub(crate) fn compared_type<T: Element>() -> Result<ElementType> {
    let reason =
        "indices, texels and a table's rows are in no one buffer; `Transform` them into one first";
    Some(element_type::<T>()?).filter(ElementType::is_stored).ok_or(Error::invalid("input", reason))
}

/// The memory traffic of a job that moves `bytes_each` for every element, if the host can know it.
pub(crate) fn traffic(length: Length<'_>, bytes_each: usize) -> Option<u64> {
    length.count().is_none().then(|| length.capacity() as u64 * bytes_each as u64)
}
