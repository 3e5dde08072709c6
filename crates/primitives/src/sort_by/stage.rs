//! Sorting by one of the keys.

use bytemuck::Pod;
use lanework_recipes::sort::KeyType;
use lanework_recipes::sort_by;

use super::by::{By, Source};
use crate::authoring::{Chunks, UntypedSlice};
use crate::plumbing::{Mapper, compile};
use crate::sort::{Job, Order, Pairs, Sorter};
use crate::{Bindings, Error, Grid, Input, Kernel, KernelCache, Recorder, Result, Slice, Tiling};

/// Evaluates `$work` with `$bits` as the unsigned integer of `$size` bytes.
macro_rules! with_bits {
    ($size:expr, $bits:ident => $work:expr) => {
        with_bits!($size, $bits => $work; 1: u8, 2: u16, 4: u32, 8: u64)
    };
    ($size:expr, $bits:ident => $work:expr; $($bytes:literal: $ty:ty),+) => {
        match $size {
            $($bytes => {
                type $bits = $ty;
                $work
            })+
            _ => unreachable!("a key has 1, 2, 4 or 8 bytes"),
        }
    };
}
pub(super) use with_bits;

/// A slice whose elements are known to be as large as a `T`.
pub(super) fn typed<T: Pod>(slice: UntypedSlice<'_>) -> Result<Slice<'_, T>> {
    Slice::from_raw(slice.buffer(), slice.byte_range().start, slice.length().capacity())
}

/// `output[i] = input[order[i]]`, at any size and offset.
#[derive(Clone, Debug)]
pub(super) struct Reorder(Kernel, u32);

impl Reorder {
    pub fn new(kernels: &KernelCache, size: u32) -> Result<Self> {
        let variant = sort_by::gatherer(kernels.tuning(), size);
        Ok(Self(compile(kernels, &variant, "gather_keys")?, variant.shape.tile()))
    }

    pub fn record<T: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        (input, output): (Slice<'_, T>, Slice<'_, T>),
        order: Slice<'_, u32>,
    ) -> Result<()> {
        let slices = [input.untyped(), output.untyped(), order.untyped()];
        let chunks = Chunks::new(rec.gpu(), "input", order.capacity(), &slices)?;
        for (to, from) in
            chunks.ranges().flat_map(|to| chunks.ranges().map(move |it| (to.clone(), it)))
        {
            let order = order.slice(to.clone())?;
            let job =
                Job::of_keys(input, output.slice(to)?, Order::default()).reading(from.clone())?;
            let bindings = (Bindings::new().bind("order", order.uncounted()))
                .bind("chunk", crate::Length::from(from.len()));
            job.record(rec, &self.0, &bindings, Grid::tiled(order, Tiling::of(self.1)))?;
        }
        Ok(())
    }
}

/// What moves with the keys in one stage.
pub(super) struct Moves<'a, V> {
    /// `None` for the items' indices.
    pub from: Option<Slice<'a, V>>,
    pub to: Slice<'a, V>,
    /// The order that earlier stages have left.
    pub order: Option<Slice<'a, u32>>,
    /// Where the caller wants the keys.
    pub sorted_keys: Option<UntypedSlice<'a>>,
}

#[derive(Clone, Debug)]
pub(super) struct Stage {
    source: Source,
    pub key: KeyType,
    order: Order,
    make_keys: Option<Mapper>,
    reorder: Option<Reorder>,
    sorter: Sorter,
}

impl Stage {
    pub fn new<T>(
        kernels: &KernelCache,
        by: By<T>,
        value_size: usize,
        is_first: bool,
    ) -> Result<Self> {
        let By { source, key, order, .. } = by;
        let order = order.check(key.size as usize)?;
        let mut make_keys = None;
        if let Source::Map(map, types) = &source {
            let [item, key] = &*types.clone()?;
            make_keys = Some(Mapper::of(kernels, [item, key], map)?);
        }
        let reorder = (!is_first).then(|| Reorder::new(kernels, key.size)).transpose()?;
        let sorter = Sorter::new(kernels, key, value_size)?;
        Ok(Self { source, key, order, make_keys, reorder, sorter })
    }

    /// Whether it has a use for what a call binds under `name`.
    pub fn takes(&self, name: &str) -> bool {
        matches!(&self.source, Source::Column(own, _) if own == name) || self.map_takes(name)
    }

    fn map_takes(&self, name: &str) -> bool {
        self.make_keys.as_ref().is_some_and(|mapper| mapper.takes(name))
    }

    /// The buffer that has its keys, unless a map makes them.
    pub fn column<'a, T: Pod>(&self, input: &Input<'a, 'a, T>) -> Result<Option<UntypedSlice<'a>>> {
        match &self.source {
            Source::Item => Ok(Some(input.slice.untyped())),
            Source::Map(..) => Ok(None),
            Source::Column(name, ty) => match input.column_named(name) {
                Some((given, column)) if given == *ty => Ok(Some(column)),
                _ => {
                    let reason = format!("it takes an `Input::column` of {}", self.key.name);
                    Err(Error::Binding { variable: name.clone(), reason })
                }
            },
        }
    }

    /// `K` is any type of the keys' size.
    pub fn record<'a, T: Pod, K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        input: &Input<'a, 'a, T>,
        moves: Moves<'a, V>,
    ) -> Result<()> {
        let (length, column) =
            (input.slice.length(), self.column(input)?.map(typed::<K>).transpose()?);
        let own = rec.scratch(if moves.sorted_keys.is_some() { 0 } else { length.capacity() })?;
        let sorted = moves.sorted_keys.map_or(Ok(own.as_slice()), typed::<K>)?;
        let keys = match (column, self.reorder.as_ref().zip(moves.order)) {
            (Some(column), None) => column,
            (Some(column), Some((reorder, order))) => {
                reorder.record(rec, (column, sorted), order).map(|()| sorted)?
            }
            (None, None) => self.make_keys(rec, input, sorted).map(|()| sorted)?,
            (None, Some((reorder, order))) => {
                // The sort's own spare takes this memory next.
                let made = rec.scratch(length.capacity())?;
                self.make_keys(rec, input, made.as_slice())?;
                reorder.record(rec, (made.as_slice(), sorted), order).map(|()| sorted)?
            }
        };
        let from = Pairs { keys: keys.with_length(length)?, values: moves.from };
        let to = Pairs { keys: sorted, values: Some(moves.to) };
        self.sorter.record(rec, "input", Job::new(from, to, self.order))
    }

    fn make_keys<T: Pod, K: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        input: &Input<'_, '_, T>,
        keys: Slice<'_, K>,
    ) -> Result<()> {
        let mapper = self.make_keys.as_ref().expect("a key that has no column has a map");
        mapper.record(rec, &input.bindings_among(|name| mapper.takes(name)), (input, &keys.into()))
    }
}
