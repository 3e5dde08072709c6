//! Checks that do not depend on which dispatches a call turns out to need.

use bytemuck::Pod;

use super::chunks::check_fits_binding;
use super::{Column, UntypedSlice};
use crate::{Bindings, Error, Gpu, Length, Result, Slice, wgpu};

/// The slices of one call, under the names that its signature gives them.
///
/// A kernel checks its own bindings, but in the names of its WGSL, and only for the dispatches that
/// one size of input takes. This refuses the same calls at every size, in the caller's words.
///
/// ```
/// # use lanework_kernel::{authoring::*, *};
/// # let gpu = Gpu::new_blocking()?;
/// let values = gpu.zeroed::<u32>(8)?;
/// let in_one_buffer = Arguments::new().reads("input", values.slice(..4)?).writes("output", values.slice(4..)?);
/// assert!(matches!(in_one_buffer.check(&gpu), Err(Error::Aliased { .. })));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Arguments<'a> {
    read: Vec<(&'a str, UntypedSlice<'a>)>,
    written: Vec<(&'a str, UntypedSlice<'a>)>,
    /// What the user's WGSL reads. Only the kernel knows which usage each needs.
    extras: Vec<(&'a str, UntypedSlice<'a>)>,
    /// The words that hold GPU lengths.
    counts: Vec<UntypedSlice<'a>>,
}

impl<'a> Arguments<'a> {
    /// No slices yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// An input.
    pub fn reads<T: Pod>(mut self, name: &'a str, slice: Slice<'a, T>) -> Self {
        self.read.push((name, slice.untyped()));
        self.follows(slice.length())
    }

    /// An output. Any GPU length that it has is ignored.
    pub fn writes<T: Pod>(mut self, name: &'a str, slice: Slice<'a, T>) -> Self {
        self.written.push((name, slice.untyped()));
        self
    }

    /// Inputs that are columns.
    pub fn reads_columns(mut self, columns: &[Column<'a>]) -> Self {
        self.read.extend(columns.iter().map(|column| (column.name(), column.untyped())));
        self
    }

    /// Outputs that are columns.
    pub fn writes_columns(mut self, columns: &[Column<'a>]) -> Self {
        self.written.extend(columns.iter().map(|column| (column.name(), column.untyped())));
        self
    }

    /// An input and its output, which may be the same elements.
    pub fn maps<In: Pod, Out: Pod>(
        self,
        (input_name, input): (&'a str, Slice<'a, In>),
        (output_name, output): (&'a str, Slice<'a, Out>),
    ) -> Self {
        let with_output = self.writes(output_name, output);
        match is_in_place(input, output) {
            true => with_output.follows(input.length()),
            false => with_output.reads(input_name, input),
        }
    }

    /// The buffers that the caller has bound for WGSL of their own to read.
    pub fn binds(mut self, bindings: &Bindings<'a>) -> Self {
        for (name, slice) in bindings.slices() {
            self.extras.push((name, slice));
            self = self.follows(slice.length());
        }
        self
    }

    /// A length that is no slice's. If it is on the GPU, no output may overwrite it.
    pub fn follows(mut self, length: Length<'a>) -> Self {
        self.counts.extend(length.count().map(Slice::untyped));
        self
    }

    fn all_read(&self) -> impl Iterator<Item = &(&'a str, UntypedSlice<'a>)> {
        self.read.iter().chain(&self.extras)
    }

    /// Checks that every slice is `gpu`'s, can be bound, and has under 2^32 elements. No output may share
    /// a buffer with an input, or overlap another output or a GPU length.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignGpu`], [`Error::MissingUsage`], [`Error::Limit`] or [`Error::Aliased`], with the name of the slice.
    pub fn check(self, gpu: &Gpu) -> Result<Self> {
        let counts = self.counts.iter().map(|count| ("count", *count));
        for (name, slice) in self.read.iter().chain(&self.written).copied().chain(counts) {
            slice.check(gpu, name, wgpu::BufferUsages::STORAGE)?;
            let len = slice.length().capacity() as u64;
            Error::check_limit(
                format_args!("the length of `{name}`"),
                len,
                u32::MAX.into(),
                "indices are u32",
            )?;
        }
        for (index, (output_name, output)) in self.written.iter().enumerate() {
            let aliased = |name: &str, reason| {
                Err(Error::Aliased { first: name.into(), second: (*output_name).into(), reason })
            };
            if let Some((name, _)) =
                self.all_read().find(|(_, input)| share_a_buffer(input, output))
            {
                let reason = "a dispatch cannot read and write one buffer through two bindings, so \
                    they must be in different buffers or, where work in place is allowed, be the same elements";
                return aliased(name, reason);
            }
            if let Some((name, _)) =
                self.written[..index].iter().find(|(_, other)| other.overlaps(output))
            {
                return aliased(name, "two outputs overlap");
            }
            if self.counts.iter().any(|count| count.overlaps(output)) {
                return aliased(
                    "count",
                    "the output would overwrite a length that is still in use",
                );
            }
        }
        Ok(self)
    }

    /// Checks that each slice fits one binding, for a primitive that takes no [`Chunks`](super::Chunks).
    ///
    /// # Errors
    ///
    /// [`Error::Limit`], with the name of the slice.
    pub fn check_fits_bindings(self, gpu: &Gpu) -> Result<Self> {
        self.read
            .iter()
            .chain(&self.written)
            .try_for_each(|(name, slice)| check_fits_binding(gpu, name, slice))?;
        Ok(self)
    }

    /// Checks a result of one element. It may lie anywhere but within an output.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] unless it is one element, [`Error::Aliased`] within an output, and [`Error::ForeignGpu`] or
    /// [`Error::MissingUsage`].
    pub fn check_scalar(&self, gpu: &Gpu, name: &str, scalar: &UntypedSlice<'_>) -> Result<()> {
        scalar.check(gpu, name, wgpu::BufferUsages::STORAGE)?;
        scalar.check_capacity(name, 1)?;
        match self.written.iter().find(|(_, output)| output.overlaps(scalar)) {
            Some((output, _)) => Err(Error::Aliased {
                first: name.into(),
                second: (*output).into(),
                reason: "two outputs overlap",
            }),
            None => Ok(()),
        }
    }

    /// Whether `slice` is in the buffer of any of them, so that it could not be written beside them.
    pub fn uses_buffer_of(&self, slice: &UntypedSlice<'_>) -> bool {
        self.writes_buffer_of(slice)
            || self.all_read().any(|(_, input)| share_a_buffer(input, slice))
    }

    /// Whether it is in the buffer of an output, so that it could not be read beside that.
    pub fn writes_buffer_of(&self, slice: &UntypedSlice<'_>) -> bool {
        self.written.iter().any(|(_, output)| share_a_buffer(output, slice))
    }
}

fn share_a_buffer(a: &UntypedSlice<'_>, b: &UntypedSlice<'_>) -> bool {
    a.buffer() == b.buffer() && !a.byte_range().is_empty() && !b.byte_range().is_empty()
}

/// Whether element i of `output` is the very memory of element i of `input`.
pub fn is_in_place<In: Pod, Out: Pod>(input: Slice<'_, In>, output: Slice<'_, Out>) -> bool {
    let (input, output) = (input.untyped(), output.untyped());
    input.buffer() == output.buffer()
        && input.byte_range().start == output.byte_range().start
        && input.element_size() == output.element_size()
        && input.element_size() != 0
}

/// The first `needed` elements of an output, which must have that many.
///
/// # Errors
///
/// [`Error::Length`], about `name`.
pub fn check_room<'a, T: Pod>(
    name: &str,
    output: Slice<'a, T>,
    needed: usize,
) -> Result<Slice<'a, T>> {
    let len = output.capacity();
    output.uncounted().slice(..needed).map_err(|_| Error::Length {
        argument: name.into(),
        len,
        needed,
    })
}

/// A second input that goes element for element with one of `length`, without its own GPU length.
///
/// # Errors
///
/// [`Error::Length`] if the capacities differ, and [`Error::Invalid`] if it has a GPU length that is not `length`.
pub fn check_companion<'a, T: Pod>(
    name: &str,
    slice: Slice<'a, T>,
    length: Length<'_>,
) -> Result<Slice<'a, T>> {
    slice.untyped().check_capacity(name, length.capacity())?;
    if slice.length().count().is_some() && slice.length() != length {
        return Err(Error::invalid(
            name,
            "its GPU length is not that of the slice that it goes with",
        ));
    }
    Ok(slice.uncounted())
}
