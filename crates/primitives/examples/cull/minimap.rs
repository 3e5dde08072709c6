//! The renderer, in plain wgpu. It draws a map of what is visible, since a map can be checked
//! texel for texel.

use lanework_primitives::wgpu;

use crate::scene::SIDE;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;

/// A texel for each object: 0 if it was not drawn, and otherwise its place in the draw, from 1.
pub struct Minimap {
    pipeline: wgpu::RenderPipeline,
    texture: wgpu::Texture,
}

impl Minimap {
    pub fn new(device: &wgpu::Device) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("minimap.wgsl"));
        let instances = wgpu::VertexBufferLayout {
            array_stride: 4,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Uint32],
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("minimap"),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(instances)],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(FORMAT.into())],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::PointList,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("minimap"),
            size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            #[cfg(feature = "wgpu31")]
            texture_binding_view_dimension: None,
        });
        Self { pipeline, texture }
    }

    /// Clears the map, and draws as many of `objects` as `arguments` says.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        objects: &wgpu::Buffer,
        arguments: &wgpu::Buffer,
    ) {
        let target = wgpu::RenderPassColorAttachment {
            view: &self.texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, objects.slice(..));
        pass.draw_indirect(arguments, 0);
    }

    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
        let target = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), target, self.texture.size());
    }
}
