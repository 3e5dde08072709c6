//! The device that every crate's tests run on. With no adapter they fail; they never skip.
//!
//! `LANEWORK_TEST_DEVICE` chooses what is asked of the adapter: `default` for WebGPU's default limits
//! and no feature, `tiny` for limits that small inputs reach, and otherwise the best that it has.
//! `LANEWORK_TEST_FEATURE` names a feature that the adapter must have, for a run that is meant to cover it.

use std::sync::OnceLock;

use lanework_core::{Gpu, GpuBuilder, wgpu};

/// The device that the tests share.
pub fn gpu() -> &'static Gpu {
    static GPU: OnceLock<Gpu> = OnceLock::new();
    GPU.get_or_init(private_gpu)
}

/// A device like it, for a test that measures or destroys one.
pub fn private_gpu() -> Gpu {
    open(match std::env::var("LANEWORK_TEST_DEVICE").as_deref() {
        Ok("default") => plainest(),
        // Also with timestamps between passes only, as on Metal and in browsers.
        Ok("tiny") => Gpu::builder()
            .features(
                Gpu::wanted_features(adapter()) - wgpu::Features::TIMESTAMP_QUERY_INSIDE_PASSES,
            )
            .limits(wgpu::Limits {
                max_storage_buffer_binding_size: 256 << 10,
                max_compute_workgroups_per_dimension: 12,
                max_immediate_size: 64,
                ..Default::default()
            }),
        Ok(other) => panic!("LANEWORK_TEST_DEVICE={other} is neither `default` nor `tiny`"),
        Err(_) => Gpu::builder(),
    })
}

/// WebGPU's default limits, with no feature.
pub fn plainest() -> GpuBuilder {
    Gpu::builder().features(wgpu::Features::empty()).limits(wgpu::Limits::default())
}

pub fn adapter() -> &'static wgpu::Adapter {
    static ADAPTER: OnceLock<wgpu::Adapter> = OnceLock::new();
    // One instance serves all: an OpenGL one tears down the display that the others share.
    ADAPTER.get_or_init(|| {
        let chosen = Gpu::new_blocking().unwrap_or_else(|error| panic!("{error}")).info().clone();
        let is_chosen = |info: wgpu::AdapterInfo| {
            (info.name, info.backend) == (chosen.name.clone(), chosen.backend)
        };
        let mut adapters = pollster::block_on(Gpu::adapters()).into_iter();
        let adapter = adapters
            .find(|adapter| is_chosen(adapter.get_info()))
            .expect("the default adapter is listed");
        if let Ok(name) = std::env::var("LANEWORK_TEST_FEATURE") {
            let has = |feature| adapter.features().contains(feature);
            assert!(wgpu::Features::from_name(&name).is_some_and(has), "the adapter has no {name}");
        }
        adapter
    })
}

pub fn open(builder: GpuBuilder) -> Gpu {
    pollster::block_on(builder.adapter(adapter().clone()).open())
        .unwrap_or_else(|error| panic!("{error}"))
}
