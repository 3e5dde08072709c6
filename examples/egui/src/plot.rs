//! The widget: all that an egui application writes to use lanework.

use std::ops::Range;
use std::sync::Arc;

use egui_wgpu::{
    CallbackResources, CallbackTrait, RenderState, ScreenDescriptor, WgpuConfiguration,
    WgpuSetupCreateNew, wgpu,
};
use lanework_primitives::{Bins, Buffer, Gpu, Histogram, KernelCache, Operator, Reduce, Result};

pub const BINS: usize = 64;

/// eframe's `wgpu_options`. On OpenGL, egui would otherwise ask for limits that allow no compute.
pub fn configuration() -> WgpuConfiguration {
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
        required_features: Gpu::wanted_features(adapter),
        required_limits: Gpu::wanted_limits(adapter, wgpu::Limits::default()),
        ..Default::default()
    });
    WgpuConfiguration { wgpu_setup: setup.into(), ..Default::default() }
}

/// Plots a histogram of samples that stay on the GPU, counted afresh in every frame.
pub struct Plot {
    gpu: Gpu,
    histogram: Histogram<f32>,
    max: Reduce<u32>,
    samples: Buffer<f32>,
    counts: Buffer<u32>,
    tallest: Buffer<u32>,
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
}

impl Plot {
    /// Under eframe, `state` is the creation context's `wgpu_render_state`.
    pub fn new(state: &RenderState, samples: &[f32]) -> Result<Arc<Self>> {
        let gpu = Gpu::adopt(state.device.clone(), state.queue.clone());
        let kernels = KernelCache::new(&gpu);
        let (counts, tallest) = (gpu.zeroed(BINS)?, gpu.zeroed(1)?);

        let pipeline = bars_pipeline(state);
        let bind_group = state.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: counts.raw().as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: tallest.raw().as_entire_binding() },
            ],
        });
        Ok(Arc::new(Self {
            histogram: Histogram::new(&kernels)?,
            max: Reduce::new(&kernels, Operator::max())?,
            samples: gpu.upload(samples)?,
            gpu,
            counts,
            tallest,
            pipeline,
            bind_group,
        }))
    }

    /// Fills the rest of `ui` with the samples in `range`, and returns where.
    pub fn show(self: &Arc<Self>, ui: &mut egui::Ui, range: Range<f32>) -> egui::Rect {
        let (_, rect) = ui.allocate_space(ui.available_size());
        let frame = PlotFrame { plot: self.clone(), bins: Bins::even(range) };
        ui.painter().add(egui_wgpu::Callback::new_paint_callback(rect, frame));
        rect
    }

    /// Waits for the counts of the last frame. Drawing does not need them.
    pub fn read_counts(&self) -> Result<Vec<u32>> {
        self.gpu.read(&self.counts)?.wait()
    }

    fn record(&self, encoder: &mut wgpu::CommandEncoder, bins: Bins<f32>) -> Result<()> {
        let mut rec = self.gpu.recorder(encoder);
        self.histogram.record(&mut rec, &self.samples, &self.counts, bins)?;
        self.max.record(&mut rec, &self.counts, &self.tallest)
    }
}

struct PlotFrame {
    plot: Arc<Plot>,
    bins: Bins<f32>,
}

impl CallbackTrait for PlotFrame {
    fn prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        _: &ScreenDescriptor,
        egui_encoder: &mut wgpu::CommandEncoder,
        _: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        // A refusal, such as of an empty range, leaves egui's encoder sound and the last plot on show.
        if let Err(error) = self.plot.record(egui_encoder, self.bins) {
            eprintln!("cannot plot: {error}");
        }
        Vec::new()
    }

    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &CallbackResources,
    ) {
        pass.set_pipeline(&self.plot.pipeline);
        pass.set_bind_group(0, &self.plot.bind_group, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn bars_pipeline(state: &RenderState) -> wgpu::RenderPipeline {
    let module = &state.device.create_shader_module(wgpu::include_wgsl!("bars.wgsl"));
    state.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("bars"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(state.target_format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
