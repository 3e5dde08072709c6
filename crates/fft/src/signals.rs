use bytemuck::Pod;

use crate::{Argument, Bindings, Buffer, Error, Lease, Length, Parameters, Result, Slice};

/// The input of an [`Fft`](crate::Fft), with whatever your WGSL needs in this call. A slice or a buffer converts into one that
/// needs nothing.
///
/// ```
/// # use lanework_fft::*;
/// # let gpu = Gpu::new_blocking()?;
/// let fft = Fft::new(&KernelCache::new(&gpu), Plan::forward([2]))?;
/// let (rows, count) = (gpu.upload(&[1.0f32, 2.0, 3.0, 4.0].map(Complex::from))?, gpu.upload(&[1])?);
/// // Of the two rows, as many as the GPU says.
/// let done = gpu.run(|rec| fft.record(rec, Signals::new(&rows).batch(Length::counted(&count, 2)?), &rows))?;
/// assert_eq!(gpu.read(done)?.wait()?, [3.0, -1.0].map(Complex::from));
/// # Ok::<(), Error>(())
/// ```
///
/// The items and their count are borrowed for `'a`, as a result with their length is. The rest is borrowed for `'b`, the call.
#[derive(Clone, Debug)]
#[must_use]
pub struct Signals<'a, 'b, T> {
    pub(crate) items: Slice<'a, T>,
    batch: Option<Length<'a>>,
    pub(crate) bound: Vec<(&'b str, Argument<'b>)>,
}

impl<'a, 'b, T: Pod> Signals<'a, 'b, T> {
    /// As many transforms as `items` has. A GPU length must count whole ones, as that of another transform's result does.
    pub fn new(items: impl Into<Slice<'a, T>>) -> Self {
        Self { items: items.into(), batch: None, bound: Vec::new() }
    }

    /// Only so many `transforms`, such as a [`Length::counted`]. The items have room for its capacity.
    pub fn batch(self, transforms: Length<'a>) -> Self {
        Self { batch: Some(transforms), ..self }
    }

    /// What `params()` returns in your WGSL, which declares `struct Params`. Changing it compiles nothing.
    pub fn params<P: Pod>(self, params: &'b P) -> Self {
        self.bind("params", Argument::params(params))
    }

    /// The same, checked field by field. See [`Argument::checked_params`].
    pub fn checked_params<P: Parameters>(self, params: &'b P) -> Self {
        self.bind("params", Argument::checked_params(params))
    }

    /// Binds a variable that your WGSL declares in `@group(1)`.
    pub fn bind(mut self, name: &'b str, argument: impl Into<Argument<'b>>) -> Self {
        self.bound.push((name, argument.into()));
        self
    }

    pub(crate) fn bindings(&self) -> Bindings<'b> {
        self.bound.iter().fold(Bindings::new(), |all, &(name, argument)| all.bind(name, argument))
    }

    /// How many transforms there are, of `size` items each. `hop` is how far apart they start, unless they are back to back.
    pub(crate) fn transforms(&self, size: usize, hop: Option<usize>) -> Result<Length<'a>> {
        let (length, len) = (self.items.length(), self.items.capacity());
        let too_few = |needed| Error::Length { argument: "input".into(), len, needed };
        let unsure = || {
            let reason = "its GPU length may end within a transform; pass `Signals::new(input.uncounted()).batch(transforms)`";
            Error::invalid("input", reason)
        };
        match (self.batch, hop) {
            (Some(_), _) | (_, Some(_)) if length.count().is_some() => Err(unsure()),
            (Some(batch), _) => {
                let needed = span(batch.capacity(), size, hop.unwrap_or(size));
                if needed <= len { Ok(batch) } else { Err(too_few(needed)) }
            }
            (None, Some(_)) if (1..size).contains(&len) => Err(too_few(size)),
            (None, Some(hop)) => Ok(len.checked_sub(size).map_or(0, |rest| rest / hop + 1).into()),
            (None, None) if !len.is_multiple_of(size) => Err(too_few(len.next_multiple_of(size))),
            (None, None) => length.rescaled(1, size).ok_or_else(unsure),
        }
    }
}

/// The items that so many `transforms` reach over.
pub(crate) fn span(transforms: usize, size: usize, hop: usize) -> usize {
    transforms.checked_sub(1).map_or(0, |earlier| earlier.saturating_mul(hop).saturating_add(size))
}

macro_rules! from_slices {
    ($($source:ty),+) => {$(
        impl<'a, T: Pod> From<$source> for Signals<'a, '_, T> {
            fn from(items: $source) -> Self {
                Self::new(items)
            }
        }
    )+};
}

from_slices!(Slice<'a, T>, &'a Buffer<T>, &'a Lease<T>);
