//! Zeroing words just before a call.

use bytemuck::{Pod, Zeroable};

use super::lengths::Unresolved;
use super::{Call, checked_length};
use crate::internal::Dispatch;
use crate::{Argument, Error, Grid, Recorder, Result, Slice, parameters};

/// Enough to fill a device. Each thread strides through the rest.
const MOST_WORKGROUPS: u32 = 4096;

/// As in clear.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ClearParams {
    len: u32,
    threads: u32,
    resolves: u32,
}

parameters!(ClearParams { len, threads, resolves });

impl<'a> Call<'a> {
    /// The dispatch that zeroes `words`. It takes one of the `unresolved` lengths with it, if it can.
    pub(super) fn clear(
        &self,
        rec: &Recorder<'_>,
        words: Slice<'_, u32>,
        unresolved: &mut Vec<Unresolved<'a>>,
    ) -> Result<Dispatch> {
        if words.length().count().is_some() {
            return Err(Error::invalid("words", "its length is on the GPU; pass `uncounted()`"));
        }
        // One dispatch cannot read a buffer that it writes.
        let rider = unresolved
            .pop_if(|it| it.count.is_some_and(|count| count.raw() != words.raw()))
            .unwrap_or_default();
        let kernel = self.preparers().clear.as_ref().map_err(Error::clone)?;
        let (len, [size, ..]) = (checked_length("words", words.length())?, kernel.workgroup_size());
        let most = MOST_WORKGROUPS.min(rec.gpu().limits().max_compute_workgroups_per_dimension);
        let workgroups = len.div_ceil(size).clamp(1, most);
        let params =
            ClearParams { len, threads: workgroups * size, resolves: rider.count.is_some().into() };
        let bindings = (rider.bindings(rec)?.bind("words", words))
            .bind("clear_params", Argument::checked_params(&params));
        Call::new(kernel, &bindings, Grid::workgroups([workgroups, 1, 1]))?.dispatch(rec)
    }
}
