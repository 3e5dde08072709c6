//! Bringing a call's GPU lengths to where its accessors read them.

use bytemuck::{Pod, Zeroable};
use lanework_shaders::link::GRID_IS_RESOLVED;

use super::{Call, GpuLength};
use crate::internal::{Dispatch, RESOLVED_ENTRIES, Workgroups, apart};
use crate::{Bindings, Grid, Recorder, Result, Slice, Tiling, parameters};

/// `Params` in resolve_length.wgsl.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Resolution {
    times: u32,
    per: u32,
    skip: u32,
    extra: u32,
    capacity: u32,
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
    per_workgroup,
    most_workgroups,
    extra_workgroups,
    per_dimension
});

/// An entry of the recorder's table that a dispatch has yet to fill. The default is none.
#[derive(Default)]
pub(super) struct Unresolved<'a> {
    pub count: Option<Slice<'a, u32>>,
    entry: usize,
    params: Resolution,
}

impl<'a> Unresolved<'a> {
    fn new(rec: &Recorder<'_>, wanted: &GpuLength<'a>, entry: u32) -> Self {
        let Tiling { per_workgroup, most, extra } = wanted.tiling.unwrap_or(Tiling::of(0));
        let scaling = wanted.length.scaling();
        let params = Resolution {
            times: scaling.times,
            per: scaling.per,
            skip: u32::try_from(scaling.skip).unwrap_or(u32::MAX),
            extra: scaling.extra as u32,
            capacity: wanted.length.capacity() as u32,
            per_workgroup,
            most_workgroups: most,
            extra_workgroups: extra,
            per_dimension: rec.gpu().limits().max_compute_workgroups_per_dimension,
        };
        Self { count: wanted.length.count(), entry: entry as usize, params }
    }

    /// What resolve_length.wgsl takes.
    pub fn bindings(&'a self, rec: &'a Recorder<'_>) -> Result<Bindings<'a>> {
        let table = self.count.and(rec.resolutions().table());
        let entry = |at| table.map(|table| table.as_slice().slice(at..=at)).transpose();
        Ok((Bindings::new().bind("count", self.count).checked_params(&self.params))
            .bind("resolved", entry(self.entry)?)
            .bind("resolved_apart", entry(apart(rec.gpu(), self.entry))?))
    }
}

impl<'a> Call<'a> {
    /// Points the call at the recorder's table, and returns what that still lacks.
    pub(super) fn find_lengths(&mut self, rec: &mut Recorder<'_>) -> Result<Vec<Unresolved<'a>>> {
        let (lengths, layout) =
            (std::mem::take(&mut self.gpu_lengths), &self.pipeline().interface.call);
        let (mut unresolved, mut counted) = (Vec::new(), 0);
        rec.resolutions_for(lengths.len())?;
        for wanted in &lengths {
            let grid = wanted.tiling.map(|it| [it.per_workgroup, it.most, it.extra]);
            let known = rec.resolutions().find(wanted.length, grid);
            let entry = match known {
                Some(entry) => entry,
                None => rec.resolutions_for(0)?.add(wanted.length, grid),
            };
            if known.is_none() {
                unresolved.push(Unresolved::new(rec, wanted, entry));
            }
            for field in &wanted.fields {
                self.set_word(Some(field.at), entry);
                counted |= 1 << field.index;
            }
            if !self.pipeline().interface.binds_one_entry {
                self.resolved = Some(0..RESOLVED_ENTRIES);
            } else if !wanted.fields.is_empty() {
                let at = apart(rec.gpu(), entry as usize);
                self.resolved = Some(at..at + 1);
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
        Ok(unresolved)
    }

    /// The dispatch that fills one entry of the table.
    pub(super) fn resolve(&self, rec: &Recorder<'_>, length: &Unresolved<'_>) -> Result<Dispatch> {
        let bindings = length.bindings(rec)?;
        Call::new(&self.preparers().resolve, &bindings, Grid::workgroups([1; 3]))?.dispatch(rec)
    }
}
