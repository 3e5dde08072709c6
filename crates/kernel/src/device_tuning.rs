//! Choosing a row of the tuning table for a device.

use lanework_shaders::DeviceClass;
use lanework_shaders::variants::LARGEST_ELEMENT;

use crate::{CodePath, Error, Gpu, Result, Tuning, wgpu};

const NVIDIA: u32 = 0x10de;

pub(crate) fn default_path(gpu: &Gpu) -> CodePath {
    let is_forced =
        std::env::var("LANEWORK_PATH").is_ok_and(|path| path.eq_ignore_ascii_case("portable"));
    // lampshade's authors report corrupt results from subgroups on Jetson.
    let is_jetson =
        gpu.info().vendor == NVIDIA && gpu.info().device_type == wgpu::DeviceType::IntegratedGpu;
    match gpu.features().contains(wgpu::Features::SUBGROUP) && !is_forced && !is_jetson {
        true => CodePath::Tuned,
        false => CodePath::Portable,
    }
}

pub(crate) fn tuning_for(gpu: &Gpu, path: CodePath) -> Tuning {
    let (info, limits) = (gpu.info(), gpu.limits());
    let class = if info.device_type == wgpu::DeviceType::Cpu {
        DeviceClass::Cpu
    } else if info.vendor == NVIDIA && (info.subgroup_min_size, info.subgroup_max_size) == (32, 32)
    {
        DeviceClass::Nvidia
    } else {
        DeviceClass::Gpu
    };
    let mut tuning = Tuning::for_device(class, path, limits.max_compute_workgroup_storage_size);
    let most_threads =
        limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
    tuning.threads = tuning.threads.min(1 << most_threads.max(16).ilog2());
    // One more workgroup than there are spans is launched, for an input that turns out empty.
    let most_workgroups = limits.max_compute_workgroups_per_dimension.saturating_pow(3);
    tuning.spans = tuning.spans.min(most_workgroups.max(2) - 1);
    let most_totals = limits.max_storage_buffer_binding_size / u64::from(LARGEST_ELEMENT + 4);
    tuning.spans = u64::from(tuning.spans).min(most_totals.max(1)) as u32;
    tuning
}

pub(crate) fn check(gpu: &Gpu, tuning: &Tuning) -> Result<()> {
    if tuning.path == CodePath::Tuned {
        gpu.require(wgpu::Features::SUBGROUP, "the tuned code path")?;
    }
    let sizes = (gpu.info().subgroup_min_size, gpu.info().subgroup_max_size);
    if tuning.fixed_lanes.is_some_and(|lanes| sizes != (lanes, lanes)) {
        return Err(Error::invalid(
            "fixed_lanes",
            format!("the device's subgroup sizes are {sizes:?}"),
        ));
    }
    match tuning.invalid_field() {
        Some(field) => {
            Err(Error::invalid(field, "it is outside the range that `Tuning` documents"))
        }
        None => Ok(()),
    }
}
