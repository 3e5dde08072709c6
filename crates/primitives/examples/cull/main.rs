//! GPU-driven rendering on a device that the application owns: frustum culling writes the visible
//! objects' indices, and their count lands in the arguments of an indirect draw.

mod minimap;
mod scene;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

use lanework_primitives::wgpu::BufferUsages;
use lanework_primitives::{Compact, Gpu, Input, Keep, KernelCache, wgpu};

use minimap::Minimap;
use scene::{Frustum, Sphere, TOUCHES_FRUSTUM};
use support::{Outcome, check, exit_code};

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Outcome {
    let (device, queue) = pollster::block_on(open_device())?;
    let minimap = Minimap::new(&device);
    let spheres = scene::spheres();

    // Once: compile and allocate.
    let gpu = Gpu::adopt(device.clone(), queue.clone());
    let cull = Compact::indices(&KernelCache::new(&gpu), Keep::wgsl(TOUCHES_FRUSTUM))?;
    let bounds = gpu.upload(&spheres)?;
    let visible = gpu.buffer().usage(BufferUsages::VERTEX).zeroed(spheres.len())?;
    // The vertex count, instance count, first vertex and first instance.
    let draw = gpu.buffer().usage(BufferUsages::INDIRECT).upload(&[1u32, 0, 0, 0])?;
    let instance_count = draw.slice(1..2)?;
    let texels = gpu.zeroed::<u32>(spheres.len())?;

    for degrees in [0.0, 50.0, 200.0] {
        // Every frame: a new camera compiles nothing, and the draw waits for no readback.
        let frustum = Frustum::facing(f32::to_radians(degrees));
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut rec = gpu.recorder(&mut encoder);
        cull.record(&mut rec, Input::new(&bounds).params(&frustum), &visible, instance_count)?;
        minimap.draw(rec.encoder(), visible.raw(), draw.raw());

        // Only the check needs these.
        minimap.copy_to(rec.encoder(), texels.raw());
        let (map, count) = (rec.read(&texels)?, rec.read(instance_count)?);
        drop(rec);
        queue.submit([encoder.finish()]);

        check("minimap", &map.wait()?, &expected_map(&spheres, &frustum))?;
        println!("facing {degrees:3}°: drew {} of {} objects", count.one().wait()?, spheres.len());
    }
    println!("{gpu} agrees with the CPU");
    Ok(())
}

/// Opens a device as any renderer would, adding what makes lanework faster.
async fn open_device() -> Outcome<(wgpu::Device, wgpu::Queue)> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = instance.request_adapter(&Default::default()).await?;
    let descriptor = wgpu::DeviceDescriptor {
        required_features: Gpu::wanted_features(&adapter),
        required_limits: Gpu::wanted_limits(&adapter, wgpu::Limits::default()),
        ..Default::default()
    };
    Ok(adapter.request_device(&descriptor).await?)
}

fn expected_map(spheres: &[Sphere], frustum: &Frustum) -> Vec<u32> {
    let mut map = vec![0; spheres.len()];
    let drawn = map.iter_mut().zip(spheres).filter(|(_, sphere)| frustum.touches(sphere));
    for ((texel, _), place) in drawn.zip(1..) {
        *texel = place;
    }
    map
}
