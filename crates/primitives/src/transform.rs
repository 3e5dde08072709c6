use std::marker::PhantomData;

use lanework_recipes::engine::Source;
use lanework_recipes::transform;

use crate::authoring::{ScalarType, check_room, element_type, is_in_place};
use crate::plumbing::{Deferred, Mapper, Output, check_in_place, compared_type, traffic};
use crate::{
    Columns, Element, Fragment, Input, KernelCache, Map, Number, Recorder, Result, Slice, Table,
};

/// Writes what a [`Map`] makes of each item.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let lengths = Transform::<[f32; 2], f32>::new(&KernelCache::new(&gpu), Map::wgsl("dot(item, item)"))?;
/// let (points, squares) = (gpu.upload(&[[3.0, 4.0], [0.0, 2.0]])?, gpu.zeroed(2)?);
/// gpu.run(|rec| lengths.record(rec, &points, &squares))?;
/// assert_eq!(gpu.read(&squares)?.wait()?, [25.0, 4.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **Aliasing:** `output` is in another buffer, or has elements of the same size and starts where `input` does.
/// - **Size:** any buffer, but what the map binds fits one binding.
/// - **Scratch:** none.
#[derive(Clone, Debug)]
pub struct Transform<In, Out = In> {
    apart: Mapper,
    /// Only types of one size have it.
    in_place: Option<Deferred<Mapper>>,
    types: PhantomData<fn(In) -> Out>,
}

impl<In: Element, Out: Element> Transform<In, Out> {
    /// Compiles a transform.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, map: Map<In, Out>) -> Result<Self> {
        let types = [&element_type::<In>()?, &element_type::<Out>()?];
        let apart = Mapper::of(kernels, types, &map.source)?;
        let in_place = (size_of::<In>() == size_of::<Out>() && types[0].is_stored()).then(|| {
            let variant = transform::variant(kernels.tuning(), types, &map.source, Source::InPlace);
            let result = types[1].clone();
            Deferred::new(kernels, variant, move |kernels, variant| {
                Mapper::new(kernels, variant, &result)
            })
        });
        Ok(Self { apart, in_place, types: PhantomData })
    }

    /// Maps `input` into `output`, and returns the part of that which is as long as `input`.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'b, In>>,
        output: impl Into<Slice<'a, Out>>,
    ) -> Result<Slice<'a, Out>> {
        let (input, output) = (input.into(), output.into());
        let length = input.slice.length();
        self.record_to(rec, input, output.into())?;
        output.with_length(length)
    }

    fn record_to(
        &self,
        rec: &mut Recorder<'_>,
        input: Input<'_, '_, In>,
        output: Output<'_, Out>,
    ) -> Result<()> {
        let input = self.apart.reader.accept(input)?;
        let (items, output) = (input.slice, output.first(input.slice.capacity())?);
        check_in_place(items, output.slice)?;
        let arguments = input.extras()?.maps(("input", items), ("output", output.slice));
        arguments.writes_columns(&output.columns).check(rec.gpu())?;
        let in_place = self.in_place.as_ref().filter(|_| is_in_place(items, output.slice));
        let mapper = in_place.map_or(Ok(&self.apart), Deferred::get)?;
        let bytes = traffic(items.length(), size_of::<In>() + size_of::<Out>());
        rec.batch("transform", bytes, |rec| {
            mapper.record(rec, &input.bindings(), (&input, &output))
        })
    }
}

impl<In: Element, Out: Table> Transform<In, Out> {
    /// The same into the columns of a [`table!`](crate::table!), which are in other buffers than the input.
    ///
    /// ```
    /// # use lanework_primitives::*;
    /// # let gpu = Gpu::new_blocking()?;
    /// table!(Clock { hour: u8, minute: u8 });
    /// let split = Transform::<u32, Clock>::new(&KernelCache::new(&gpu), Map::wgsl("Clock(item / 60u, item % 60u)"))?;
    /// let (times, hours, minutes) = (gpu.upload(&[75, 600])?, gpu.zeroed(2)?, gpu.zeroed(2)?);
    /// gpu.run(|rec| split.record_columns(rec, &times, &Clock::of(&hours, &minutes)?))?;
    /// assert_eq!(gpu.read(&hours)?.wait()?, [1, 10]);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record_columns<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'b, In>>,
        output: &Columns<'a, Out>,
    ) -> Result<Columns<'a, Out>> {
        let input = input.into();
        let length = input.slice.length();
        self.record_to(rec, input, output.into())?;
        output.with_length(length)
    }
}

/// Writes each item less the one before, which undoes an inclusive sum. The first item stays as it is.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let steps = AdjacentDifference::<u32>::new(&KernelCache::new(&gpu))?;
/// let (offsets, lengths) = (gpu.upload(&[0, 3, 3, 5])?, gpu.zeroed(4)?);
/// let lengths = gpu.run(|rec| steps.record(rec, &offsets, &lengths))?;
/// assert_eq!(gpu.read(lengths.slice(1..)?)?.wait()?, [3, 0, 2]);
/// # Ok::<(), Error>(())
/// ```
///
/// `output` is in another buffer than `input`. Size and scratch are as for [`Transform`].
#[derive(Clone, Debug)]
pub struct AdjacentDifference<T> {
    mapper: Mapper,
    item: PhantomData<fn(T) -> T>,
}

impl<T: Number> AdjacentDifference<T> {
    /// Compiles a subtraction. Integers wrap.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let difference = match compared_type::<T>()?.scalar() {
            Some(ScalarType::U64) => "u64_sub(item, previous)",
            Some(ScalarType::I64) => "i64_sub(item, previous)",
            _ => "item - previous",
        };
        Self::by(kernels, difference)
    }
}

impl<T: Element> AdjacentDifference<T> {
    /// Compiles a difference of your own: either an expression in `item`, `previous` and `index`, or declarations
    /// among which is `fn difference(item: T, previous: T, index: u32) -> T`. See [`Map::wgsl`] for what else they
    /// may have.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn by(kernels: &KernelCache, difference: impl Into<Fragment>) -> Result<Self> {
        let item = compared_type::<T>()?;
        let variant = transform::adjacent(kernels.tuning(), &item, &difference.into());
        Ok(Self { mapper: Mapper::new(kernels, &variant, &item)?, item: PhantomData })
    }

    /// Writes the differences of `input` to `output`, and returns the part of that which is as long as `input`.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'b, T>>,
        output: impl Into<Slice<'a, T>>,
    ) -> Result<Slice<'a, T>> {
        let input = input.into();
        let (items, length) = (input.slice, input.slice.length());
        let output = check_room("output", output.into(), length.capacity())?;
        input.extras()?.reads("input", items).writes("output", output).check(rec.gpu())?;
        rec.batch("adjacent_difference", traffic(length, 2 * size_of::<T>()), |rec| {
            self.mapper.record(rec, &input.bindings(), (&input, &output.into()))
        })?;
        output.with_length(length)
    }
}
