//! How a profiler plugs into a [`Recorder`](crate::Recorder).

use crate::{Gpu, wgpu};

/// What can time the passes of a [`Recorder`](crate::Recorder): the `Profiler` of
/// `lanework-profiler`. It is not for implementing elsewhere.
pub trait Observer {
    /// Starts watching one recorder of `gpu`, or returns `None` to leave it unwatched.
    #[doc(hidden)]
    fn observe(&self, gpu: &Gpu) -> Option<Box<dyn Observation>>;
}

/// An [`Observer`]'s view of one recorder.
pub trait Observation: wgpu::WasmNotSendSync {
    /// The passes up to the matching [`leave`](Self::leave) are one job, which moves `bytes` if
    /// that is known.
    fn enter(&mut self, label: &str, bytes: Option<u64>);

    /// Ends the innermost job.
    fn leave(&mut self);

    /// Notes the jobs and scopes that are open now, for a pass that may be recorded after they close.
    fn context(&mut self) -> usize;

    /// A pass or a dispatch is about to be recorded. Returns where its timestamps go. Debug groups
    /// opened on `groups` stay open until [`close_groups`](Self::close_groups).
    ///
    /// If it `follows` the last one with nothing between, it may start at that one's end query.
    fn pass(
        &mut self,
        groups: &mut dyn DebugGroups,
        context: usize,
        label: &str,
        follows: bool,
    ) -> Timestamps;

    /// Recording is about to leave `groups`.
    fn close_groups(&mut self, groups: &mut dyn DebugGroups);

    /// The recorder is done with `encoder`.
    fn finish(self: Box<Self>, encoder: &mut wgpu::CommandEncoder);
}

/// An encoder or a pass, as a place for the labels that graphics debuggers show.
pub trait DebugGroups {
    /// Opens a group.
    fn push(&mut self, label: &str);

    /// Closes the innermost one.
    fn pop(&mut self);
}

macro_rules! debug_groups {
    ($($place:ty),+) => {$(
        impl DebugGroups for $place {
            fn push(&mut self, label: &str) {
                self.push_debug_group(label);
            }

            fn pop(&mut self) {
                self.pop_debug_group();
            }
        }
    )+};
}

debug_groups!(wgpu::CommandEncoder, wgpu::ComputePass<'_>);

/// Where one pass writes its start and end times. The default writes none.
#[derive(Clone, Debug, Default)]
pub struct Timestamps(Option<(wgpu::QuerySet, u32)>);

impl Timestamps {
    /// Queries `first` and `first + 1` of `queries`.
    #[doc(hidden)]
    pub fn new(queries: wgpu::QuerySet, first: u32) -> Self {
        Self(Some((queries, first)))
    }

    /// Writes the pair around `record`, within a pass that goes on. `last` is the pair before.
    pub(crate) fn around(
        &self,
        last: &Self,
        pass: &mut wgpu::ComputePass<'_>,
        record: impl FnOnce(&mut wgpu::ComputePass<'_>),
    ) {
        let Some((queries, first)) = &self.0 else { return record(pass) };
        if !last.0.as_ref().is_some_and(|(set, start)| set == queries && start + 1 == *first) {
            pass.write_timestamp(queries, *first);
        }
        record(pass);
        pass.write_timestamp(queries, first + 1);
    }

    /// The `timestamp_writes` of a compute pass.
    pub fn compute(&self) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        self.0.as_ref().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(*first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    /// The `timestamp_writes` of a render pass.
    pub fn render(&self) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        self.compute().map(|writes| wgpu::RenderPassTimestampWrites {
            query_set: writes.query_set,
            beginning_of_pass_write_index: writes.beginning_of_pass_write_index,
            end_of_pass_write_index: writes.end_of_pass_write_index,
        })
    }
}
