//! How a profiler plugs into a [`Recorder`](crate::Recorder).

use crate::{Gpu, wgpu};

/// Something that times the passes of recorders, such as lanework's profiler.
pub trait Observer {
    /// Starts watching one recorder of `gpu`, or returns `None` to leave it unwatched.
    fn observe(&self, gpu: &Gpu) -> Option<Box<dyn Observation>>;
}

/// An [`Observer`]'s view of one recorder.
pub trait Observation: wgpu::WasmNotSendSync {
    /// The passes up to the matching [`leave`](Self::leave) are one job, which moves `bytes` if
    /// that is known.
    fn enter(&mut self, label: &str, bytes: Option<u64>);

    /// Ends the innermost job.
    fn leave(&mut self);

    /// A pass is about to begin in `encoder`. Returns where it should write its timestamps.
    fn pass(&mut self, encoder: &mut wgpu::CommandEncoder, label: &str) -> Timestamps;

    /// The recorder is done with `encoder`.
    fn finish(self: Box<Self>, encoder: &mut wgpu::CommandEncoder);
}

/// Where one pass writes its start and end times. The default writes none.
#[derive(Clone, Debug, Default)]
pub struct Timestamps(Option<(wgpu::QuerySet, u32)>);

impl Timestamps {
    /// Queries `first` and `first + 1` of `queries`.
    pub fn new(queries: wgpu::QuerySet, first: u32) -> Self {
        Self(Some((queries, first)))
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
