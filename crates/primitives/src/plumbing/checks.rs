//! Checks that do not depend on which dispatches a call turns out to need.

use bytemuck::Pod;

use super::chunks::check_fits_binding;
use crate::internal::UntypedSlice;
use crate::{Error, Gpu, Input, Length, Result, Slice, wgpu};

/// The slices of one call, under the names that its signature gives them.
#[derive(Default)]
pub(crate) struct Arguments<'a> {
    read: Vec<(&'a str, UntypedSlice<'a>)>,
    written: Vec<(&'a str, UntypedSlice<'a>)>,
    /// What the user's WGSL reads. Only the kernel knows which usage each needs.
    extras: Vec<(&'a str, UntypedSlice<'a>)>,
    /// The words that hold GPU lengths.
    counts: Vec<UntypedSlice<'a>>,
    /// What was wrong with a column.
    refusal: Option<Error>,
}

impl<'a> Arguments<'a> {
    pub fn reads<T: Pod>(mut self, name: &'a str, slice: Slice<'a, T>) -> Self {
        self.read.push((name, slice.untyped()));
        self.follows(slice.length())
    }

    pub fn writes<T: Pod>(mut self, name: &'a str, slice: Slice<'a, T>) -> Self {
        self.written.push((name, slice.untyped()));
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

    /// The buffers that the user's WGSL reads.
    pub fn extras<T: Pod>(mut self, input: &Input<'a, 'a, T>) -> Self {
        self.refusal = input.refusal.clone();
        for (name, slice) in input.extras().slices() {
            self.extras.push((name, slice));
            self = self.follows(slice.length());
        }
        input.flags.into_iter().fold(self, |all, flags| all.reads("flags", flags))
    }

    fn follows(mut self, length: Length<'a>) -> Self {
        self.counts.extend(length.count().map(Slice::untyped));
        self
    }

    fn all_read(&self) -> impl Iterator<Item = &(&'a str, UntypedSlice<'a>)> {
        self.read.iter().chain(&self.extras)
    }

    pub fn check(self, gpu: &Gpu) -> Result<Self> {
        self.refusal.clone().map_or(Ok(()), Err)?;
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
                    they must be in different buffers or, for a scan or a sort, be the same elements";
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

    /// For a primitive that does not cut its slices into chunks.
    pub fn check_fits_bindings(self, gpu: &Gpu) -> Result<Self> {
        self.read
            .iter()
            .chain(&self.written)
            .try_for_each(|(name, slice)| check_fits_binding(gpu, name, slice))?;
        Ok(self)
    }

    /// Checks a result of one element. It may lie anywhere but within an output.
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

    pub fn uses_buffer_of(&self, slice: &UntypedSlice<'_>) -> bool {
        self.writes_buffer_of(slice)
            || self.all_read().any(|(_, input)| share_a_buffer(input, slice))
    }

    pub fn writes_buffer_of(&self, slice: &UntypedSlice<'_>) -> bool {
        self.written.iter().any(|(_, output)| share_a_buffer(output, slice))
    }
}

fn share_a_buffer(a: &UntypedSlice<'_>, b: &UntypedSlice<'_>) -> bool {
    a.buffer() == b.buffer() && !a.byte_range().is_empty() && !b.byte_range().is_empty()
}

/// Whether element i of `output` is the very memory of element i of `input`.
pub(crate) fn is_in_place<In: Pod, Out: Pod>(input: Slice<'_, In>, output: Slice<'_, Out>) -> bool {
    let (input, output) = (input.untyped(), output.untyped());
    input.buffer() == output.buffer()
        && input.byte_range().start == output.byte_range().start
        && input.element_size() == output.element_size()
}

/// The first `needed` elements of an output, which must have that many.
pub(crate) fn check_room<'a, T: Pod>(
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
pub(crate) fn check_companion<'a, T: Pod>(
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

/// `error`, with each of the shader's variables called by the name of the argument that it stands for.
pub(crate) fn renamed(mut error: Error, names: [(&str, &str); 2]) -> Error {
    let rename = |name: &mut String| {
        if let Some((_, argument)) = names.iter().find(|(variable, _)| variable == name) {
            *name = (*argument).to_owned();
        }
    };
    match &mut error {
        Error::Aliased { first, second, .. } => [first, second].into_iter().for_each(rename),
        Error::Misaligned { argument, .. } | Error::Binding { variable: argument, .. } => {
            rename(argument);
        }
        _ => {}
    }
    error
}
