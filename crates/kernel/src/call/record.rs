//! From a checked call to bind groups and dispatches.

use super::{Call, Resource};
use crate::buffer_slot::Window;
use crate::internal::{Dispatch, Workgroups};
use crate::pipeline::{Compiled, Pipeline};
use crate::wgpu::naga::ResourceBinding;
use crate::wgpu::{self, BindingResource};
use crate::{Error, Recorder, Result, Slice, binding_error};

impl Call<'_> {
    /// Records the call, after zeroing any `cleared` words.
    pub fn record(mut self, rec: &mut Recorder<'_>, cleared: Option<Slice<'_, u32>>) -> Result<()> {
        if let Some(words) = cleared {
            rec.resolutions_for(0)?.forget_written(words.raw(), words.byte_range());
        }
        if matches!(self.workgroups, Some(Workgroups::Direct(counts)) if counts.contains(&0)) {
            let clear = cleared.map(|words| self.clear(rec, words, &mut Vec::new())).transpose()?;
            clear.into_iter().for_each(|clear| rec.dispatch(clear));
            return Ok(());
        }
        if self.gpu_lengths.is_empty() && cleared.is_none() {
            let dispatch = self.dispatch(rec)?;
            rec.dispatch(dispatch);
        } else if let Err(error) = self.record_prepared(rec, cleared) {
            rec.resolutions_for(0)?.forget_all();
            return Err(error);
        }
        let resolutions = rec.resolutions_for(0)?;
        for written in self.resources.iter().filter(|bound| bound.is_written) {
            if let BindingResource::Buffer(bound) = &written.resource {
                let end = bound.size.map_or(u64::MAX, |size| bound.offset + size.get());
                resolutions.forget_written(bound.buffer, bound.offset..end);
            }
        }
        Ok(())
    }

    /// Records the call after the dispatches that prepare for it: all of them, or none.
    fn record_prepared(
        &mut self,
        rec: &mut Recorder<'_>,
        cleared: Option<Slice<'_, u32>>,
    ) -> Result<()> {
        let mut unresolved = self.find_lengths(rec)?;
        let clear = cleared.map(|words| self.clear(rec, words, &mut unresolved)).transpose()?;
        let resolves: Vec<_> =
            unresolved.iter().map(|length| self.resolve(rec, length)).collect::<Result<_>>()?;
        let own = self.dispatch(rec)?;
        if let Some(clear) = clear {
            rec.dispatch(clear);
            rec.time_with_next();
        }
        resolves.into_iter().chain([own]).for_each(|dispatch| rec.dispatch(dispatch));
        Ok(())
    }

    pub(super) fn dispatch(&mut self, rec: &Recorder<'_>) -> Result<Dispatch> {
        let Pipeline { gpu, interface, recipe, compiled, .. } = self.pipeline();
        let uses_immediates = recipe.module.target.immediates;
        let call_binding =
            interface.call.as_ref().filter(|_| !uses_immediates).map(|layout| layout.binding);
        let uniform = call_binding.map(|_| rec.constant(&self.data)).transpose()?;
        let no_lengths =
            self.kernel.preparers.as_ref().map(|preparers| preparers.no_lengths.as_slice());
        let resolved = rec.resolutions().table().zip(self.resolved.take());
        let resolved = resolved.map(|(table, part)| table.as_slice().slice(part)).transpose()?;
        let lengths = resolved.or(no_lengths).map(|words| words.untyped());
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

        let workgroups = self.workgroups.take().expect("any GPU length has been resolved");
        let dispatch = match self.unfilterable.is_empty() {
            true => self.bound(compiled, &ours, workgroups)?,
            // A sampler does not show whether it filters, and some adapters filter more than is promised.
            false => (self.pipeline().unfiltered(&self.unfilterable))
                .and_then(|unfiltered| self.bound(&unfiltered, &ours, workgroups.clone()))
                .or_else(|_| self.bound(compiled, &ours, workgroups))?,
        };
        Ok(if uses_immediates {
            dispatch.immediates(std::mem::take(&mut self.data))
        } else {
            dispatch
        })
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
            let mut entries = Vec::with_capacity(self.resources.len() + ours.len());
            entries.extend(
                (theirs.chain(ours.iter().flatten().cloned()))
                    .filter(|(at, _)| at.group == *group)
                    .map(|(at, resource)| wgpu::BindGroupEntry { binding: at.binding, resource }),
            );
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
