//! What eframe does for a window, done for a texture. Nothing here knows of lanework.

use egui_wgpu::{RenderState, ScreenDescriptor, WgpuConfiguration, wgpu};

use crate::Outcome;

/// A row is a multiple of 256 bytes, as a copy out of a texture needs.
pub const SIZE: [u32; 2] = [640, 320];

pub struct Headless {
    pub state: RenderState,
    context: egui::Context,
    screen: wgpu::Texture,
}

impl Headless {
    /// Opens egui's own device.
    pub async fn new(configuration: WgpuConfiguration) -> Outcome<Self> {
        let instance = configuration.wgpu_setup.new_instance().await;
        let state =
            RenderState::create(&configuration, &instance, None, Default::default()).await?;
        let screen = state.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("screen"),
            size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: state.target_format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Ok(Self { state, context: egui::Context::default(), screen })
    }

    /// Runs one frame of `application`, and submits it.
    pub fn frame(&self, application: impl FnMut(&mut egui::Ui)) {
        let RenderState { device, queue, renderer, .. } = &self.state;
        let corner = egui::pos2(SIZE[0] as f32, SIZE[1] as f32);
        let screen_rect = Some(egui::Rect::from_min_max(egui::Pos2::ZERO, corner));
        let mut output =
            self.context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, application);

        let mut renderer = renderer.write();
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| renderer.update_texture(device, queue, id, delta));
        }
        let jobs = self.context.tessellate(output.shapes, 1.0);
        let screen = ScreenDescriptor { size_in_pixels: SIZE, pixels_per_point: 1.0 };
        let mut encoder = device.create_command_encoder(&Default::default());
        let prepared = renderer.update_buffers(device, queue, &mut encoder, &jobs, &screen);

        let target = wgpu::RenderPassColorAttachment {
            view: &self.screen.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations::default(),
        };
        let pass =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
        renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &jobs, &screen);
        queue.submit(prepared.into_iter().chain([encoder.finish()]));
        output.textures_delta.free.drain().for_each(|id| renderer.free_texture(&id));
    }

    /// The last frame, as RGBA bytes.
    pub fn screenshot(&self) -> Outcome<Vec<u8>> {
        let RenderState { device, queue, .. } = &self.state;
        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("screenshot"),
            size: (4 * SIZE[0] * SIZE[1]).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            self.screen.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            self.screen.size(),
        );
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., drop);
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }
}
