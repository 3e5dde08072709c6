//! Bringing a call's GPU lengths to where its accessors read them.

use bytemuck::{Pod, Zeroable};
use lanework_shaders::link::GRID_IS_RESOLVED;

use super::{Call, GpuLength};
use crate::internal::{Dispatch, Workgroups};
use crate::{Argument, Grid, Recorder, Result, Tiling, parameters};

/// `Params` in resolve_length.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Resolution {
    times: u32,
    per: u32,
    skip: u32,
    extra: u32,
    capacity: u32,
    entry: u32,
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
    entry,
    per_workgroup,
    most_workgroups,
    extra_workgroups,
    per_dimension
});

impl<'a> Call<'a> {
    /// Points the call at the recorder's table, and returns the dispatches for what that still lacks.
    pub(super) fn resolve_lengths(&mut self, rec: &mut Recorder<'_>) -> Result<Vec<Dispatch>> {
        let (lengths, layout) =
            (std::mem::take(&mut self.gpu_lengths), &self.pipeline().interface.call);
        let (mut dispatches, mut counted) = (Vec::new(), 0);
        rec.resolutions_for(lengths.len())?;
        for wanted in &lengths {
            let grid = wanted.tiling.map(|it| [it.per_workgroup, it.most, it.extra]);
            let known = rec.resolutions().find(wanted.length, grid);
            let entry = match known {
                Some(entry) => entry,
                None => rec.resolutions_for(0)?.add(wanted.length, grid),
            };
            if known.is_none() {
                dispatches.push(self.resolve(rec, wanted, entry)?);
            }
            for field in &wanted.fields {
                self.set_word(Some(field.at), entry);
                counted |= 1 << field.index;
            }
            if let Some(table) = grid.and(rec.resolutions().table()) {
                let offset = u64::from(entry) * size_of::<[u32; 4]>() as u64;
                self.workgroups =
                    Some(Workgroups::Indirect(table.as_slice().raw().clone(), offset));
                self.set_word(layout.as_ref().and_then(|layout| layout.grid_entry_at), entry);
                counted |= GRID_IS_RESOLVED;
            }
        }
        self.set_word(layout.as_ref().map(|layout| layout.counted_at), counted);
        Ok(dispatches)
    }

    /// The dispatch that fills one `entry` of the table.
    fn resolve(&self, rec: &Recorder<'_>, wanted: &GpuLength<'a>, entry: u32) -> Result<Dispatch> {
        let resolver = self.kernel.lengths.as_ref().expect("the resolver takes no GPU length");
        let Tiling { per_workgroup, most, extra } = wanted.tiling.unwrap_or(Tiling::of(0));
        let scaling = wanted.length.scaling();
        let params = Resolution {
            times: scaling.times,
            per: scaling.per,
            skip: u32::try_from(scaling.skip).unwrap_or(u32::MAX),
            extra: scaling.extra as u32,
            capacity: wanted.length.capacity() as u32,
            entry,
            per_workgroup,
            most_workgroups: most,
            extra_workgroups: extra,
            per_dimension: rec.gpu().limits().max_compute_workgroups_per_dimension,
        };
        let bindings =
            (wanted.length.count(), rec.resolutions().table(), Argument::checked_params(&params))
                .into();
        Call::new(&resolver.kernel, &bindings, Grid::workgroups([1; 3]))?.dispatch(rec, false)
    }
}
