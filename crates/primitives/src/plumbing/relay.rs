//! Passing one value on the GPU from step to step, such as a running total from chunk to chunk.

use std::marker::PhantomData;

use lanework_recipes::engine::Source;
use lanework_recipes::transform;

use super::{Deferred, Mapper};
use crate::authoring::{Arguments, ElementType, element_type};
use crate::{Bindings, Element, KernelCache, Lease, Recorder, Result, Slice, wgpu};

#[derive(Clone, Debug)]
pub(crate) struct Relay<T> {
    copier: Deferred<Mapper>,
    value: PhantomData<fn() -> T>,
}

/// Where a value comes from and where it goes.
#[derive(Clone, Copy)]
pub(crate) struct Ends<'a, T> {
    pub from: Option<Slice<'a, T>>,
    pub to: Option<Slice<'a, T>>,
}

impl<T: Element> Relay<T> {
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        // Whole words are copied with any padding that they have.
        let ty = element_type::<T>()?;
        let ty = ElementType::opaque(ty.size()).unwrap_or(ty);
        let variant =
            transform::variant(kernels.tuning(), [&ty; 2], &"item".into(), Source::Separate);
        let copier =
            Deferred::new(kernels, variant, move |kernels, it| Mapper::new(kernels, it, &ty));
        Ok(Self { copier, value: PhantomData })
    }

    /// Copies a value, which may lie anywhere, to another buffer.
    pub fn copy(&self, rec: &mut Recorder<'_>, from: Slice<'_, T>, to: Slice<'_, T>) -> Result<()> {
        self.copier.get()?.record(rec, &Bindings::new(), (&from.into(), &to.into()))
    }

    /// Records `steps` steps, the first reading `ends.from` and the last writing `ends.to`, which
    /// errors call `name`.
    ///
    /// An end that shares a buffer with another argument cannot be bound beside it, so it goes
    /// through scratch. That is what lets a total and an initial value be the same word.
    pub fn record(
        &self,
        rec: &mut Recorder<'_>,
        arguments: &Arguments<'_>,
        (name, ends): (&str, Ends<'_, T>),
        steps: usize,
        mut step: impl FnMut(&mut Recorder<'_>, usize, Ends<'_, T>) -> Result<()>,
    ) -> Result<()> {
        let (from, to) = (ends.from.map(Slice::uncounted), ends.to.map(Slice::uncounted));
        let mut held: Option<Lease<T>> = None;
        if let Some(from) = from {
            from.untyped().check(rec.gpu(), "initial", wgpu::BufferUsages::STORAGE)?;
            from.untyped().check_capacity("initial", 1)?;
            if arguments.writes_buffer_of(&from.untyped()) {
                self.copy(rec, from, held.insert(rec.scratch(1)?).as_slice())?;
            }
        }
        let mut is_direct = true;
        if let Some(to) = to.map(Slice::untyped) {
            arguments.check_scalar(rec.gpu(), name, &to)?;
            let is_beside_from = from.is_some_and(|from| from.raw() == to.buffer());
            is_direct = !arguments.uses_buffer_of(&to) && !is_beside_from;
        }

        for index in 0..steps {
            let next = if index + 1 == steps && is_direct { None } else { Some(rec.scratch(1)?) };
            let ends = Ends {
                from: held.as_ref().map(Lease::as_slice).or(from),
                to: next.as_ref().map(Lease::as_slice).or(to),
            };
            step(rec, index, ends)?;
            held = next;
        }
        match (&held, to) {
            (Some(held), Some(to)) => self.copy(rec, held.as_slice(), to),
            _ => Ok(()),
        }
    }
}

impl<'a, T> Ends<'a, T> {
    pub fn to(result: Slice<'a, T>) -> Self {
        Self { from: None, to: Some(result) }
    }
}

/// The running total after each chunk, for an operator whose stored values would lose some of it; see
/// engine/values.wgsl.
pub(crate) struct Tallies {
    /// Those of one tally, or `None` if the variant relays none.
    words: Option<usize>,
    lease: Option<Lease<u32>>,
}

impl Tallies {
    pub fn new(rec: &Recorder<'_>, relayed_words: Option<u32>, chunks: usize) -> Result<Self> {
        let words = relayed_words.map(|words| words as usize);
        let lease = words.filter(|_| chunks > 1).map(|words| rec.scratch(words * chunks));
        Ok(Self { words, lease: lease.transpose()? })
    }

    pub fn bind<'a>(&'a self, bindings: Bindings<'a>, chunk: usize) -> Result<Bindings<'a>> {
        let Some(words) = self.words else { return Ok(bindings) };
        let so_far = self.lease.as_ref().map(|all| all.as_slice().slice(..words * (chunk + 1)));
        Ok(bindings.bind("relayed", so_far.transpose()?))
    }
}
