//! Finding an adapter and opening a device on it.

use crate::{Error, Gpu, Result, wgpu};

/// Opens a [`Gpu`] on a chosen adapter, or with chosen features and limits.
///
/// ```
/// # use lanework_core::*;
/// let gpu = Gpu::builder().limits(wgpu::Limits::default()).open_blocking()?;
/// assert_eq!(gpu.limits().max_storage_buffer_binding_size, 128 << 20);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct GpuBuilder {
    adapter: Option<wgpu::Adapter>,
    features: Option<wgpu::Features>,
    limits: Option<wgpu::Limits>,
}

impl GpuBuilder {
    /// Uses this adapter, such as one of [`Gpu::adapters`], and not the environment's choice.
    pub fn adapter(mut self, adapter: wgpu::Adapter) -> Self {
        self.adapter = Some(adapter);
        self
    }

    /// Asks for exactly these features in place of [`Gpu::wanted_features`].
    pub fn features(mut self, features: wgpu::Features) -> Self {
        self.features = Some(features);
        self
    }

    /// Asks for exactly these limits in place of [`Gpu::wanted_limits`].
    pub fn limits(mut self, limits: wgpu::Limits) -> Self {
        self.limits = Some(limits);
        self
    }

    /// Opens the device.
    ///
    /// # Errors
    ///
    /// [`Error::NoAdapter`] if none can run compute shaders, and [`Error::Device`] if it will not open with these features and
    /// limits.
    pub async fn open(self) -> Result<Gpu> {
        let adapter = match self.adapter {
            Some(adapter) => adapter,
            None => default_adapter().await?,
        };
        let wanted = Gpu::wanted_limits(&adapter, wgpu::Limits::default());
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("lanework"),
            required_features: self.features.unwrap_or_else(|| Gpu::wanted_features(&adapter)),
            required_limits: self.limits.unwrap_or(wanted),
            ..Default::default()
        };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .map_err(|error| Error::Device { reason: error.to_string() })?;
        Ok(Gpu::adopt(device, queue).with_background_polling())
    }

    /// [`open`](Self::open), for programs with no executor.
    ///
    /// # Errors
    ///
    /// As that has.
    #[cfg(not(target_family = "wasm"))]
    pub fn open_blocking(self) -> Result<Gpu> {
        pollster::block_on(self.open())
    }
}

impl Gpu {
    /// Opens the fastest adapter, with every feature and limit that helps lanework.
    ///
    /// Honours `WGPU_BACKEND`, `WGPU_ADAPTER_NAME`, `WGPU_POWER_PREF` and wgpu's other variables.
    ///
    /// # Errors
    ///
    /// [`Error::NoAdapter`] if none can run compute shaders, and [`Error::Device`] if it will not open.
    pub async fn new() -> Result<Self> {
        Self::builder().open().await
    }

    /// [`Gpu::new`], for programs with no executor.
    ///
    /// # Errors
    ///
    /// As that has.
    #[cfg(not(target_family = "wasm"))]
    pub fn new_blocking() -> Result<Self> {
        Self::builder().open_blocking()
    }

    /// Starts choosing an adapter, features or limits.
    pub fn builder() -> GpuBuilder {
        GpuBuilder::default()
    }

    /// The adapters that can run compute shaders, on the backends that `WGPU_BACKEND` allows.
    pub async fn adapters() -> Vec<wgpu::Adapter> {
        let Ok(instance) = instance() else { return Vec::new() };
        let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
        adapters.retain(runs_compute);
        adapters
    }

    /// The features of `adapter` that make lanework faster or able to do more. None is required.
    ///
    /// Add them to your own when you create a device to [adopt](Gpu::adopt).
    pub fn wanted_features(adapter: &wgpu::Adapter) -> wgpu::Features {
        use wgpu::Features as F;
        let speed = F::SUBGROUP | F::IMMEDIATES | F::PIPELINE_CACHE | F::SHADER_I16;
        let types = F::SHADER_F16 | F::SHADER_F64 | F::SHADER_INT64;
        adapter.features() & (speed | types | F::TIMESTAMP_QUERY | F::TIMESTAMP_QUERY_INSIDE_PASSES)
    }

    /// `base`, with the limits that compute work runs into raised to what `adapter` offers, and
    /// none past it. Those on a kernel's other bindings are raised to at least WebGPU's defaults.
    pub fn wanted_limits(adapter: &wgpu::Adapter, base: wgpu::Limits) -> wgpu::Limits {
        let (best, usual) = (adapter.limits(), wgpu::Limits::default());
        let mut wanted = base;
        macro_rules! raise {
            ($to:ident: $($limit:ident),+) => { $(wanted.$limit = wanted.$limit.max($to.$limit);)+ };
        }
        raise!(best:
            max_buffer_size,
            max_storage_buffer_binding_size,
            max_storage_buffers_per_shader_stage,
            max_buffers_and_acceleration_structures_per_shader_stage,
            max_immediate_size,
            max_compute_workgroup_storage_size,
            max_compute_invocations_per_workgroup,
            max_compute_workgroup_size_x,
            max_compute_workgroup_size_y,
            max_compute_workgroup_size_z
        );
        raise!(usual:
            max_compute_workgroups_per_dimension,
            max_bind_groups,
            max_bind_groups_plus_vertex_buffers,
            max_bindings_per_bind_group,
            max_uniform_buffer_binding_size,
            max_uniform_buffers_per_shader_stage,
            max_sampled_textures_per_shader_stage,
            max_samplers_per_shader_stage,
            max_storage_textures_per_shader_stage
        );
        wanted.or_worse_values_from(&best)
    }
}

fn instance() -> Result<wgpu::Instance> {
    // wgpu would panic.
    if wgpu::Instance::enabled_backend_features().is_empty() {
        let reason = "wgpu was built with no back end for this platform; turn on `vulkan`, `metal`, `dx12`, `gles` or `webgpu`";
        return Err(Error::NoAdapter { reason: reason.into() });
    }
    Ok(wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()))
}

fn runs_compute(adapter: &wgpu::Adapter) -> bool {
    adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
}

async fn default_adapter() -> Result<wgpu::Adapter> {
    // wgpu's own helper for this variable panics when nothing matches.
    if let Ok(name) = std::env::var("WGPU_ADAPTER_NAME") {
        return named_adapter(&name).await;
    }
    let power_preference =
        wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    let reason = match instance()?.request_adapter(&options).await {
        Ok(adapter) if runs_compute(&adapter) => return Ok(adapter),
        Ok(adapter) => format!("{} has no compute shaders", adapter.get_info().name),
        Err(_) => "no driver was found".to_owned(),
    };
    Err(Error::NoAdapter { reason })
}

async fn named_adapter(name: &str) -> Result<wgpu::Adapter> {
    let mut adapters = Gpu::adapters().await;
    let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    match names.iter().position(|found| found.to_lowercase().contains(&name.to_lowercase())) {
        Some(index) => Ok(adapters.swap_remove(index)),
        None => Err(Error::NoAdapter {
            reason: format!("WGPU_ADAPTER_NAME={name} matches none of {names:?}"),
        }),
    }
}
