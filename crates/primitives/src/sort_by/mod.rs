mod by;
mod stage;

use std::marker::PhantomData;

use bytemuck::Pod;
use lanework_recipes::sort::KeyType;

use crate::authoring::{UntypedSlice, check_room, is_in_place};
use crate::plumbing::check_element_size;
use crate::plumbing::from_slices;
use crate::sort::renamed;
use crate::{Error, Input, Iota, KernelCache, RadixKey, Recorder, Result, Slice, wgpu};
pub use by::By;
use by::Source;
use stage::{Moves, Reorder, Stage, typed, with_bits};

/// Where a [`SortBy`] writes. A slice or a buffer converts into one that wants no keys.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let sort = SortBy::new(&kernels, [By::map(Map::<i32, u32>::wgsl("u32(abs(item))"))])?;
/// let (values, sorted, sizes) = (gpu.upload(&[-3, 2])?, gpu.zeroed(2)?, gpu.zeroed::<u32>(2)?);
/// gpu.run(|rec| sort.record(rec, &values, Sorted::new(&sorted).keys(&sizes)))?;
/// assert_eq!((gpu.read(&sorted)?.wait()?, gpu.read(&sizes)?.wait()?), (vec![2, -3], vec![2, 3]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sorted<'a, T> {
    output: Slice<'a, T>,
    keys: Option<(UntypedSlice<'a>, KeyType)>,
}

impl<'a, T: Pod> Sorted<'a, T> {
    /// The items or their indices, and nothing else yet.
    pub fn new(output: impl Into<Slice<'a, T>>) -> Self {
        Self { output: output.into(), keys: None }
    }

    /// Also the first key of each, such as the Morton codes that a tree is built from.
    pub fn keys<K: RadixKey>(self, keys: impl Into<Slice<'a, K>>) -> Self {
        Self { keys: Some((keys.into().untyped(), K::key_type())), ..self }
    }
}

from_slices!(output => Sorted<'a, T>);

/// A stable radix sort of items by keys that a [`Map`](crate::Map) makes, or that lie in other columns. Each
/// key after the first breaks ties, as in ORDER BY. To sort a key type of your own, map each of its fields.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let keys = [By::item(), By::column::<f32>("price").descending()];
/// let sort = SortBy::<u8, u32>::indices(&KernelCache::new(&gpu), keys)?;
/// let (cities, prices) = (gpu.upload(&[7, 3, 7, 3])?, gpu.upload(&[1.0f32, 2.0, 5.0, 2.0])?);
/// let order = gpu.zeroed(4)?;
/// gpu.run(|rec| sort.record(rec, Input::new(&cities).column("price", &prices), &order))?;
/// assert_eq!(gpu.read(&order)?.wait()?, [1, 3, 2, 0]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **Aliasing:** sorted items may be the input. Otherwise each output is in a buffer of its own.
/// - **Size:** any buffer, but what a map binds fits one binding.
/// - **Scratch:** a copy of the widest key and of the output, under 15% more, and another copy of that key. To sort
///   items by several keys or by themselves, two indices for each too.
#[derive(Clone, Debug)]
pub struct SortBy<T, Out = T> {
    /// The least significant key first.
    stages: Vec<Stage>,
    finish: Finish,
    types: PhantomData<fn(T) -> Out>,
}

#[derive(Clone, Debug)]
enum Finish {
    Indices,
    /// They travel with the one key.
    Items,
    /// Their indices travel with each key. In place, the items are then copied back.
    GatheredItems(Reorder, Iota),
}

impl<T: Pod> SortBy<T> {
    /// Compiles a sort that writes the items. By several keys, they have 1 or 2 bytes, or a multiple of 4.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for no keys, or for items of another size. Otherwise [those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, keys: impl IntoIterator<Item = By<T>>) -> Result<Self> {
        let (keys, size) = (Vec::from_iter(keys), check_element_size(size_of::<T>())?);
        if size == 0 || (keys.len() > 1 && size > 2 && !size.is_multiple_of(4)) {
            let reason =
                format!("these keys cannot move items of {size} bytes; sort their `indices`");
            return Err(Error::invalid("element type", reason));
        }
        // One dispatch could not read the items as keys while it writes them in place.
        if matches!(&keys[..], [only] if !matches!(only.source, Source::Item)) {
            return Self::compile(kernels, keys, size_of::<T>(), Finish::Items);
        }
        let finish = Finish::GatheredItems(Reorder::new(kernels, size)?, Iota::new(kernels)?);
        Self::compile(kernels, keys, size_of::<u32>(), finish)
    }
}

impl<T: Pod> SortBy<T, u32> {
    /// Compiles a sort that writes where each item came from, for a [`Gather`](crate::Gather) of any column.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for no keys. Otherwise [those of building a primitive](crate#errors).
    pub fn indices(kernels: &KernelCache, keys: impl IntoIterator<Item = By<T>>) -> Result<Self> {
        Self::compile(kernels, Vec::from_iter(keys), size_of::<u32>(), Finish::Indices)
    }
}

impl<T: Pod, Out: Pod> SortBy<T, Out> {
    fn compile(
        kernels: &KernelCache,
        keys: Vec<By<T>>,
        value_size: usize,
        finish: Finish,
    ) -> Result<Self> {
        if keys.is_empty() {
            return Err(Error::invalid("keys", "there is none to sort by"));
        }
        let stages = keys.into_iter().rev().enumerate();
        let stages = stages.map(|(at, by)| Stage::new(kernels, by, value_size, at == 0));
        Ok(Self { stages: stages.collect::<Result<_>>()?, finish, types: PhantomData })
    }

    /// Sorts `input`, and returns the part of `output` that is as long. Each map takes what it declares of
    /// the input's parameters and buffers.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'b, T>>,
        output: impl Into<Sorted<'a, Out>>,
    ) -> Result<Slice<'a, Out>> {
        let (input, Sorted { output, keys }) = (input.into(), output.into());
        let length = input.slice.length();
        let output = check_room("output", output, length.capacity())?;
        let keys = self.check(rec, &input, output, keys)?;
        rec.batch("sort_by", None, |rec| match &self.finish {
            Finish::Indices => self.sort_indices(rec, &input, output.cast()?, keys),
            Finish::Items => {
                let (from, to) = (Some(input.slice.uncounted()), output.cast()?);
                let moves = Moves { from, to, order: None, sorted_keys: keys };
                let stage = &self.stages[0];
                with_bits!(stage.key.size, Bits => stage.record::<T, Bits, T>(rec, &input, moves))
            }
            Finish::GatheredItems(reorder, iota) => {
                let order = rec.scratch(length.capacity())?;
                self.sort_indices(rec, &input, order.as_slice(), keys)?;
                let (order, output) = (order.as_slice().with_length(length)?, output.cast()?);
                if !is_in_place(input.slice, output) {
                    return reorder.record(rec, (input.slice, output), order);
                }
                let copy = rec.scratch(length.capacity())?;
                reorder.record(rec, (input.slice, copy.as_slice()), order)?;
                iota.record(rec, order, 0)?;
                reorder.record(rec, (copy.as_slice(), output), order)
            }
        })
        .map_err(|error| renamed(error, &[("sorted_keys", "keys")]))?;
        output.with_length(length)
    }

    /// Returns as much of `keys` as is written.
    fn check<'a>(
        &self,
        rec: &Recorder<'_>,
        input: &Input<'a, 'a, T>,
        output: Slice<'a, Out>,
        keys: Option<(UntypedSlice<'a>, KeyType)>,
    ) -> Result<Option<UntypedSlice<'a>>> {
        let mut arguments = match self.finish {
            Finish::Indices => input.extras()?.reads("input", input.slice).writes("output", output),
            _ => input.extras()?.maps(("input", input.slice), ("output", output)),
        };
        input.check_taken(|name| self.stages.iter().any(|stage| stage.takes(name)))?;
        let check = |name, slice: UntypedSlice<'_>| {
            slice.check(rec.gpu(), name, wgpu::BufferUsages::STORAGE)
        };
        for stage in &self.stages {
            stage.column(input)?.map_or(Ok(()), |column| check("column", column))?;
        }
        let mut written = None;
        if let Some((keys, given)) = keys {
            let wanted = self.stages[self.stages.len() - 1].key;
            if given != wanted {
                let reason =
                    format!("they are {}, and the first key is {}", given.name, wanted.name);
                return Err(Error::invalid("keys", reason));
            }
            check("keys", keys)?;
            if keys.buffer() == output.raw() {
                let reason =
                    "one is read while the other is written, so they must be in different buffers";
                return Err(Error::Aliased {
                    first: "output".into(),
                    second: "keys".into(),
                    reason,
                });
            }
            with_bits!(wanted.size, Bits => {
                let keys = check_room("keys", typed::<Bits>(keys)?, input.slice.capacity())?;
                (arguments, written) = (arguments.writes("keys", keys), Some(keys.untyped()));
            });
        }
        arguments.check(rec.gpu())?;
        Ok(written)
    }

    fn sort_indices<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: &Input<'a, 'a, T>,
        order: Slice<'a, u32>,
        keys: Option<UntypedSlice<'a>>,
    ) -> Result<()> {
        let counted = order.with_length(input.slice.length())?;
        self.stages.iter().enumerate().try_for_each(|(at, stage)| {
            let moves = Moves {
                from: (at > 0).then_some(order),
                to: order,
                order: (at > 0).then_some(counted),
                sorted_keys: keys.filter(|_| at + 1 == self.stages.len()),
            };
            with_bits!(stage.key.size, Bits => stage.record::<T, Bits, u32>(rec, input, moves))
        })
    }
}
