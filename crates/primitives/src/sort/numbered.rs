//! Sorting segments by offsets past one binding. The host cannot cut such an input between segments, so all of it is sorted
//! by key, and then stably by the number of each key's segment.

use bytemuck::Pod;
use lanework_recipes::moves::Route;

use super::{Job, Pairs, Sorter};
use crate::gather::{Side, record_moves};
use crate::plumbing::Mover;
use crate::{
    Input, KernelCache, Map, RadixKey, Recorder, Result, Slice, Sort, SortOptions, Transform,
};

/// A key's number is how many offsets are at or before it. So those in no segment have the least and the greatest.
const NUMBERS: &str = "
    @group(1) @binding(0) var<storage> offsets: array<u32>;

    fn number_of(index: u32) -> u32 {
        var low = 0u;
        for (var high = offsets_len(); low < high;) {
            let middle = low + (high - low) / 2u;
            let is_past = offsets[offsets_start() + middle] > index;
            high = select(high, middle, is_past);
            low = select(middle + 1u, low, is_past);
        }
        return low;
    }

    fn place_of(number: u32, index: u32) -> u32 {
        return select(index, 0xffffffffu, (number == 0u) | (number == offsets_len()));
    }

    fn within_segment(index: u32) -> u32 {
        return index - offsets[offsets_start() + max(number_of(index), 1u) - 1u];
    }";

#[derive(Debug)]
pub(super) struct NumberedSort {
    by_key: Sorter,
    by_number: Sort<u32, u32>,
    number: Transform<u32>,
    place: Transform<u32>,
    within_segment: Transform<u32>,
    key_moves: Moves,
    value_moves: Option<Moves>,
}

/// A gather and a scatter of one size of element.
#[derive(Debug)]
struct Moves([Mover; 2]);

impl Moves {
    fn new<T: Pod>(kernels: &KernelCache) -> Result<Self> {
        Ok(Self([
            Mover::new::<T>(kernels, Route::Gather)?,
            Mover::new::<T>(kernels, Route::Scatter)?,
        ]))
    }

    fn scatter<T: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        (from, to): (Slice<'_, T>, Slice<'_, T>),
        places: Slice<'_, u32>,
    ) -> Result<()> {
        record_moves(
            rec,
            (Route::Scatter, &self.0[1..]),
            (Side::of("input", from), Side::of("output", to)),
            places,
        )
    }

    /// By way of scratch, since `to` may be `from`, and what is in no segment has no place.
    fn reorder<T: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        (from, to): (Slice<'_, T>, Slice<'_, T>),
        (order, places): (Slice<'_, u32>, Slice<'_, u32>),
    ) -> Result<()> {
        let sorted = rec.scratch(order.capacity())?;
        let sides = (Side::of("input", from), Side::of("output", sorted.as_slice()));
        record_moves(rec, (Route::Gather, &self.0[..1]), sides, order)?;
        self.scatter(rec, (sorted.as_slice(), to), places)
    }
}

impl NumberedSort {
    pub fn new<K: RadixKey, V: Pod>(kernels: &KernelCache) -> Result<Self> {
        let map =
            |call| format!("{NUMBERS} fn map(item: u32, index: u32) -> u32 {{ return {call}; }}");
        let transform = |call| Transform::new(kernels, Map::wgsl(map(call)));
        Ok(Self {
            by_key: Sorter::new(kernels, K::key_type(), size_of::<u32>())?,
            by_number: Sort::new(kernels)?,
            number: transform("number_of(item)")?,
            place: transform("place_of(item, index)")?,
            within_segment: transform("within_segment(item)")?,
            key_moves: Moves::new::<K>(kernels)?,
            value_moves: (size_of::<V>() > 0).then(|| Moves::new::<V>(kernels)).transpose()?,
        })
    }

    pub fn record<K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        job: Job<'_, K, V>,
        offsets: Slice<'_, u32>,
    ) -> Result<()> {
        let (len, keys) = (job.length.capacity(), job.from.keys);
        let leases = (rec.scratch::<u32>(len)?, rec.scratch::<u32>(len)?);
        let [order, places] =
            [&leases.0, &leases.1].map(|it| it.as_slice().with_length(job.length));
        let (order, places, with_offsets) =
            (order?, places?, |items| Input::new(items).bind("offsets", offsets));
        {
            let unread = rec.scratch::<K>(len)?;
            let sorted = Pairs { keys: unread.as_slice(), values: Some(order.uncounted()) };
            self.by_key.record(rec, "keys", Job::new(Pairs::of_keys(keys), sorted, job.order))?;
        }
        self.number.record(rec, with_offsets(order), places)?;
        let bits = 0..usize::BITS - offsets.capacity().leading_zeros();
        self.by_number.record(
            rec,
            places,
            places,
            SortOptions::ascending().values(order, order).bits(bits),
        )?;
        self.place.record(rec, with_offsets(places), places)?;

        self.key_moves.reorder(rec, (keys, job.to.keys), (order, places))?;
        let Some((moves, sorted)) = self.value_moves.as_ref().zip(job.to.values) else {
            return Ok(());
        };
        if let Some(values) = job.from.values {
            return moves.reorder(rec, (values, sorted), (order, places));
        }
        if job.numbering.is_within_segment {
            self.within_segment.record(rec, with_offsets(order), order)?;
        }
        moves.scatter(rec, (order, sorted.cast()?), places)
    }
}
