use std::ops::Range;

use bytemuck::Pod;

use super::job::{Job, Numbering, Order, Pairs};
use crate::authoring::{Arguments, check_companion, check_room};
use crate::{Error, Gpu, Result, Slice};

/// What one call of a [`Sort`](crate::Sort), a [`SegmentedSort`](crate::SegmentedSort) or a
/// [`MergeSort`](crate::MergeSort) does. `V` is the type that moves with each key.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let sort = Sort::new(&kernels)?;
/// let (scores, ids) = (gpu.upload(&[0.5f32, 0.9, 0.1])?, gpu.upload(&[10u32, 11, 12])?);
/// gpu.run(|rec| sort.record(rec, &scores, &scores, SortOptions::descending().values(&ids, &ids)))?;
/// assert_eq!(gpu.read(&ids)?.wait()?, [11, 10, 12]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SortOptions<'a, V = ()> {
    pub(super) order: Order,
    is_within_segment: bool,
    /// `None` with an output means indices.
    values: Option<Slice<'a, V>>,
    sorted_values: Option<Slice<'a, V>>,
}

impl<'a> SortOptions<'a> {
    /// Least key first.
    pub fn ascending() -> Self {
        Self {
            order: Order::default(),
            is_within_segment: false,
            values: None,
            sorted_values: None,
        }
    }

    /// Greatest key first. Equal keys still keep their order.
    pub fn descending() -> Self {
        Self { order: Order { is_descending: true, ..Order::default() }, ..Self::ascending() }
    }

    /// Moves a value with each key, from `values` to `sorted_values`, which may be the same slice.
    pub fn values<V: Pod>(
        self,
        values: impl Into<Slice<'a, V>>,
        sorted_values: impl Into<Slice<'a, V>>,
    ) -> SortOptions<'a, V> {
        self.moving(Some(values.into()), sorted_values.into())
    }

    /// Writes where each sorted key came from: an argsort. It takes a `Sort<K, u32>`.
    pub fn indices(self, indices: impl Into<Slice<'a, u32>>) -> SortOptions<'a, u32> {
        self.moving(None, indices.into())
    }

    fn moving<V>(self, values: Option<Slice<'a, V>>, sorted: Slice<'a, V>) -> SortOptions<'a, V> {
        let Self { order, is_within_segment, .. } = self;
        SortOptions { order, is_within_segment, values, sorted_values: Some(sorted) }
    }
}

impl<V> SortOptions<'_, V> {
    /// Sorts by these bits alone, which takes a pass for every 8. They are bits of the key once it is
    /// in unsigned order: with the sign bit flipped, and for a negative float, all the others too.
    pub fn bits(self, bits: Range<u32>) -> Self {
        Self { order: Order { bits: Some((bits.start, bits.end)), ..self.order }, ..self }
    }

    /// Orders floats as numpy does: NaNs come last and tie with each other, and `-0.0` ties with `0.0`.
    /// NaNs are last in a descending sort too. Every key keeps its bits.
    pub fn nan_last(self) -> Self {
        Self { order: Order { is_numeric: true, ..self.order }, ..self }
    }

    /// Counts [`indices`](SortOptions::indices) from the start of each segment, and not of the input.
    pub fn within_segment(self) -> Self {
        Self { is_within_segment: true, ..self }
    }
}

impl<'a, V: Pod> SortOptions<'a, V> {
    /// Checks a call that has `others` too, and gives its job.
    pub(super) fn job<K: Pod>(
        self,
        gpu: &Gpu,
        others: Arguments<'a>,
        keys: Slice<'a, K>,
        sorted_keys: Slice<'a, K>,
    ) -> Result<(Job<'a, K, V>, Arguments<'a>)> {
        let (length, order) = (keys.length(), self.order.check(size_of::<K>())?);
        let sorted_keys = check_room("sorted_keys", sorted_keys, length.capacity())?;
        let mut arguments = others.maps(("keys", keys), ("sorted_keys", sorted_keys));
        let mut job = Job::new(Pairs::of_keys(keys), Pairs::of_keys(sorted_keys), order);
        job.numbering = Numbering { origin: 0, is_within_segment: self.is_within_segment };
        if let Some(output) = self.sorted_values.filter(|_| size_of::<V>() > 0) {
            let input = self.values.map(|values| check_companion("values", values, length));
            let (input, name) = (input.transpose()?, self.output_name());
            let output = check_room(name, output, length.capacity())?;
            arguments = arguments.maps(("values", input.unwrap_or(output)), (name, output));
            (job.from.values, job.to.values) = (input, Some(output));
        }
        Ok((job, arguments.check(gpu)?))
    }

    fn output_name(&self) -> &'static str {
        if self.values.is_some() { "sorted_values" } else { "indices" }
    }

    /// `error`, in the names of this call's arguments.
    pub(super) fn renamed(&self, error: Error) -> Error {
        renamed(error, &[("input", "values"), ("output", self.output_name())])
    }
}

/// `error`, with each of the shader's variables called by the name of the argument that it stands for.
pub(crate) fn renamed(mut error: Error, names: &[(&str, &str)]) -> Error {
    let rename = |name: &mut String| {
        if let Some((_, argument)) = names.iter().find(|(variable, _)| variable == name) {
            *name = (*argument).to_owned();
        }
    };
    match &mut error {
        Error::Aliased { first, second, .. } => [first, second].into_iter().for_each(rename),
        Error::Misaligned { argument, .. } => rename(argument),
        _ => {}
    }
    error
}
