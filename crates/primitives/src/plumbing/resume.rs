//! Taking an input with segments a chunk at a time; see engine/resume.wgsl.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use lanework_recipes::Variant;
use lanework_recipes::engine::Reach;

use super::{BoundColumns, Deferred, Ends, Engine, Relay, Window};
use crate::authoring::{Arguments, Chunks};
use crate::{Argument, Bindings, KernelCache, Lease, Length, Recorder, Result, Slice, parameters};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ResumeParams {
    origin: u32,
    capacity: u32,
    window_first: u32,
    window_last: u32,
}

parameters!(ResumeParams { origin, capacity, window_first, window_last });

impl ResumeParams {
    /// For a chunk whose outputs are where its items are.
    pub fn of(range: &Range<usize>) -> Self {
        let (origin, capacity) = (range.start as u32, range.len() as u32);
        Self { origin, capacity, window_first: 0, window_last: u32::MAX }
    }
}

/// The carries before and after a chunk, which change places from one to the next.
pub(crate) struct Carries([Lease<[u32; 4]>; 2]);

impl Carries {
    pub fn new(rec: &Recorder<'_>, variant: &Variant) -> Result<Self> {
        let room = || rec.scratch(variant.shape.carry_words.div_ceil(4) as usize);
        Ok(Self([room()?, room()?]))
    }

    pub fn bind<'a>(
        &'a self,
        bindings: Bindings<'a>,
        chunk: usize,
        params: &'a ResumeParams,
    ) -> Bindings<'a> {
        (bindings.bind("earlier", &self.0[(chunk + 1) % 2]).bind("later", &self.0[chunk % 2]))
            .bind("resume_params", Argument::checked_params(params))
    }

    fn word_after(&self, chunk: usize, word: usize) -> Result<Slice<'_, u32>> {
        self.0[chunk % 2].as_slice().cast()?.slice(word..=word)
    }
}

/// `range` of `len` items, and the item after it, whose key says whether the last run ends.
pub(crate) fn with_next(range: &Range<usize>, len: usize) -> Range<usize> {
    range.start..len.min(range.end + 1)
}

/// An engine that writes something for each run of equal keys, and counts them.
#[derive(Clone, Debug)]
pub(crate) struct RunWriter {
    whole: Engine,
    in_chunks: Deferred<Engine>,
    /// Which of a carry's words counts the runs.
    count_word: usize,
    relay: Relay<u32>,
}

/// The items that one dispatch of a [`RunWriter`] reads, and the places that it may write.
pub(crate) struct Reaches {
    pub items: Range<usize>,
    places: Range<usize>,
}

impl Reaches {
    /// As many of the places as `output` has.
    pub fn within<'a, T: Pod>(&self, output: Slice<'a, T>) -> Result<Slice<'a, T>> {
        output
            .slice(self.places.start.min(output.capacity())..self.places.end.min(output.capacity()))
    }
}

impl RunWriter {
    pub fn new(
        kernels: &KernelCache,
        variant: impl Fn(Reach) -> Variant,
        count_word: usize,
    ) -> Result<Self> {
        Ok(Self {
            whole: Engine::new(kernels, &variant(Reach::Whole))?,
            in_chunks: Deferred::new(kernels, variant(Reach::Chunk), Engine::new),
            count_word,
            relay: Relay::new(kernels)?,
        })
    }

    pub fn variant(&self) -> &Variant {
        self.in_chunks.variant()
    }

    /// Takes `length` keys in `chunks`, each with what `read` readies for its items, and what `bind` gives.
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        (arguments, count): (&Arguments<'_>, Slice<'_, u32>),
        (chunks, length): (Chunks, Length<'_>),
        read: impl Fn(&mut Recorder<'_>, &Range<usize>) -> Result<BoundColumns<'a>>,
        bind: impl Fn(&Reaches) -> Result<Bindings<'a>>,
    ) -> Result<()> {
        let len = length.capacity();
        if chunks.count() == 1 {
            let (columns, count) = (read(rec, &(0..len))?, ("count", Ends::to(count)));
            let bindings = columns.bind(bind(&Reaches { items: 0..len, places: 0..len })?);
            return self.relay.record(rec, arguments, count, 1, |rec, _, count| {
                self.whole.record(rec, bindings.clone().bind("count", count.to), length)
            });
        }
        arguments.check_scalar(rec.gpu(), "count", &count.untyped())?;
        let (engine, carries) =
            (self.in_chunks.get()?, Carries::new(rec, self.in_chunks.variant())?);
        for (index, range) in chunks.ranges().enumerate() {
            let columns = read(rec, &range)?;
            for Window { places, first, last } in Window::all(chunks, range.start, len) {
                let params = ResumeParams {
                    window_first: first,
                    window_last: last,
                    ..ResumeParams::of(&range)
                };
                let reaches = Reaches { items: with_next(&range, len), places };
                let bindings = carries.bind(columns.bind(bind(&reaches)?), index, &params);
                engine.record(rec, bindings, length.within(reaches.items))?;
            }
        }
        let runs = carries.word_after(chunks.count() - 1, self.count_word)?;
        self.relay.copy(rec, runs, count.uncounted())
    }
}
