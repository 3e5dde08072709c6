use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::constants::Constants;
use crate::device::Device;
use crate::lease::Lease;
use crate::poller::Poller;
use crate::scratch::{ScratchPool, ScratchStats};
use crate::staging::StagingPool;
use crate::{Error, Result, health, wgpu};

/// A device and its queue, with the pools that recordings share. Clones are cheap and equal.
///
/// ```
/// # use lanework_core::*;
/// let gpu = Gpu::new_blocking()?;
/// let (input, output) = (gpu.upload(&[1u32, 2, 3])?, gpu.zeroed(3)?);
/// gpu.run(|rec| rec.copy(&input, &output))?;
/// assert_eq!(gpu.read(&output)?.wait()?, [1, 2, 3]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Gpu(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    /// First, so that its thread has ended before anything else is dropped.
    pub poller: Poller,
    pub device: Device,
    queue: wgpu::Queue,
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

impl Gpu {
    /// Works on your device, within its features and limits. Its error and device-lost callbacks
    /// are left alone.
    ///
    /// Reads finish when you poll the device or submit, or when you [wait](crate::Readback::wait). Adopt
    /// a device once and clone the result: buffers of one `Gpu` are refused by another.
    pub fn adopt(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self(Arc::new(Shared {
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
            device: Device::new(device),
            queue,
        }))
    }

    /// Lets lanework poll an adopted device, as it does its own: from a thread, while a read
    /// that has been awaited or [tried](crate::Readback::try_take) is on its way. Your own map callbacks
    /// may then run on that thread.
    #[must_use]
    pub fn with_background_polling(self) -> Self {
        self.0.poller.allow();
        self
    }

    /// The wgpu device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device.raw
    }

    /// The wgpu queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    /// The device's limits.
    pub fn limits(&self) -> &wgpu::Limits {
        &self.0.device.limits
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
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] if it lacks one of them.
    pub fn require(&self, features: wgpu::Features, what: &str) -> Result<()> {
        let features = features - self.features();
        if features.is_empty() {
            return Ok(());
        }
        Err(Error::Unsupported { what: what.to_owned(), features })
    }

    /// What the scratch pool holds now. [`trim`](Self::trim) frees it.
    pub fn scratch_stats(&self) -> ScratchStats {
        self.0.scratch.stats()
    }

    /// Makes sure that scratch leases of these sizes in bytes can be held together without
    /// allocating. For primitives, whose sizes you do not know, use [`Gpu::rehearse`].
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] past the largest buffer, [`Error::OutOfMemory`], and [`Error::Device`] if the device is lost.
    pub fn reserve_scratch(&self, sizes: &[usize]) -> Result<()> {
        let Shared { device, scratch, .. } = &*self.0;
        let leases = sizes.iter().map(|&bytes| Lease::<u8>::from_pool(device, scratch, bytes));
        leases.collect::<Result<Vec<_>>>().map(drop)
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
}

impl PartialEq for Gpu {
    fn eq(&self, other: &Self) -> bool {
        self.0.device.id == other.0.device.id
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
