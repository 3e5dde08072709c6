use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use lanework_recipes::{USERS_MODULE, expand};

use crate::authoring::{Chunks, check_room, element_type};
use crate::plumbing::{Ends, Mapper, Output, Passes, Reader, Relay, compile, from_slices};
use crate::{
    Argument, Bindings, Columns, Element, Error, Fragment, Grid, Input, Kernel, KernelCache,
    Length, Map, Operator, Recorder, Result, Scan, ScanOptions, Slice, Table, Tiling, parameters,
};

/// Counts that would overflow stay at the greatest `u32`, so offsets never fall.
const SATURATING_SUM: &str = "fn identity() -> u32 { return 0u; }
    fn combine(a: u32, b: u32) -> u32 { return a + min(b, ~a); }";

/// As in expand.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ExpandParams {
    first: u32,
    capacity: u32,
}

parameters!(ExpandParams { first, capacity });

/// Where an [`Expand`] writes. A slice or a buffer converts into one that wants no sources.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let emit = Expand::<u32, u32>::new(&kernels, Map::wgsl("item"), "rank")?;
/// let (counts, ranks, sources, count) = (gpu.upload(&[2, 0, 1])?, gpu.zeroed(3)?, gpu.zeroed(3)?, gpu.zeroed(1)?);
/// gpu.run(|rec| emit.record(rec, &counts, Expanded::new(&ranks).sources(&sources), &count))?;
/// assert_eq!((gpu.read(&ranks)?.wait()?, gpu.read(&sources)?.wait()?), (vec![0, 1, 0], vec![0, 0, 2]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Expanded<'a, T> {
    output: Slice<'a, T>,
    sources: Option<Slice<'a, u32>>,
}

impl<'a, T: Pod> Expanded<'a, T> {
    /// The outputs, and nothing else yet.
    pub fn new(output: impl Into<Slice<'a, T>>) -> Self {
        Self { output: output.into(), sources: None }
    }

    /// Also the index of the item that each came from. It has room for as many.
    pub fn sources(self, sources: impl Into<Slice<'a, u32>>) -> Self {
        Self { sources: Some(sources.into()), ..self }
    }
}

from_slices!(output => Expanded<'a, T>);

/// Gives each item any number of outputs, in order: a splat's tiles, an emitter's particles, the matches of a
/// join, or a run's copies. Its speed does not depend on how those numbers vary.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// // Each item is a range: its first number, and how many it has.
/// let ranges = Expand::<[u32; 2], u32>::new(&KernelCache::new(&gpu), Map::wgsl("item.y"), "item.x + rank")?;
/// let (items, numbers, count) = (gpu.upload(&[[10, 3], [20, 0], [30, 1]])?, gpu.zeroed(8)?, gpu.zeroed(1)?);
/// let numbers = gpu.run(|rec| ranges.record(rec, &items, &numbers, &count))?;
/// assert_eq!(gpu.read(numbers)?.wait()?, [10, 11, 12, 30]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **Aliasing:** the outputs are in other buffers than the input. `count` may be anywhere outside them, and may be
///   the input's own GPU length.
/// - **Size:** the input fits one binding, and so does a word more for each item. The outputs are any buffer.
/// - **Scratch:** a word for each item, and that of a [`Scan`] of those.
#[derive(Clone, Debug)]
pub struct Expand<In, Out> {
    counter: Mapper,
    scan: Scan<u32>,
    find_corners: Kernel,
    expand_tiles: Passes<Kernel>,
    reader: Reader,
    tile: u32,
    relay: Relay<u32>,
    types: PhantomData<fn(In) -> Out>,
}

impl<In: Element, Out: Element> Expand<In, Out> {
    /// Compiles an expansion. `counts` says how many outputs an item has. `expand` makes one: it is either an
    /// expression in `item`, `index` and `rank`, which counts the item's outputs from 0, or declarations among which
    /// is `fn expand(item: In, index: u32, rank: u32) -> Out`.
    ///
    /// Each takes what it declares of the input's parameters and buffers. To share helpers, give one text for both.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(
        kernels: &KernelCache,
        counts: Map<In, u32>,
        expand: impl Into<Fragment>,
    ) -> Result<Self> {
        let (item, result) = (element_type::<In>()?, element_type::<Out>()?);
        let variant = expand::variant(kernels.tuning(), [&item, &result], &expand.into());
        // The one text for both may name the result's struct.
        let counter =
            Mapper::seeing(kernels, [&item, &element_type::<u32>()?], &counts.source, &result)?;
        Ok(Self {
            counter,
            scan: Scan::in_place(kernels, Operator::wgsl(SATURATING_SUM).commutative())?,
            find_corners: compile(kernels, &variant.clone().writing(&result)[0].0, "find_corners")?,
            reader: Reader::new(kernels, &variant, None)?,
            tile: variant.shape.tile(),
            expand_tiles: Passes::new(variant, &result, |pass| {
                compile(kernels, &pass, "expand_tiles")
            })?,
            relay: Relay::new(kernels)?,
            types: PhantomData,
        })
    }

    /// Writes the outputs, and how many there are to `count`. Returns them with that GPU length.
    ///
    /// An output that is too small gets as many as fit, and `count` exceeds its capacity. More than a `u32` can
    /// count are `u32::MAX`.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'i, 'i, In>>,
        output: impl Into<Expanded<'a, Out>>,
        count: impl Into<Slice<'a, u32>>,
    ) -> Result<Slice<'a, Out>> {
        let (Expanded { output, sources }, count) = (output.into(), count.into());
        self.record_to(rec, input.into(), (&output.into(), sources), count)?;
        output.uncounted().counted(count)
    }

    fn record_to(
        &self,
        rec: &mut Recorder<'_>,
        input: Input<'_, '_, In>,
        (output, sources): (&Output<'_, Out>, Option<Slice<'_, u32>>),
        count: Slice<'_, u32>,
    ) -> Result<()> {
        let input = self.reader.accept(input)?;
        let (items, capacity) = (input.slice, output.slice.capacity());
        let sources = sources.map(|it| check_room("sources", it, capacity)).transpose()?;
        let expander_takes = |name: &str| self.expand_tiles.first().takes(USERS_MODULE, name);
        input.check_taken(|name| self.counter.takes(name) || expander_takes(name))?;
        let arguments = input.extras()?.reads("input", items).check_fits_bindings(rec.gpu())?;
        let arguments = sources.into_iter().fold(arguments, |all, it| all.writes("sources", it));
        let arguments = output.among(arguments).check(rec.gpu())?;
        let slices = Vec::from_iter(output.slices().into_iter().chain(sources.map(Slice::untyped)));
        let chunks = Chunks::new(rec.gpu(), "output", capacity, &slices)?;
        let (offsets, steps) =
            (items.capacity() as u64 + 1, (items.capacity() + chunks.size()) as u64);
        let binding = rec.gpu().limits().max_storage_buffer_binding_size;
        Error::check_limit(
            "the size of the offsets of `input`",
            4 * offsets,
            binding,
            "max_storage_buffer_binding_size",
        )?;
        Error::check_limit("the number of items and outputs", steps, 1 << 31, "2^31 together")?;

        rec.batch("expand", None, |rec| {
            let offsets = rec.scratch::<u32>(offsets as usize)?;
            let counts = offsets.as_slice().with_length(items.length())?;
            let users = input.bindings_among(|name| self.counter.takes(name));
            self.counter.record(rec, &users, (&input, &counts.into()))?;
            self.scan.record(rec, counts, &offsets, ScanOptions::offsets())?;

            let read = self.reader.bind(rec, &input, &(0..items.capacity()))?;
            let bindings =
                (read.bind(input.bindings_among(expander_takes)).bind("input", items.uncounted()))
                    .bind("items", items.length())
                    .bind("offsets", &offsets);
            let count = ("count", Ends::to(count));
            self.relay.record(rec, &arguments, count, chunks.count(), |rec, index, count| {
                let range = chunks.range(index);
                let params =
                    ExpandParams { first: range.start as u32, capacity: range.len() as u32 };
                let bindings =
                    (bindings.clone().bind("output", output.slice.slice(range.clone())?))
                        .bind("sources", sources.map(|it| it.slice(range.clone())).transpose()?)
                        .bind("expand_params", Argument::checked_params(&params));
                self.record_steps(rec, (bindings, count.to), items.capacity(), (output, range))
            })
        })
    }

    /// Writes the `places` of `output`, for so many `items`.
    fn record_steps(
        &self,
        rec: &mut Recorder<'_>,
        (bindings, count): (Bindings<'_>, Option<Slice<'_, u32>>),
        items: usize,
        (output, places): (&Output<'_, Out>, Range<usize>),
    ) -> Result<()> {
        let most_steps = items + places.len();
        let tiles = most_steps.div_ceil(self.tile as usize);
        let corners = rec.scratch::<u32>(tiles + 2)?;
        let bindings = bindings.bind("new_corners", &corners).bind("corners", &corners);
        self.find_corners.record(rec, bindings.clone(), Grid::over(tiles + 1))?;
        let steps = Length::counted(corners.as_slice().slice(..1)?, most_steps)?;
        self.expand_tiles.record(
            rec,
            (output, &places),
            (bindings, Some(count.into())),
            |rec, kernel, bindings| {
                kernel.record(rec, bindings, Grid::tiled(steps, Tiling::of(self.tile).plus(1)))
            },
        )
    }
}

impl<In: Element, Out: Table> Expand<In, Out> {
    /// The same into the columns of a [`table!`](crate::table!).
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record_columns<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'i, 'i, In>>,
        output: &Columns<'a, Out>,
        count: impl Into<Slice<'a, u32>>,
    ) -> Result<Columns<'a, Out>> {
        let count = count.into();
        self.record_to(rec, input.into(), (&output.into(), None), count)?;
        output.counted(count)
    }
}
