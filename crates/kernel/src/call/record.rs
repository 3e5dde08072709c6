//! From a checked call to bind groups and dispatches.

use bytemuck::{Pod, Zeroable};
use lanework_shaders::link::{FIRST_LENGTH_WORD, GRID_IS_RESOLVED};

use super::{Call, GpuLength, RESOLVED_WORDS, Resource};
use crate::buffer_slot::Window;
use crate::internal::{Dispatch, Workgroups};
use crate::pipeline::{Compiled, Pipeline};
use crate::wgpu::naga::ResourceBinding;
use crate::wgpu::{self, BindingResource};
use crate::{Argument, Error, Grid, Lease, Recorder, Result, Tiling, binding_error, parameters};

/// `Params` in resolve_length.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Resolution {
    times: u32,
    per: u32,
    skip: u32,
    extra: u32,
    capacity: u32,
    slots: u32,
    per_workgroup: u32,
    most_workgroups: u32,
    extra_workgroups: u32,
    per_dimension: u32,
}

parameters!(Resolution {
    times,
    per,
    skip,
    extra,
    capacity,
    slots,
    per_workgroup,
    most_workgroups,
    extra_workgroups,
    per_dimension
});

impl<'a> Call<'a> {
    pub fn record(self, rec: &mut Recorder<'_>) -> Result<()> {
        if matches!(self.workgroups, Some(Workgroups::Direct(counts)) if counts.contains(&0)) {
            return Ok(());
        }
        if self.gpu_lengths.is_empty() {
            let dispatch = self.into_dispatch(rec, None)?;
            rec.dispatch(dispatch);
            return Ok(());
        }
        let resolved = rec.scratch::<u32>(RESOLVED_WORDS)?;
        let mut dispatches = (self.gpu_lengths.iter())
            .map(|length| self.resolve(rec, length, &resolved))
            .collect::<Result<Vec<_>>>()?;
        dispatches.push(self.into_dispatch(rec, Some(&resolved))?);
        dispatches.into_iter().for_each(|dispatch| rec.dispatch(dispatch));
        Ok(())
    }

    /// The dispatch that copies one GPU length into `resolved`.
    fn resolve(
        &self,
        rec: &Recorder<'_>,
        wanted: &GpuLength<'a>,
        resolved: &Lease<u32>,
    ) -> Result<Dispatch> {
        let resolver = self.kernel.lengths.as_ref().expect("the resolver takes no GPU length");
        let Tiling { per_workgroup, most, extra } = wanted.tiling.unwrap_or(Tiling::of(0));
        let scaling = wanted.length.scaling();
        let params = Resolution {
            times: scaling.times,
            per: scaling.per,
            skip: u32::try_from(scaling.skip).unwrap_or(u32::MAX),
            extra: scaling.extra as u32,
            capacity: wanted.length.capacity() as u32,
            slots: wanted.words,
            per_workgroup,
            most_workgroups: most,
            extra_workgroups: extra,
            per_dimension: rec.gpu().limits().max_compute_workgroups_per_dimension,
        };
        let bindings = (wanted.length.count(), resolved, Argument::checked_params(&params)).into();
        Call::new(&resolver.kernel, &bindings, Grid::workgroups([1; 3]))?.into_dispatch(rec, None)
    }

    fn into_dispatch(
        mut self,
        rec: &Recorder<'_>,
        resolved: Option<&Lease<u32>>,
    ) -> Result<Dispatch> {
        let Pipeline { gpu, interface, recipe, compiled, .. } = self.pipeline();
        let uses_immediates = recipe.module.target.immediates;
        let counted =
            self.gpu_lengths.iter().fold(0, |all, length| all | length.words) >> FIRST_LENGTH_WORD;
        let counted = counted | if self.workgroups.is_none() { GRID_IS_RESOLVED } else { 0 };
        self.set_word(interface.call.as_ref().map(|layout| layout.counted_at), counted);

        let call_binding =
            interface.call.as_ref().filter(|_| !uses_immediates).map(|layout| layout.binding);
        let uniform = call_binding.map(|_| rec.constant(&self.data)).transpose()?;
        let no_lengths =
            self.kernel.lengths.as_ref().map(|resolver| resolver.no_lengths.as_slice());
        let lengths = resolved.map(Lease::as_slice).or(no_lengths).map(|words| words.untyped());
        let ours = [
            call_binding.zip(uniform.as_ref().map(|bytes| bytes.as_slice().untyped())),
            interface.lengths.zip(lengths),
        ];
        let limit = gpu.limits().max_uniform_buffer_binding_size;
        for (_, uniform) in ours.iter().flatten() {
            let bytes = uniform.byte_range();
            let (what, name) = (
                "the size of the call's parameters and lengths",
                "max_uniform_buffer_binding_size",
            );
            Error::check_limit(what, bytes.end - bytes.start, limit, name)?;
        }
        let ours = ours.map(|bound| bound.map(|(at, slice)| (at, Window::of(slice).resource())));

        let indirect = || {
            Workgroups::Indirect(lengths.expect("a GPU length was resolved").buffer().clone(), 0)
        };
        let workgroups = self.workgroups.take().unwrap_or_else(indirect);
        let dispatch = match self.unfilterable.is_empty() {
            true => self.bound(compiled, &ours, workgroups)?,
            // A sampler does not show whether it filters, and some adapters filter more than is promised.
            false => (self.pipeline().unfiltered(&self.unfilterable))
                .and_then(|unfiltered| self.bound(&unfiltered, &ours, workgroups.clone()))
                .or_else(|_| self.bound(compiled, &ours, workgroups))?,
        };
        Ok(if uses_immediates { dispatch.immediates(self.data) } else { dispatch })
    }

    /// A dispatch of `compiled`, with the caller's resources and `ours`.
    fn bound(
        &self,
        compiled: &Compiled,
        ours: &[Option<(ResourceBinding, BindingResource<'_>)>],
        workgroups: Workgroups,
    ) -> Result<Dispatch> {
        let gpu = &self.pipeline().gpu;
        let mut dispatch = Dispatch::new(self.kernel.label.clone(), &compiled.raw, workgroups);
        for (group, layout) in &compiled.layouts {
            let theirs = self.resources.iter().map(|bound| (bound.at, bound.resource.clone()));
            let entries: Vec<_> = (theirs.chain(ours.iter().flatten().cloned()))
                .filter(|(at, _)| at.group == *group)
                .map(|(at, resource)| wgpu::BindGroupEntry { binding: at.binding, resource })
                .collect();
            let create = || {
                gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout,
                    entries: &entries,
                })
            };
            // Buffers are fully checked by now. Views and samplers hide most of what they are.
            let bind_group = match entries
                .iter()
                .all(|entry| matches!(entry.resource, BindingResource::Buffer(_)))
            {
                true => create(),
                false => gpu.catch(create).map_err(|error| self.blame(*group, &error))?,
            };
            dispatch = dispatch.bind_group(*group, bind_group);
        }
        Ok(dispatch)
    }

    /// Names the variable that wgpu's `error` gives by number, or else the group's candidates.
    fn blame(&self, group: u32, error: &Error) -> Error {
        let message = error.to_string();
        let suspects = (self.resources.iter()).filter(|bound| {
            bound.at.group == group && !matches!(bound.resource, BindingResource::Buffer(_))
        });
        let is_named =
            |bound: &&Resource<'_>| message.contains(&format!("inding {} ", bound.at.binding));
        let names: Vec<_> = match suspects.clone().find(is_named) {
            Some(culprit) => vec![culprit.name],
            None => suspects.map(|bound| bound.name).collect(),
        };
        binding_error(&names.join("` or `"), message)
    }
}
