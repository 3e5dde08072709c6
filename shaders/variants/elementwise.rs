//! The primitives that carry nothing from tile to tile.

use super::Variant;
use super::shape::{Shape, items_of_size};
use crate::codec::raw_codec;
use crate::library::wgsl;
use crate::operation::map_program;
use crate::tuning::{RESIDENT_BYTES, SMALL_HISTOGRAM_BYTES};
use crate::types::{Scalar, Type};
use crate::{Fragment, Program, Tuning};

/// Which element goes where.
#[derive(Clone, Copy, Debug)]
pub enum Route {
    /// `output[i] = input[i]`
    Copy,
    /// `output[i] = input[0]`
    Fill,
    /// `output[i] = input[indices[i]]`
    Gather,
    /// `output[indices[i]] = input[i]`
    Scatter,
}

/// What a histogram counts.
#[derive(Clone, Debug)]
pub struct Binning {
    /// The type in the input.
    pub item: Type,
    /// Declares `fn map(item: Item, index: u32) -> Operand`.
    pub map: Option<Fragment>,
    /// The type that is binned: `U32`, `I32` or `F32`.
    pub key: Scalar,
}

/// Declares `read_element` and `write_element` for elements of `size` bytes.
pub(super) fn moving(size: u32) -> Program {
    if !size.is_multiple_of(4) {
        return Program::new(wgsl!("move/bytes")).with_constant("ELEMENT_BYTES", size);
    }
    let raw = raw_codec(size / 4);
    let alias = format!("alias Moved = {};", raw.name);
    Program::new(wgsl!("move/words")).with(raw.declaration).with(Fragment::new("<types>", &alias))
}

/// Entry point `move_elements`, for elements of `size` bytes.
pub fn mover(tuning: &Tuning, size: u32, route: Route) -> Variant {
    let route = match route {
        Route::Copy => wgsl!("move/copy"),
        Route::Fill => wgsl!("move/fill"),
        Route::Gather => wgsl!("move/gather"),
        Route::Scatter => wgsl!("move/scatter"),
    };
    let shape = Shape::single(tuning.threads, items_of_size(tuning.stream_items.div_ceil(2), size));
    Variant::new(moving(size).with(route).with(wgsl!("move/kernel")), shape)
}

/// The same, to copy `f16`s as such. They can then start and end anywhere.
pub fn half_copier(tuning: &Tuning) -> Variant {
    let halves = Type::number(Scalar::F16, 1).alias("Moved").with(wgsl!("move/words"));
    let program = halves.with(wgsl!("move/copy")).with(wgsl!("move/kernel"));
    Variant::new(program, Shape::single(tuning.threads, 1))
}

/// Entry point `find_edges`.
pub fn bin_edges(tuning: &Tuning) -> Variant {
    Variant::new(Program::new(wgsl!("primitives/bin_edges")), Shape::single(tuning.threads, 1))
}

/// Entry point `iota`.
pub fn iota(tuning: &Tuning) -> Variant {
    let shape = Shape::single(tuning.threads, tuning.stream_items.div_ceil(2));
    Variant::new(Program::new(wgsl!("primitives/iota")), shape)
}

/// Entry point `mark_segments`.
pub fn mark_segments(tuning: &Tuning) -> Variant {
    Variant::new(Program::new(wgsl!("primitives/mark_segments")), Shape::single(tuning.threads, 1))
}

/// The sizes to build `count_locally` in, by their most bins, fastest first.
pub fn local_bins(tuning: &Tuning) -> [u32; 2] {
    [SMALL_HISTOGRAM_BYTES, RESIDENT_BYTES]
        .map(|bytes| 1 << (tuning.workgroup_bytes.min(bytes) / 4).max(1).ilog2())
}

/// Entry points `count_locally`, for up to `local_bins` bins, and `count_globally`.
pub fn histogram(tuning: &Tuning, binning: &Binning, local_bins: u32) -> Variant {
    let bins = match binning.key.is_float() {
        true => wgsl!("primitives/bins_even"),
        false => wgsl!("primitives/bins_integer"),
    };
    let program = map_program(&binning.item, binning.map.as_ref())
        .with_all(Type::number(binning.key, 1).alias("Operand"))
        .with(wgsl!("input/separate"))
        .with(wgsl!("input/chunk"))
        .with(wgsl!("primitives/histogram"))
        .with(bins)
        .with_constant("LOCAL_BINS", local_bins)
        .with_constant("MERGES_RUNS", tuning.merges_runs.into());
    let items = items_of_size(tuning.stream_items, binning.item.size);
    Variant::new(program, Shape::single(tuning.threads, items))
}
