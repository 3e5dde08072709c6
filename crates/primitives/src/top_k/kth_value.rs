use std::marker::PhantomData;

use lanework_recipes::top_k::Wanted;

use super::selector::{Places, Query, Selector};
use super::{check_selection, in_callers_names};
use crate::authoring::{Arguments, check_room};
use crate::sort::{Job, Layout, Order};
use crate::{Error, Input, KernelCache, RadixKey, Recorder, Result, Segments, Slice};

/// Each is found by reads of its own, so past a few a sort is faster.
const MOST_RANKS: u64 = 1024;

/// Which keys a [`KthValue`] finds. Rank 0 is the first in sorted order.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let select = KthValue::new(&kernels)?;
/// let (values, found) = (gpu.upload(&[40u32, 10, 30, 20])?, gpu.zeroed(2)?);
/// gpu.run(|rec| select.record(rec, &values, Ranks::at(&[0, 2]).descending(), &found))?;
/// assert_eq!(gpu.read(&found)?.wait()?, [40, 20]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Ranks<'a> {
    list: List<'a>,
    order: Order,
    segments: Option<Segments<'a>>,
}

#[derive(Clone, Copy, Debug)]
enum List<'a> {
    OnHost(&'a [u32]),
    OnGpu(Slice<'a, u32>),
    Quantiles(&'a [u32], u32),
}

impl<'a> Ranks<'a> {
    fn of(list: List<'a>) -> Self {
        Self { list, order: Order::default(), segments: None }
    }

    /// These ranks.
    pub fn at(ranks: &'a [u32]) -> Self {
        Self::of(List::OnHost(ranks))
    }

    /// The ranks in a buffer.
    pub fn on_gpu(ranks: impl Into<Slice<'a, u32>>) -> Self {
        Self::of(List::OnGpu(ranks.into()))
    }

    /// For each of `steps`, the rank `step × (n − 1) / parts` of n keys, exactly, rounded down. That is numpy's
    /// `method="lower"`. `quantiles(&[50, 99], 100)` are two percentiles. No step may be past `parts`.
    pub fn quantiles(steps: &'a [u32], parts: u32) -> Self {
        Self::of(List::Quantiles(steps, parts))
    }

    /// The middle key, or the first of the middle two.
    pub fn median() -> Self {
        Self::quantiles(&[1], 2)
    }

    /// Counts from the greatest key.
    pub fn descending(self) -> Self {
        Self { order: Order { is_descending: true, ..self.order }, ..self }
    }

    /// Ranks every NaN last. See [`SortOptions::nan_last`](crate::SortOptions::nan_last). A zero or a NaN
    /// that is found may then differ from the input's in its bits.
    pub fn nan_last(self) -> Self {
        Self { order: Order { is_numeric: true, ..self.order }, ..self }
    }

    /// Finds them in each row or segment. Those of segment s begin at s times the number of ranks.
    pub fn segments(self, segments: Segments<'a>) -> Self {
        Self { segments: Some(segments), ..self }
    }
}

/// The keys that a sort would put in given places, such as a median or quantiles, with no sort.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let kth = KthValue::<u16>::new(&KernelCache::new(&gpu))?;
/// let (times, found) = (gpu.upload(&[40, 10, 90, 20, 30])?, gpu.zeroed(2)?);
/// gpu.run(|rec| kth.record(rec, &times, Ranks::quantiles(&[50, 100], 100), &found))?;
/// assert_eq!(gpu.read(&found)?.wait()?, [30, 90]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **A rank past the length** gives the key that would sort last: for floats, a NaN. So does any rank
///   of an empty segment.
/// - **Time:** each rank reads the input once for each byte of a key, so past a few, a [`Sort`](crate::Sort)
///   is faster. There are at most 1,024.
/// - **Aliasing, size and scratch** are as for [`TopK`](crate::TopK).
#[derive(Clone, Debug)]
pub struct KthValue<K> {
    selector: Selector,
    key: PhantomData<fn(K) -> K>,
}

impl<K: RadixKey> KthValue<K> {
    /// Compiles it.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Ok(Self {
            selector: Selector::new(kernels, K::key_type(), Wanted::Ranks)?,
            key: PhantomData,
        })
    }

    /// Writes the key of each of `ranks` to `output`, and returns the part of that which has them. With segments,
    /// that is all their places, and those past a GPU length of the ranks are padded.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'b, 'b, K>>,
        ranks: Ranks<'a>,
        output: impl Into<Slice<'a, K>>,
    ) -> Result<Slice<'a, K>> {
        let (on_host, on_gpu, parts) = match ranks.list {
            List::OnHost(list) => (list, None, 0),
            List::OnGpu(list) => (&[][..], Some(list), 0),
            List::Quantiles(steps, parts) if parts > 0 && steps.iter().all(|&it| it <= parts) => {
                (steps, None, parts)
            }
            List::Quantiles(_, parts) => {
                let reason = format!("each step must lie within 0..={parts}, and `parts` not be 0");
                return Err(Error::invalid("ranks", reason));
            }
        };
        let count = on_gpu.map_or(on_host.len(), |list| list.capacity());
        Error::check_limit("the number of ranks", count as u64, MOST_RANKS, "past which, sort")?;
        let input = input.into().plain()?;
        let layout = Layout::of(ranks.segments, input.capacity())?;
        let output = check_room("output", output.into(), layout.segments().saturating_mul(count))?;
        let others = Arguments::new().writes("output", output);
        let others = on_gpu.into_iter().fold(others, |all, list| all.reads("ranks", list));
        check_selection(rec.gpu(), input, ranks.segments, others)?;

        rec.batch("kth_value", None, |rec| {
            if output.capacity() == 0 {
                return Ok(());
            }
            let uploaded = on_gpu.is_none().then(|| rec.constant(on_host)).transpose()?;
            let list = on_gpu.or(uploaded.as_ref().map(|list| list.as_slice()));
            let places = Places::Ranks { ranks: list.expect("they are on one side"), parts };
            let query = Query { job: Job::of_keys(input, output, ranks.order), layout, places };
            let tile = self.selector.sizes.tile;
            query.pieces(rec)?.into_iter().try_for_each(|it| self.selector.record(rec, it, tile))
        })
        .map_err(in_callers_names)?;
        let counted = on_gpu.filter(|_| ranks.segments.is_none());
        counted.map_or(Ok(output), |list| output.with_length(list.length()))
    }
}
