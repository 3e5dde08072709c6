use bytemuck::Pod;

use crate::authoring::is_in_place;
use crate::plumbing::{Mover, movable};
use crate::{Bindings, Lease, Length, Recorder, Result, Slice};

/// The keys or the values of one call. Indices have no input.
#[derive(Clone, Copy)]
pub(super) struct Column<'a, T> {
    pub input: Option<Slice<'a, T>>,
    pub output: Slice<'a, T>,
}

impl<'a, T: Pod> Column<'a, T> {
    pub fn is_in_place(&self) -> bool {
        self.input.is_some_and(|input| is_in_place(input, self.output))
    }

    /// The spare copy that passes alternate with. They are arranged to end in the output, so an odd
    /// number in place begins by moving the data there.
    pub fn spare(
        &self,
        rec: &mut Recorder<'_>,
        copier: &Mover,
        length: Length<'_>,
        passes: u32,
    ) -> Result<Lease<T>> {
        let spare =
            rec.scratch(if passes > 1 || self.is_in_place() { length.capacity() } else { 0 })?;
        if self.is_in_place() && passes % 2 == 1 {
            copier.copy(rec, self.output.with_length(length)?, spare.as_slice())?;
        }
        Ok(spare)
    }

    pub fn for_pass(&self, spare: &'a Lease<T>, pass: u32, passes: u32) -> Self {
        let (output, other) = match (passes - pass) % 2 {
            1 => (self.output, spare.as_slice()),
            _ => (spare.as_slice(), self.output),
        };
        Self {
            input: if pass == 0 && !self.is_in_place() { self.input } else { Some(other) },
            output,
        }
    }

    /// The input is left empty where the work is in place.
    pub fn bind(
        &self,
        bindings: Bindings<'a>,
        [input_name, output_name]: [&'static str; 2],
    ) -> Result<Bindings<'a>> {
        let input = self
            .input
            .filter(|_| !self.is_in_place())
            .map(|input| movable(input_name, input))
            .transpose()?;
        Ok(bindings.bind(input_name, input).bind(output_name, movable(output_name, self.output)?))
    }
}
