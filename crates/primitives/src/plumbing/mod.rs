//! What the primitives share on the host.

mod checks;
mod chunks;
mod deferred;
mod engine;
mod mover;
mod relay;
mod segment_scans;

use lanework_shaders::types::Type;
use lanework_shaders::variants::Variant;

pub(crate) use checks::{Arguments, check_companion, check_room, is_in_place, renamed};
pub(crate) use chunks::{Chunks, for_each_chunk};
pub(crate) use deferred::Deferred;
pub(crate) use engine::{Engine, ScanEngines, Spans};
pub(crate) use mover::{Mover, movable};
pub(crate) use relay::{Ends, Relay, Tallies};
pub(crate) use segment_scans::SegmentScans;

use crate::{Element, Entry, Error, Fragment, Kernel, KernelCache, Length, Result};

pub(crate) fn type_of<T: Element>() -> Result<Type> {
    T::wgsl_type().resolve::<T>()
}

/// One entry point of a variant. All of ours write workgroup memory before they read it.
pub(crate) fn compile(kernels: &KernelCache, variant: &Variant, entry: &str) -> Result<Kernel> {
    for fragment in variant.program.fragments() {
        if let Some((line, text)) = fragment.users_line_in_group_0() {
            let message =
                "group 0 is the primitive's own; put your variables in `@group(1)`".into();
            return Err(Error::Shader {
                file: fragment.name().into(),
                line,
                source_line: text.into(),
                message,
            });
        }
    }
    kernels.kernel(&variant.program, Entry::new(entry).zero_workgroup_memory(false))
}

/// The user's `source` if it declares functions, and otherwise a function `name` that returns it.
pub(crate) fn function(name: &str, returns: &str, source: Fragment) -> Fragment {
    if source.declares_functions() {
        return source;
    }
    // On the first line, so that the expression keeps its line numbers.
    let expression = source.expression();
    let text = format!("fn {name}(item: Item, index: u32) -> {returns} {{ return {expression}; }}");
    Fragment::new(source.name(), &text)
}

/// The memory traffic of a job that moves `bytes_each` for every element, if the host can know it.
pub(crate) fn traffic(length: Length<'_>, bytes_each: usize) -> Option<u64> {
    length.count().is_none().then(|| length.capacity() as u64 * bytes_each as u64)
}
