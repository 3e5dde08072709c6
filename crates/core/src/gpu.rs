use std::any::Any;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;

use crate::constants::Constants;
use crate::poller::Poller;
use crate::scratch::ScratchPool;
use crate::staging::StagingPool;
use crate::{Error, Readback, Recorder, Result, Slice, health, version, wgpu};

/// A device and its queue, with the pools that recordings share. Clones are cheap and equal.
#[derive(Clone)]
pub struct Gpu(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    /// First, so that its thread has ended before anything else is dropped.
    pub poller: Poller,
    pub id: GpuId,
    device: wgpu::Device,
    queue: wgpu::Queue,
    // wgpu copies these out on every query, and each dispatch needs them.
    limits: wgpu::Limits,
    features: wgpu::Features,
    info: wgpu::AdapterInfo,
    pub scratch: ScratchPool,
    pub constants: Constants,
    pub staging: StagingPool,
    #[cfg(not(target_family = "wasm"))]
    pub backlog: Arc<crate::backlog::Backlog>,
    /// What [`Gpu::indices`] lie in.
    pub nothing: OnceLock<wgpu::Buffer>,
    profiler_state: OnceLock<Box<dyn State>>,
}

trait State: Any + wgpu::WasmNotSendSync {}

impl<T: Any + wgpu::WasmNotSendSync> State for T {}

/// Tells our buffers apart, which wgpu 30 cannot do across instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GpuId(u64);

impl Gpu {
    /// Works on your device, within its features and limits. Its error and device-lost callbacks
    /// are left alone.
    ///
    /// Reads finish when you poll the device or submit, or when you [wait](Readback::wait). Adopt
    /// a device once and clone the result: buffers of one `Gpu` are refused by another.
    pub fn adopt(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self(Arc::new(Shared {
            id: GpuId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            limits: device.limits(),
            features: device.features(),
            info: device.adapter_info(),
            scratch: ScratchPool::default(),
            constants: Constants::default(),
            staging: StagingPool::default(),
            poller: Poller::new(&device, &queue),
            #[cfg(not(target_family = "wasm"))]
            backlog: crate::backlog::Backlog::new(&device, &queue),
            nothing: OnceLock::new(),
            profiler_state: OnceLock::new(),
            device,
            queue,
        }))
    }

    /// Lets lanework poll an adopted device, as it does its own: from a thread, while a read
    /// that has been awaited or [tried](Readback::try_take) is on its way. Your own map callbacks
    /// may then run on that thread.
    #[must_use]
    pub fn with_background_polling(self) -> Self {
        self.0.poller.allow();
        self
    }

    /// The wgpu device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// The wgpu queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    /// The device's limits.
    pub fn limits(&self) -> &wgpu::Limits {
        &self.0.limits
    }

    /// The device's features.
    pub fn features(&self) -> wgpu::Features {
        self.0.features
    }

    /// The adapter's name, backend and driver.
    pub fn info(&self) -> &wgpu::AdapterInfo {
        &self.0.info
    }

    /// Succeeds if the device has `features`, and is otherwise an error that says `what` needs them.
    pub fn require(&self, features: wgpu::Features, what: &str) -> Result<()> {
        let features = features - self.features();
        if features.is_empty() {
            return Ok(());
        }
        Err(Error::Unsupported { what: what.to_owned(), features })
    }

    /// Starts recording into your encoder. Drop the recorder before you finish the encoder.
    pub fn recorder<'a>(&'a self, encoder: &'a mut wgpu::CommandEncoder) -> Recorder<'a> {
        Recorder::new(self, encoder)
    }

    /// Records into a new encoder and submits it, without waiting. If `record` fails, none of its
    /// commands is submitted.
    pub fn run<R>(&self, record: impl FnOnce(&mut Recorder<'_>) -> Result<R>) -> Result<R> {
        let mut encoder = self.device().create_command_encoder(&Default::default());
        let result = record(&mut self.recorder(&mut encoder))?;
        self.catch(|| version::submit(self.queue(), Some(encoder.finish())))?;
        Ok(result)
    }

    /// Records and throws the commands away, which reserves all the scratch and builds all the
    /// pipelines that they need. Call it with your largest frame before the first real one.
    pub fn rehearse<R>(&self, record: impl FnOnce(&mut Recorder<'_>) -> Result<R>) -> Result<()> {
        let mut encoder = self.device().create_command_encoder(&Default::default());
        record(&mut self.recorder(&mut encoder).rehearsing()).map(drop)
    }

    /// Submits a read of `input`, as it is after everything submitted so far. That leaves out an
    /// encoder that is still being recorded, for which there is [`Recorder::read`].
    pub fn read<'a, T: Pod>(&self, input: impl Into<Slice<'a, T>>) -> Result<Readback<T>> {
        self.run(|rec| rec.read(input))
    }

    /// Frees the idle scratch and staging buffers. Work in flight is not disturbed.
    pub fn trim(&self) {
        self.0.scratch.trim();
        self.0.staging.trim();
    }

    /// Runs `calls`, and returns the first error that wgpu raises in them. A lost device is an error
    /// too, so what `calls` created is valid if this succeeds.
    ///
    /// A browser reports errors too late for that; there they go to the device's own handler.
    #[doc(hidden)]
    pub fn catch<R>(&self, calls: impl FnOnce() -> R) -> Result<R> {
        health::catch(self.device(), calls)
    }

    /// Fails if the device is lost or destroyed. It costs too much to call for every dispatch.
    #[doc(hidden)]
    pub fn check_alive(&self) -> Result<()> {
        health::check_alive(self.device())
    }

    /// What all the profilers of this `Gpu` share. It is of one type, and must not hold the `Gpu`.
    #[doc(hidden)]
    pub fn profiler_state<T: Any + wgpu::WasmNotSendSync>(&self, make: impl FnOnce() -> T) -> &T {
        let state: &dyn Any = &**self.0.profiler_state.get_or_init(|| Box::new(make()));
        state.downcast_ref().expect("the profiler keeps one type of state")
    }

    /// Allocates `bytes`, padded to the 4 that wgpu copies and binds in.
    pub(crate) fn allocate(
        &self,
        label: &str,
        bytes: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer> {
        let size = bytes.max(1).checked_next_multiple_of(4).unwrap_or(u64::MAX);
        let limit = self.limits().max_buffer_size;
        Error::check_limit(format_args!("the size of `{label}`"), size, limit, "max_buffer_size")?;
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.catch(|| self.device().create_buffer(&descriptor))
    }
}

impl PartialEq for Gpu {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl Eq for Gpu {}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Gpu({self})")
    }
}

/// The adapter's name and backend.
impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wgpu::AdapterInfo { name, backend, .. } = self.info();
        // Browsers keep the name to themselves.
        write!(f, "{} ({backend:?})", if name.is_empty() { "an unnamed adapter" } else { name })
    }
}
