use std::fmt;

use bytemuck::Pod;

use crate::{
    Dispatch, Error, Gpu, Lease, Observation, Observer, Readback, Result, Slice, Timestamps, wgpu,
};

/// Records work into a borrowed command encoder. It never submits and never waits.
///
/// Dispatches in a row share one compute pass, which ends when the recorder is dropped or hands
/// out the encoder. Under an [`Observer`], each dispatch is timed: in a pass of its own, unless
/// the device can write timestamps inside one.
pub struct Recorder<'a> {
    gpu: &'a Gpu,
    encoder: &'a mut wgpu::CommandEncoder,
    pass: Option<wgpu::ComputePass<'static>>,
    observation: Option<Box<dyn Observation>>,
    /// Steps that wait for the outermost open batch to succeed.
    held: Vec<Step>,
    /// How many steps have left `held` for the encoder.
    encoded: usize,
    open_batches: usize,
    /// The last held dispatch prepares for the next.
    is_preparing: bool,
    last_timestamps: Timestamps,
}

enum Step {
    Enter(&'static str, Option<u64>),
    Dispatch(Dispatch),
    Leave,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(gpu: &'a Gpu, encoder: &'a mut wgpu::CommandEncoder) -> Self {
        let held = Vec::new();
        Self {
            gpu,
            encoder,
            pass: None,
            observation: None,
            held,
            encoded: 0,
            open_batches: 0,
            is_preparing: false,
            last_timestamps: Timestamps::default(),
        }
    }

    /// Reports the passes that follow to `observer`, such as a profiler.
    #[must_use]
    pub fn observed_by(mut self, observer: &dyn Observer) -> Self {
        self.set_observer(observer);
        self
    }

    /// [`observed_by`](Self::observed_by) for a borrowed recorder, as in [`Gpu::run`].
    pub fn set_observer(&mut self, observer: &dyn Observer) {
        self.finish_observation();
        self.observation = observer.observe(self.gpu);
    }

    /// The device being recorded for.
    pub fn gpu(&self) -> &'a Gpu {
        self.gpu
    }

    /// The encoder, for commands of your own.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.encode_held();
        if let (Some(mut pass), Some(observation)) = (self.pass.take(), &mut self.observation) {
            observation.close_groups(&mut pass);
        }
        self.encoder
    }

    /// The timestamps for a pass of your own, which you begin next on [`encoder`](Self::encoder).
    /// With no observer they are empty, so the same code runs unprofiled.
    pub fn timestamps(&mut self, label: &str) -> Timestamps {
        self.encoder();
        let observation = self.observation.as_mut();
        observation.map(|watcher| watcher.pass(self.encoder, label, false)).unwrap_or_default()
    }

    /// Leases `len` elements of pooled memory.
    ///
    /// They hold whatever was left there. Initialise them with recorded commands, never with a
    /// queue write, and use them within this encoder only.
    pub fn scratch<T: Pod>(&self, len: usize) -> Result<Lease<T>> {
        self.gpu.scratch().lease(self.gpu, len)
    }

    /// Puts up to 64 KiB where recorded commands can read it, as a uniform or as storage. Unlike a
    /// write to a reused buffer, it stays as it is however many calls share the submit.
    pub fn constant<T: Pod>(&self, data: &[T]) -> Result<Lease<T>> {
        self.gpu.0.constants.write(self.gpu, data)
    }

    /// Records a read of `source`, or of its counted part.
    pub fn read<'s, T: Pod>(&mut self, source: impl Into<Slice<'s, T>>) -> Result<Readback<T>> {
        Readback::record(self, source.into())
    }

    /// Copies `source` over `target`, which must be as long and in another buffer.
    pub fn copy<'s, T: Pod>(
        &mut self,
        source: impl Into<Slice<'s, T>>,
        target: impl Into<Slice<'s, T>>,
    ) -> Result<()> {
        let (source, target) = (source.into().untyped(), target.into().untyped());
        let from = source.copy_range(self.gpu, "source", wgpu::BufferUsages::COPY_SRC)?;
        let to = target.copy_range(self.gpu, "target", wgpu::BufferUsages::COPY_DST)?;
        target.check_capacity("target", source.length().capacity())?;
        if source.buffer() == target.buffer() {
            let reason = "wgpu cannot copy within one buffer";
            return Err(Error::Aliased { first: "source".into(), second: "target".into(), reason });
        }
        let (source, target, size) = (source.buffer(), target.buffer(), to.end - to.start);
        self.encoder().copy_buffer_to_buffer(source, from.start, target, to.start, size);
        Ok(())
    }

    /// Sets every byte of `target` to zero.
    pub fn clear<'s, T: Pod>(&mut self, target: impl Into<Slice<'s, T>>) -> Result<()> {
        let target = target.into().untyped();
        let range = target.copy_range(self.gpu, "target", wgpu::BufferUsages::COPY_DST)?;
        self.encoder().clear_buffer(target.buffer(), range.start, Some(range.end - range.start));
        Ok(())
    }

    /// Records one dispatch.
    pub fn dispatch(&mut self, mut dispatch: Dispatch) {
        let is_joined = std::mem::take(&mut self.is_preparing);
        if let Some(Step::Dispatch(last)) =
            self.held.pop_if(|last| is_joined && matches!(last, Step::Dispatch(_)))
        {
            dispatch.preparation = Some(Box::new(last));
        }
        match self.open_batches {
            0 => self.encode(Step::Dispatch(dispatch)),
            _ => self.held.push(Step::Dispatch(dispatch)),
        }
    }

    /// Within a [`batch`](Self::batch), has the last dispatch timed as part of the next. A timestamp
    /// costs the GPU more than a small preparatory dispatch does.
    pub fn time_with_next(&mut self) {
        self.is_preparing = true;
    }

    /// Records several dispatches as one job: all of them or, if `record` fails, none.
    ///
    /// Profiles show the job as `label`, with a rate if you give the `bytes` that it moves.
    /// Anything that needs the encoder itself, such as a read, commits the dispatches before it.
    pub fn batch<R>(
        &mut self,
        label: &'static str,
        bytes: Option<u64>,
        record: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        let first_step = self.encoded + self.held.len();
        self.held.push(Step::Enter(label, bytes));
        self.open_batches += 1;
        let result = record(self);
        self.open_batches -= 1;

        if result.is_err() {
            self.held.truncate(first_step.saturating_sub(self.encoded));
        }
        if result.is_ok() || first_step < self.encoded {
            self.held.push(Step::Leave);
        }
        if self.open_batches == 0 {
            self.encode_held();
        }
        result
    }

    fn encode_held(&mut self) {
        self.encoded += self.held.len();
        for step in std::mem::take(&mut self.held) {
            self.encode(step);
        }
    }

    fn encode(&mut self, step: Step) {
        match (step, &mut self.observation) {
            (Step::Dispatch(dispatch), None) => {
                dispatch.encode(self.pass.get_or_insert_with(|| shared_pass(self.encoder)));
            }
            // A pass costs the GPU about 10 µs, which would show in what is being measured.
            (Step::Dispatch(dispatch), Some(observation))
                if self.gpu.features().contains(wgpu::Features::TIMESTAMP_QUERY_INSIDE_PASSES) =>
            {
                let follows = self.pass.is_some();
                let pass = self.pass.get_or_insert_with(|| {
                    observation.close_groups(self.encoder);
                    shared_pass(self.encoder)
                });
                let timestamps = observation.pass(pass, &dispatch.label, follows);
                pass.insert_debug_marker(&dispatch.label);
                timestamps.around(&self.last_timestamps, pass, |pass| dispatch.encode(pass));
                self.last_timestamps = timestamps;
            }
            (Step::Dispatch(dispatch), Some(observation)) => {
                let timestamps = observation.pass(self.encoder, &dispatch.label, false);
                dispatch.encode(&mut self.encoder.begin_compute_pass(
                    &wgpu::ComputePassDescriptor {
                        label: Some(&dispatch.label),
                        timestamp_writes: timestamps.compute(),
                    },
                ));
            }
            (Step::Enter(label, bytes), Some(observation)) => observation.enter(label, bytes),
            (Step::Leave, Some(observation)) => observation.leave(),
            (Step::Enter(..) | Step::Leave, None) => {}
        }
    }

    fn finish_observation(&mut self) {
        self.encoder();
        if let Some(mut observation) = self.observation.take() {
            observation.close_groups(self.encoder);
            observation.finish(self.encoder);
        }
    }
}

fn shared_pass(encoder: &mut wgpu::CommandEncoder) -> wgpu::ComputePass<'static> {
    let descriptor =
        wgpu::ComputePassDescriptor { label: Some("lanework"), timestamp_writes: None };
    encoder.begin_compute_pass(&descriptor).forget_lifetime()
}

impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        // Steps are still held only if a batch panicked.
        self.held.clear();
        self.finish_observation();
    }
}

impl fmt::Debug for Recorder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("gpu", self.gpu).finish_non_exhaustive()
    }
}
