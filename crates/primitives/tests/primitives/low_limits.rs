//! A device whose limits are too low gives errors, and never a panic or a wrong result.

use lanework_primitives::wgpu::Limits;
use lanework_primitives::*;

use crate::device::{adapter, open, plainest};
use crate::support::*;

/// The sum of the odd numbers below 600, by way of a GPU length.
fn odd_sum(gpu: &Gpu) -> Result<Vec<u32>> {
    let kernels = retuned(&KernelCache::new(gpu), shrink);
    let (iota, sum) = (Iota::new(&kernels)?, Reduce::new(&kernels, Operator::sum())?);
    let odd = Compact::<u32>::new(&kernels, Keep::wgsl("item % 2u == 1u"))?;
    let (all, kept, count, total) =
        (gpu.zeroed(600)?, gpu.zeroed(600)?, gpu.zeroed(1)?, gpu.zeroed(1)?);
    let pending = gpu.run(|rec| {
        iota.record(rec, all.slice(..0)?, 0)?;
        iota.record(rec, &all, 0)?;
        let kept = odd.record(rec, &all, &kept, &count)?;
        sum.record(rec, kept, &total)?;
        rec.read(&total)
    });
    pending?.wait()
}

/// wgpu raises the limit on any stage's storage buffers to those of these stages.
fn compute_only() -> Limits {
    Limits {
        #[cfg(feature = "wgpu31")]
        max_storage_buffers_in_vertex_stage: 0,
        #[cfg(feature = "wgpu31")]
        max_storage_buffers_in_fragment_stage: 0,
        ..Limits::default()
    }
}

#[test]
fn each_limit_in_turn() {
    macro_rules! lowered {
        ($($field:ident: $($value:literal)|+,)+) => {
            [$($((stringify!($field), Limits { $field: $value, ..compute_only() })),+),+]
        };
    }
    let devices = lowered! {
        max_uniform_buffer_binding_size: 0 | 16 | 128,
        max_uniform_buffers_per_shader_stage: 0 | 1,
        max_storage_buffer_binding_size: 0 | 64,
        max_storage_buffers_per_shader_stage: 2,
        max_buffer_size: 64 | 4096,
        max_bind_groups: 0,
        max_bindings_per_bind_group: 640,
        max_compute_workgroup_storage_size: 0,
        max_compute_invocations_per_workgroup: 0,
        max_compute_workgroup_size_y: 0,
        max_compute_workgroups_per_dimension: 0 | 1,
    };
    for (name, limits) in devices {
        match pollster::block_on(plainest().limits(limits).adapter(adapter().clone()).open()) {
            Ok(gpu) => match odd_sum(&gpu) {
                Ok(sum) => assert_eq!(sum, [90_000], "{name}"),
                Err(error) => assert!(
                    matches!(error, Error::Limit { .. } | Error::Device { .. }),
                    "{name}: {error}"
                ),
            },
            Err(error) => assert!(matches!(error, Error::Device { .. }), "{name}: {error}"),
        }
    }
}

#[test]
fn wanted_limits_raise_those_of_webgl_to_what_compute_needs() {
    let limits = Gpu::wanted_limits(adapter(), Limits::downlevel_webgl2_defaults());
    assert_eq!(odd_sum(&open(plainest().limits(limits))), Ok(vec![90_000]));
}
