use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytemuck::Pod;

use crate::authoring::Observation;
use crate::constants::Constants;
use crate::internal::{Dispatch, RESOLVED_ENTRIES, Resolutions, apart};
use crate::{Error, Gpu, Lease, Observer, Readback, Result, Slice, Timestamps, wgpu};

/// Records work into a borrowed command encoder. It never submits and never waits.
///
/// Dispatches in a row share one compute pass, which ends when the recorder is dropped or hands
/// out the encoder. Under an [`Observer`], each dispatch is timed: in a pass of its own, unless
/// the device can write timestamps inside one.
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// let values = gpu.upload(&[1u32, 2, 3])?;
/// let mut encoder = gpu.device().create_command_encoder(&Default::default());
/// gpu.recorder(&mut encoder).clear(values.slice(1..)?)?;
/// gpu.queue().submit([encoder.finish()]);
/// assert_eq!(gpu.read(&values)?.wait()?, [1, 0, 0]);
/// # Ok::<(), Error>(())
/// ```
pub struct Recorder<'a> {
    gpu: &'a Gpu,
    encoder: &'a mut wgpu::CommandEncoder,
    pass: Option<wgpu::ComputePass<'static>>,
    observation: Option<Box<dyn Observation>>,
    /// Dispatches that wait for the outermost open batch to succeed, each with its observer's context.
    held: Vec<(Dispatch, usize)>,
    /// How many have left `held` for the encoder.
    encoded: usize,
    open_batches: usize,
    /// The last held dispatch prepares for the next.
    is_preparing: bool,
    last_timestamps: Timestamps,
    resolutions: Resolutions,
    /// The commands will be thrown away, so their constants need not be written.
    is_rehearsal: bool,
    queue_writes: AtomicUsize,
    /// Whether the device was alive at the start. Asking for each dispatch would be too slow.
    alive: Result<()>,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(gpu: &'a Gpu, encoder: &'a mut wgpu::CommandEncoder) -> Self {
        Self {
            gpu,
            encoder,
            pass: None,
            observation: None,
            held: Vec::new(),
            encoded: 0,
            open_batches: 0,
            is_preparing: false,
            last_timestamps: Timestamps::default(),
            resolutions: Resolutions::default(),
            is_rehearsal: false,
            queue_writes: AtomicUsize::new(0),
            alive: gpu.check_alive(),
        }
    }

    pub(crate) fn rehearsing(mut self) -> Self {
        self.is_rehearsal = true;
        self
    }

    /// Fails if the device was lost before the recorder was made. It costs nothing.
    #[doc(hidden)]
    pub fn check_alive(&self) -> Result<()> {
        self.alive.clone()
    }

    /// Reports the passes that follow to `observer`, such as a profiler.
    #[must_use]
    pub fn with_observer(mut self, observer: &dyn Observer) -> Self {
        self.set_observer(observer);
        self
    }

    /// [`with_observer`](Self::with_observer) for a borrowed recorder, as in [`Gpu::run`].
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
        // Those commands may write any count.
        self.resolutions.forget_all();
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
        let Some(observation) = &mut self.observation else { return Timestamps::default() };
        let context = observation.context();
        observation.pass(self.encoder, context, label, false)
    }

    /// Leases `len` elements of pooled memory.
    ///
    /// They hold whatever was left there. Initialise them with recorded commands, never with a
    /// queue write, and use them within this encoder only.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] past the largest buffer, [`Error::OutOfMemory`], and [`Error::Device`] if the device is lost.
    pub fn scratch<T: Pod>(&self, len: usize) -> Result<Lease<T>> {
        self.check_alive()?;
        Lease::from_pool(&self.gpu.0.device, &self.gpu.0.scratch, len)
    }

    /// Puts up to 64 KiB where recorded commands can read it, as a uniform or as storage. Unlike a
    /// write to a reused buffer, it stays as it is however many calls share the submit.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] past 64 KiB, [`Error::OutOfMemory`], and [`Error::Device`] if the device is lost.
    pub fn constant<T: Pod>(&self, data: &[T]) -> Result<Lease<T>> {
        self.check_alive()?;
        let lease = self.gpu.0.constants.lease(&self.gpu.0.device, data.len())?;
        if !self.is_rehearsal {
            Constants::write(self.gpu.queue(), &lease, data);
            self.queue_writes.fetch_add(1, Ordering::Relaxed);
        }
        Ok(lease)
    }

    /// Records a read of `input`, or of its counted part.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignGpu`] or [`Error::MissingUsage`] for a buffer that cannot be used so, [`Error::Misaligned`] if it ends
    /// within a word that its buffer lacks, and those of [`scratch`](Self::scratch).
    pub fn read<'s, T: Pod>(&mut self, input: impl Into<Slice<'s, T>>) -> Result<Readback<T>> {
        Readback::record(self, input.into())
    }

    /// Copies `input` over `output`, which must be as long and in another buffer.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignGpu`] or [`Error::MissingUsage`] for a buffer that cannot be used so, [`Error::Length`] if they differ in
    /// length, [`Error::Aliased`] if they share a buffer, [`Error::Misaligned`] unless both are whole words, and
    /// [`Error::Invalid`] for a GPU length.
    pub fn copy<'s, T: Pod>(
        &mut self,
        input: impl Into<Slice<'s, T>>,
        output: impl Into<Slice<'s, T>>,
    ) -> Result<()> {
        self.check_alive()?;
        let (input, output) = (input.into().untyped(), output.into().untyped());
        let from = input.copy_range(self.gpu, "input", wgpu::BufferUsages::COPY_SRC)?;
        let to = output.copy_range(self.gpu, "output", wgpu::BufferUsages::COPY_DST)?;
        output.check_capacity("output", input.length().capacity())?;
        if input.buffer() == output.buffer() {
            let reason = "wgpu cannot copy within one buffer";
            return Err(Error::Aliased { first: "input".into(), second: "output".into(), reason });
        }
        let (input, output, size) = (input.buffer(), output.buffer(), to.end - to.start);
        self.encoder().copy_buffer_to_buffer(input, from.start, output, to.start, size);
        Ok(())
    }

    /// Sets every byte of `output` to zero.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignGpu`] or [`Error::MissingUsage`] for a buffer that cannot be used so, [`Error::Misaligned`] unless it is
    /// whole words, and [`Error::Invalid`] for a GPU length.
    pub fn clear<'s, T: Pod>(&mut self, output: impl Into<Slice<'s, T>>) -> Result<()> {
        self.check_alive()?;
        let output = output.into().untyped();
        let range = output.copy_range(self.gpu, "output", wgpu::BufferUsages::COPY_DST)?;
        self.encoder().clear_buffer(output.buffer(), range.start, Some(range.end - range.start));
        Ok(())
    }

    /// The GPU lengths that are resolved, with a table that has room for `lengths` more.
    #[doc(hidden)]
    pub fn resolutions_for(&mut self, lengths: usize) -> Result<&mut Resolutions> {
        if lengths > 0 && self.resolutions.table.is_none() {
            self.resolutions.table = Some(self.scratch(apart(self.gpu, RESOLVED_ENTRIES))?);
        }
        self.resolutions.make_room(lengths);
        Ok(&mut self.resolutions)
    }

    /// The same, to look at.
    #[doc(hidden)]
    pub fn resolutions(&self) -> &Resolutions {
        &self.resolutions
    }

    /// Records one dispatch. The caller tells the [resolutions](Self::resolutions_for) what it writes.
    #[doc(hidden)]
    pub fn dispatch(&mut self, mut dispatch: Dispatch) {
        let is_joined = std::mem::take(&mut self.is_preparing);
        dispatch.preparation = self.held.pop_if(|_| is_joined).map(|(last, _)| Box::new(last));
        let context = self.observation.as_mut().map_or(0, |observation| observation.context());
        match self.open_batches {
            0 => self.encode(dispatch, context),
            _ => self.held.push((dispatch, context)),
        }
    }

    /// Within a [`batch`](Self::batch), has the last dispatch timed as part of the next. A timestamp
    /// costs the GPU more than a small preparatory dispatch does.
    pub fn time_with_next(&mut self) {
        self.is_preparing = self.open_batches > 0;
    }

    /// Records several dispatches as one job: all of them or, if `record` fails, none.
    ///
    /// Profiles show the job as `label`, with a rate if you give the `bytes` that it moves.
    /// Anything that needs the encoder itself, such as a read, commits the dispatches before it.
    ///
    /// # Errors
    ///
    /// That of `record`, and [`Error::Device`] if the device is lost.
    pub fn batch<R>(
        &mut self,
        label: &str,
        bytes: Option<u64>,
        record: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        self.check_alive()?;
        let first = self.encoded + self.held.len();
        self.observation.iter_mut().for_each(|observation| observation.enter(label, bytes));
        self.open_batches += 1;
        let result = record(self);
        self.open_batches -= 1;
        self.observation.iter_mut().for_each(|observation| observation.leave());

        if result.is_err() {
            self.held.truncate(first.saturating_sub(self.encoded));
            self.is_preparing = false;
            self.resolutions.forget_all();
        }
        if self.open_batches == 0 {
            self.encode_held();
        }
        result
    }

    fn encode_held(&mut self) {
        self.encoded += self.held.len();
        for (dispatch, context) in std::mem::take(&mut self.held) {
            self.encode(dispatch, context);
        }
    }

    fn encode(&mut self, dispatch: Dispatch, context: usize) {
        let Some(observation) = &mut self.observation else {
            return dispatch.encode(self.pass.get_or_insert_with(|| shared_pass(self.encoder)));
        };
        let label = &*dispatch.label;
        if !self.gpu.features().contains(wgpu::Features::TIMESTAMP_QUERY_INSIDE_PASSES) {
            let timestamps = observation.pass(self.encoder, context, label, false);
            let own_pass = wgpu::ComputePassDescriptor {
                label: Some(label),
                timestamp_writes: timestamps.compute(),
            };
            return dispatch.encode(&mut self.encoder.begin_compute_pass(&own_pass));
        }

        // A pass costs the GPU about 10 µs, which would show in what is being measured.
        let follows = self.pass.is_some();
        let pass = self.pass.get_or_insert_with(|| {
            observation.close_groups(self.encoder);
            shared_pass(self.encoder)
        });
        let timestamps = observation.pass(pass, context, label, follows);
        pass.insert_debug_marker(label);
        timestamps.around(&self.last_timestamps, pass, |pass| dispatch.encode(pass));
        self.last_timestamps = timestamps;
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
        // Dispatches are still held only if a batch panicked.
        self.held.clear();
        self.finish_observation();
        #[cfg(not(target_family = "wasm"))]
        self.gpu.0.backlog.track(self.encoder, *self.queue_writes.get_mut());
    }
}

impl fmt::Debug for Recorder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("gpu", self.gpu).finish_non_exhaustive()
    }
}
