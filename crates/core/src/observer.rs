//! How a profiler plugs into a [`Recorder`](crate::Recorder).

use crate::{Gpu, wgpu};

/// What can watch the passes of a [`Recorder`](crate::Recorder), as the `Profiler` of
/// `lanework-profiler` does.
pub trait Observer {
    /// Starts watching one recorder of `gpu`, or returns `None` to leave it unwatched.
    fn observe(&self, gpu: &Gpu) -> Option<Box<dyn Observation>>;
}

/// An [`Observer`]'s view of one recorder. Only [`pass`](Self::pass) must be implemented.
pub trait Observation: wgpu::WasmNotSendSync {
    /// A pass or a dispatch is about to be recorded. Returns where its timestamps go, or the default for
    /// none. Debug groups opened on `groups` stay open until [`close_groups`](Self::close_groups).
    ///
    /// If it `follows` the last one with nothing between, it may start at that one's end query.
    fn pass(
        &mut self,
        groups: &mut dyn DebugGroups,
        context: usize,
        label: &str,
        follows: bool,
    ) -> Timestamps;

    /// A [batch](crate::Recorder::batch) begins, which moves so many bytes if that is known.
    fn enter(&mut self, _label: &str, _bytes: Option<u64>) {}

    /// The innermost batch ends.
    fn leave(&mut self) {}

    /// A number for the batches that are open now, which comes back in [`pass`](Self::pass). A batch's
    /// dispatches are recorded only once it has ended.
    fn context(&mut self) -> usize {
        0
    }

    /// Recording is about to leave the groups.
    fn close_groups(&mut self, _groups: &mut dyn DebugGroups) {}

    /// The recorder is done with its encoder, where queries can now be resolved.
    fn finish(self: Box<Self>, _encoder: &mut wgpu::CommandEncoder) {}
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
    pub fn new(queries: wgpu::QuerySet, first: u32) -> Self {
        Self(Some((queries, first.min(u32::MAX - 1))))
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
