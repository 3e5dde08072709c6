//! An application with its own wgpu dependency, which hands over its device, buffer and encoder.

use lanework_primitives::{Gpu, KernelCache, Slice, Sort, SortOptions};
use wgpu::util::DeviceExt;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let buffer = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: &[9u32, 3, 1, 2].map(u32::to_ne_bytes).concat(),
        usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
    });

    let gpu = Gpu::adopt(device.clone(), queue.clone());
    let sort = Sort::<u32>::new(&KernelCache::new(&gpu))?;
    let keys = Slice::from_raw(&buffer, 4, 3)?;

    let mut encoder = device.create_command_encoder(&Default::default());
    sort.record(&mut gpu.recorder(&mut encoder), keys, keys, SortOptions::ascending())?;
    queue.submit([encoder.finish()]);
    assert_eq!(gpu.read(&gpu.wrap::<u32>(buffer))?.wait()?, [9, 1, 2, 3]);
    Ok(())
}
