//! From a device to its [`Tuning`].

use crate::authoring::{DeviceClass, Tuning};
use crate::internal::WGPU_VERSION;
use crate::{CodePath, Error, Gpu, Result, wgpu};

const NVIDIA: u32 = 0x10de;

pub(crate) fn default_path(gpu: &Gpu) -> CodePath {
    let is_forced =
        std::env::var("LANEWORK_PATH").is_ok_and(|path| path.eq_ignore_ascii_case("portable"));
    let has_subgroups = gpu.features().contains(wgpu::Features::SUBGROUP) && has_subgroup_id();
    match has_subgroups && !is_forced && has_sound_subgroups(gpu.info(), WGPU_VERSION) {
        true => CodePath::Tuned,
        false => CodePath::Portable,
    }
}

fn has_sound_subgroups(info: &wgpu::AdapterInfo, wgpu_version: u32) -> bool {
    // lampshade's authors report corrupt results from subgroups on Jetson.
    let is_jetson = info.vendor == NVIDIA && info.device_type == wgpu::DeviceType::IntegratedGpu;
    !is_jetson && has_whole_ballots(info, wgpu_version)
}

/// wgpu 30 keeps only the first 32 lanes of a ballot on Metal.
fn has_whole_ballots(info: &wgpu::AdapterInfo, wgpu_version: u32) -> bool {
    wgpu_version > 30 || info.backend != wgpu::Backend::Metal || info.subgroup_max_size <= 32
}

#[cfg(not(target_family = "wasm"))]
fn has_subgroup_id() -> bool {
    true
}

/// Chrome 134 to 143 has subgroups without this language feature, which wgpu does not report.
#[cfg(target_family = "wasm")]
fn has_subgroup_id() -> bool {
    use wgpu::web_sys::js_sys::{Array, Reflect, global};
    let path = ["navigator", "gpu", "wgslLanguageFeatures"];
    let features =
        path.into_iter().try_fold(global().into(), |of, name| Reflect::get(&of, &name.into()));
    features
        .is_ok_and(|set| set.is_object() && Array::from(&set).includes(&"subgroup_id".into(), 0))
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
    let mut tuning = Tuning::new(class, path);
    tuning.has_whole_ballots = has_whole_ballots(info, WGPU_VERSION);
    tuning.has_u16 = info.backend == wgpu::Backend::Vulkan
        && gpu.features().contains(wgpu::Features::SHADER_I16);
    // wgpu does not say which compiler it has, but offers subgroups only with DXC.
    tuning.has_slow_compiler =
        info.backend == wgpu::Backend::Dx12 && !gpu.features().contains(wgpu::Features::SUBGROUP);
    tuning.workgroup_bytes = match path {
        CodePath::Portable => limits.max_compute_workgroup_storage_size.min(tuning.workgroup_bytes),
        _ => limits.max_compute_workgroup_storage_size,
    };
    tuning.most_threads =
        limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
    tuning.most_workgroups = limits.max_compute_workgroups_per_dimension.saturating_pow(3);
    tuning.binding_bytes = limits.max_storage_buffer_binding_size;
    // Metal counts uniforms among them: two of ours, and perhaps some of the user's.
    let beside_uniforms =
        limits.max_buffers_and_acceleration_structures_per_shader_stage.saturating_sub(4);
    tuning.storage_buffers = limits.max_storage_buffers_per_shader_stage.min(beside_uniforms);
    tuning
}

pub(crate) fn check(gpu: &Gpu, tuning: &Tuning) -> Result<()> {
    if tuning.path == CodePath::Tuned {
        gpu.require(wgpu::Features::SUBGROUP, "the tuned code path")?;
        if !has_subgroup_id() {
            let reason = "the tuned code path needs WGSL's `subgroup_id`, which this browser lacks";
            return Err(Error::invalid("path", reason));
        }
    }
    let (own, info) = (tuning_for(gpu, CodePath::Tuned), gpu.info());
    let sizes = (info.subgroup_min_size, info.subgroup_max_size);
    let overstated = [
        (
            "subgroup_size",
            tuning.subgroup_size.is_some_and(|lanes| sizes != (lanes, lanes) || lanes < 4),
        ),
        ("has_whole_ballots", tuning.has_whole_ballots && !own.has_whole_ballots),
        ("has_u16", tuning.has_u16 && !own.has_u16),
        ("workgroup_bytes", tuning.workgroup_bytes > own.workgroup_bytes),
        ("most_threads", tuning.most_threads > own.most_threads),
        ("most_workgroups", tuning.most_workgroups > own.most_workgroups),
        ("binding_bytes", tuning.binding_bytes > own.binding_bytes),
        ("storage_buffers", tuning.storage_buffers > own.storage_buffers),
    ];
    if let Some((field, _)) = overstated.into_iter().find(|(_, is_overstated)| *is_overstated) {
        return Err(Error::invalid(field, "it promises more than the device does"));
    }
    let refused = tuning.refused_knob();
    refused.map_or(Ok(()), |knob| Err(Error::invalid(knob, "the knob does not accept that value")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metal_on_wgpu_30_is_portable_where_subgroups_may_be_wider_than_its_ballots() {
        let is_tuned = |backend, subgroup_max_size, version| {
            let plain = wgpu::AdapterInfo::new(wgpu::DeviceType::DiscreteGpu, backend);
            has_sound_subgroups(&wgpu::AdapterInfo { subgroup_max_size, ..plain }, version)
        };
        assert!(!is_tuned(wgpu::Backend::Metal, 64, 30));
        assert!(is_tuned(wgpu::Backend::Metal, 32, 30));
        assert!(is_tuned(wgpu::Backend::Metal, 64, 31));
        assert!(is_tuned(wgpu::Backend::Vulkan, 64, 30));
    }
}
