//! One call of a kernel: everything is checked first, and only then recorded.

mod aliasing;
mod bind;
mod clear;
mod launch;
mod lengths;
mod record;

use std::ops::Range;

use crate::interface::LengthField;
use crate::internal::Workgroups;
use crate::kernel::Preparers;
use crate::pipeline::Pipeline;
use crate::wgpu::BindingResource;
use crate::wgpu::naga::ResourceBinding;
use crate::{Bindings, Error, Grid, Kernel, Length, Result, Tiling};
pub(crate) use bind::is_served;

pub(crate) struct Call<'a> {
    kernel: &'a Kernel,
    resources: Vec<Resource<'a>>,
    /// The sampled textures whose formats cannot be filtered.
    unfilterable: Vec<ResourceBinding>,
    /// What the accessors read.
    data: Vec<u8>,
    gpu_lengths: Vec<GpuLength<'a>>,
    /// The part of the recorder's table that the accessors read, if they have any GPU length.
    resolved: Option<Range<usize>>,
    /// `None` if a GPU length sizes the grid.
    workgroups: Option<Workgroups>,
}

struct Resource<'a> {
    name: &'a str,
    at: ResourceBinding,
    resource: BindingResource<'a>,
    is_written: bool,
}

struct GpuLength<'a> {
    length: Length<'a>,
    /// The accessors that give it.
    fields: Vec<LengthField>,
    tiling: Option<Tiling>,
}

impl<'a> Call<'a> {
    pub fn new(kernel: &'a Kernel, bindings: &Bindings<'a>, grid: Grid<'a>) -> Result<Self> {
        let interface = &kernel.pipeline.interface;
        let mut call = Self {
            kernel,
            resources: Vec::with_capacity(interface.slots.len() + 2),
            unfilterable: Vec::new(),
            data: vec![0; interface.call.as_ref().map_or(0, |layout| layout.size)],
            gpu_lengths: Vec::new(),
            resolved: None,
            workgroups: None,
        };
        call.bind_all(bindings, grid)?;
        call.check_aliasing()?;
        call.launch(grid)?;
        Ok(call)
    }

    fn pipeline(&self) -> &'a Pipeline {
        &self.kernel.pipeline
    }

    fn preparers(&self) -> &'a Preparers {
        self.kernel.preparers.as_ref().expect("a preparer needs no preparation")
    }

    fn set_word(&mut self, at: Option<usize>, word: u32) {
        if let Some(at) = at {
            self.data[at..at + 4].copy_from_slice(&word.to_ne_bytes());
        }
    }

    fn set_length(
        &mut self,
        name: &str,
        field: Option<LengthField>,
        length: Length<'a>,
    ) -> Result<()> {
        let Some(field) = field else { return Ok(()) };
        self.set_word(Some(field.at), checked_length(name, length)?);
        if length.count().is_some() {
            self.gpu_length(length).fields.push(field);
        }
        Ok(())
    }

    fn gpu_length(&mut self, length: Length<'a>) -> &mut GpuLength<'a> {
        let known = self.gpu_lengths.iter().position(|known| known.length == length);
        let index = known.unwrap_or(self.gpu_lengths.len());
        if known.is_none() {
            self.gpu_lengths.push(GpuLength { length, fields: Vec::new(), tiling: None });
        }
        &mut self.gpu_lengths[index]
    }
}

fn checked_length(name: &str, length: Length<'_>) -> Result<u32> {
    let capacity = length.capacity() as u64;
    Error::check_limit(format_args!("the length of `{name}`"), capacity, u32::MAX.into(), "a u32")?;
    Ok(capacity as u32)
}
