//! How a profiler plugs into a [`Recorder`](crate::Recorder).

use crate::{Gpu, wgpu};

/// What can watch the passes of a [`Recorder`](crate::Recorder), as the `Profiler` of
/// `lanework-profiler` does.
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// struct Nobody;
///
/// impl Observer for Nobody {
///     fn observe(&self, _: &Gpu) -> Option<Box<dyn authoring::Observation>> {
///         None
///     }
/// }
///
/// let timestamps = gpu.run(|rec| {
///     rec.set_observer(&Nobody);
///     Ok(rec.timestamps("mine"))
/// })?;
/// assert!(timestamps.compute().is_none());
/// # Ok::<(), Error>(())
/// ```
pub trait Observer {
    /// Starts watching one recorder of `gpu`, or returns `None` to leave it unwatched.
    fn observe(&self, gpu: &Gpu) -> Option<Box<dyn Observation>>;
}

/// An [`Observer`]'s view of one recorder. Only [`pass`](Self::pass) must be implemented.
///
/// ```
/// # use lanework_core::{authoring::*, *};
/// # let gpu = Gpu::new_blocking()?;
/// /// Lists the passes.
/// #[derive(Clone)]
/// struct Labels(std::sync::mpsc::Sender<String>);
///
/// impl Observation for Labels {
///     fn pass(&mut self, _: &mut dyn DebugGroups, _: usize, label: &str, _: bool) -> Timestamps {
///         _ = self.0.send(label.into());
///         Timestamps::default()
///     }
/// }
/// # impl Observer for Labels {
/// #     fn observe(&self, _: &Gpu) -> Option<Box<dyn Observation>> { Some(Box::new(self.clone())) }
/// # }
/// # let ((sender, labels), mut encoder) = (std::sync::mpsc::channel(), gpu.device().create_command_encoder(&Default::default()));
///
/// _ = gpu.recorder(&mut encoder).with_observer(&Labels(sender)).timestamps("mine");
/// assert_eq!(labels.try_recv().as_deref(), Ok("mine"));
/// # Ok::<(), Error>(())
/// ```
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
///
/// ```
/// # use lanework_core::{authoring::*, *};
/// # let gpu = Gpu::new_blocking()?;
/// let mut encoder = gpu.device().create_command_encoder(&Default::default());
/// encoder.push("shadows");
/// encoder.pop();
/// # Ok::<(), Error>(())
/// ```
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
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// gpu.run(|rec| {
///     let timestamps = rec.timestamps("mine");
///     let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes: timestamps.compute() };
///     Ok(drop(rec.encoder().begin_compute_pass(&descriptor)))
/// })?;
/// # Ok::<(), Error>(())
/// ```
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
