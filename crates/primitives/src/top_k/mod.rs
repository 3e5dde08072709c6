mod groups;
mod kth_value;
mod selector;

use std::marker::PhantomData;

use bytemuck::Pod;

use crate::authoring::{Arguments, check_room};
use crate::sort::{Job, Layout, Numbering, Order, Pairs, SegmentSorter, Sorter, renamed};
use crate::{Error, Gpu, Input, KernelCache, Length, RadixKey, Recorder, Result, Segments, Slice};
use groups::Grouping;
pub use kth_value::{KthValue, Ranks};
use selector::{Places, Query};

/// What one call of a [`TopK`] finds.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let top = TopK::new(&kernels)?;
/// let (distances, nearest, which) = (gpu.upload(&[0.7f32, 0.1, 0.4])?, gpu.zeroed(2)?, gpu.zeroed(2)?);
/// gpu.run(|rec| top.record(rec, &distances, 2, &nearest, TopOptions::smallest().indices(&which)))?;
/// assert_eq!(gpu.read(&which)?.wait()?, [1, 2]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TopOptions<'a> {
    order: Order,
    segments: Option<Segments<'a>>,
    indices: Option<Slice<'a, u32>>,
    is_within_segment: bool,
    is_sorted: bool,
}

impl<'a> TopOptions<'a> {
    /// The least keys, least first.
    pub fn smallest() -> Self {
        let order = Order::default();
        Self { order, segments: None, indices: None, is_within_segment: false, is_sorted: true }
    }

    /// The greatest keys, greatest first.
    pub fn largest() -> Self {
        Self { order: Order { is_descending: true, ..Order::default() }, ..Self::smallest() }
    }

    /// Also writes the index of each.
    pub fn indices(self, indices: impl Into<Slice<'a, u32>>) -> Self {
        Self { indices: Some(indices.into()), ..self }
    }

    /// Spares the sort. The order is then unspecified, but the same on every run.
    pub fn unsorted(self) -> Self {
        Self { is_sorted: false, ..self }
    }

    /// Takes a NaN only when no number is left. See [`SortOptions::nan_last`](crate::SortOptions::nan_last).
    pub fn nan_last(self) -> Self {
        Self { order: Order { is_numeric: true, ..self.order }, ..self }
    }

    /// Finds k in each row or segment. Those of segment s begin at s times the capacity of k.
    pub fn segments(self, segments: Segments<'a>) -> Self {
        Self { segments: Some(segments), ..self }
    }

    /// Counts indices from the start of each segment, and not of the input.
    pub fn within_segment(self) -> Self {
        Self { is_within_segment: true, ..self }
    }
}

/// The k largest or smallest keys, and where they are: what a stable sort would put first. So of keys that
/// tie, the lower index wins. No order of the keys is slower than another.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let top = TopK::<f32>::new(&KernelCache::new(&gpu))?;
/// let scores = gpu.upload(&[0.5, 9.0, -1.0, 9.0, 2.0])?;
/// let (best, indices) = (gpu.zeroed(3)?, gpu.zeroed(3)?);
/// gpu.run(|rec| top.record(rec, &scores, 3, &best, TopOptions::largest().indices(&indices)))?;
/// assert_eq!(gpu.read(&best)?.wait()?, [9.0, 9.0, 2.0]);
/// assert_eq!(gpu.read(&indices)?.wait()?, [1, 3, 4]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **k** is a number, or on the GPU, a [`Length::counted`]. If it is 0, nothing is found. If it is past the
///   length, all the keys are.
/// - **Padding:** each segment has as many places as k's capacity, and a whole input no more than its own.
///   One that is left over gets the index `u32::MAX`, and the key that would sort last: for floats, a NaN.
/// - **Aliasing:** the outputs are not in the input's buffer.
/// - **Size:** a whole input is any buffer, and rows are up to 2^31 keys. Each row, an input with offsets, and
///   each output fits one binding. Indices count as an output even if they are not asked for.
/// - **Scratch:** under 16% of the input or 64 KiB, and two copies of the outputs. Sorting the results of segments
///   takes what a [`SegmentedSort`](crate::SegmentedSort) of them would.
#[derive(Clone, Debug)]
pub struct TopK<K> {
    grouping: Grouping,
    sorter: Sorter,
    row_sorter: SegmentSorter,
    key: PhantomData<fn(K) -> K>,
}

impl<K: RadixKey> TopK<K> {
    /// Compiles it.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Ok(Self {
            grouping: Grouping::new(kernels, K::key_type())?,
            sorter: Sorter::new(kernels, K::key_type(), size_of::<u32>())?,
            row_sorter: SegmentSorter::new(kernels, K::key_type(), size_of::<u32>())?,
            key: PhantomData,
        })
    }

    /// Writes the best `k` keys of `input` to `output`. With segments, it returns all their places. Otherwise
    /// it returns as many as the lesser of `k` and the input's length; or if both are on the GPU, `k`.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'b, K>>,
        k: impl Into<Length<'a>>,
        output: impl Into<Slice<'a, K>>,
        options: TopOptions<'b>,
    ) -> Result<Slice<'a, K>> {
        let (input, mut k, gpu) = (input.into().plain()?, k.into(), rec.gpu());
        let layout = Layout::of(options.segments, input.capacity())?;
        let is_whole = options.segments.is_none();
        if is_whole {
            k = k.within(0..input.capacity());
        }
        let places = layout.segments().saturating_mul(k.capacity());
        let output = check_room("output", output.into(), places)?;
        let (most, name) =
            (gpu.limits().max_storage_buffer_binding_size / 4, "an index for each in one binding");
        Error::check_limit("the number of places in `output`", places as u64, most, name)?;
        let indices = options.indices.map(|it| check_room("indices", it, places)).transpose()?;
        let outputs = Arguments::new().writes("output", output);
        let outputs = indices.into_iter().fold(outputs, |all, it| all.writes("indices", it));
        let outputs = outputs.follows(k);
        check_selection(gpu, input, options.segments, outputs)?;

        let found = match (is_whole, k.count()) {
            (false, _) => places.into(),
            (true, Some(_)) => k,
            (true, None) => input.length().within(0..places),
        };
        let mut job = Job::of_keys(input, output, options.order);
        job.numbering.is_within_segment = options.is_within_segment && !is_whole;
        rec.batch("top_k", None, |rec| {
            if places == 0 {
                return Ok(());
            }
            let own_indices = rec.scratch(if indices.is_some() { 0 } else { places })?;
            let indices = indices.unwrap_or(own_indices.as_slice());
            let query = Query { job, layout, places: Places::First { k, indices } };
            let tile = self.grouping.selector.sizes.tile;
            for piece in query.pieces(rec)? {
                self.grouping.record(rec, piece, tile)?;
            }
            let is_short = layout.width().is_some_and(|width| width <= tile as usize)
                && query.chunks(rec)?.count() == 1;
            if !options.is_sorted || is_short {
                return Ok(());
            }
            let pairs = Pairs { keys: output.with_length(found)?, values: Some(indices) };
            let job =
                Job { numbering: Numbering::default(), ..Job::new(pairs, pairs, options.order) };
            let rows = Layout::Rows { width: k.capacity(), rows: layout.segments() };
            match is_whole {
                true => self.sorter.record(rec, "output", job),
                false => self.row_sorter.record(rec, job, rows),
            }
        })
        .map_err(in_callers_names)?;
        output.with_length(found)
    }
}

/// Checks the input of a selection beside its `outputs`, which must fit their bindings.
fn check_selection<'a, K: Pod>(
    gpu: &Gpu,
    input: Slice<'a, K>,
    segments: Option<Segments<'a>>,
    outputs: Arguments<'a>,
) -> Result<()> {
    let others = segments.iter().fold(outputs, |all, segments| segments.among(all));
    let all = others.check_fits_bindings(gpu)?.reads("input", input).check(gpu)?;
    if segments.is_some_and(|segments| segments.as_offsets().is_some()) {
        all.check_fits_bindings(gpu)?;
    }
    Ok(())
}

fn in_callers_names(error: Error) -> Error {
    renamed(error, &[("keys", "input"), ("sorted_keys", "output"), ("output", "indices")])
}
