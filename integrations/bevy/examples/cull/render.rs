//! The render world: one system culls and sorts, and the next draws.

use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::*;
use bevy::render::renderer::{FlushCommands, RenderContext, RenderDevice, RenderGraphSystems};
use bevy::render::storage::{GpuShaderBuffer, ShaderBuffer};
use bevy::render::texture::GpuImage;
use bevy::render::{Extract, RenderApp, RenderStartup};
use lanework_bevy::prelude::*;
use lanework_bevy::wgpu;

use crate::scene::{INSTANCES, Square, Viewport};

pub const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

const IN_VIEW: &str = "
    fn keep(item: Square, index: u32) -> bool {
        return all(item.corner < params().high) && all(item.corner + item.side > params().low);
    }";

const DEPTH: &str = "
    @group(1) @binding(0) var<storage> squares: array<Square>;
    fn map(visible: u32, index: u32) -> f32 { return squares[visible].depth; }";

/// What to draw in this frame, and who is told of it.
#[derive(Resource, Clone)]
pub struct Frame {
    pub squares: Handle<ShaderBuffer>,
    pub target: Handle<Image>,
    pub viewport: Viewport,
    pub listener: Entity,
}

#[derive(Resource)]
struct Culling {
    cull: Compact<Square, u32>,
    sort: SortBy<u32>,
    indirect: IndirectArguments,
    order: Buffer,
    arguments: Buffer,
    pipeline: RenderPipeline,
}

pub fn plugin(app: &mut App) {
    // Bevy's core pipeline would do this, but with no cameras the example leaves that out.
    let submit = |mut commands: FlushCommands| commands.flush();
    let extract = |mut commands: Commands, frame: Extract<Res<Frame>>| {
        commands.insert_resource(frame.clone())
    };
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, build.after(LaneworkStartup))
        .add_systems(ExtractSchedule, extract)
        .add_systems(RenderGraph, cull_and_sort.in_set(RenderGraphSystems::Begin))
        .add_systems(RenderGraph, draw.in_set(RenderGraphSystems::Render))
        .add_systems(RenderGraph, submit.in_set(RenderGraphSystems::Submit));
}

fn build(mut commands: Commands, lanework: Res<Lanework>, device: Res<RenderDevice>) -> Result {
    let buffer = |words: usize, usage| {
        let (size, usage) = (4 * words as u64, usage | BufferUsages::STORAGE);
        device.create_buffer(&BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    };
    let kernels = lanework.kernels();
    let depth = Map::<u32, f32>::wgsl(Square::wgsl_type().definition() + DEPTH);
    commands.insert_resource(Culling {
        cull: Compact::indices(kernels, Keep::wgsl(Viewport::wgsl() + IN_VIEW))?,
        sort: SortBy::new(kernels, [By::map(depth).descending()])?,
        indirect: IndirectArguments::new(kernels)?,
        order: buffer(INSTANCES, BufferUsages::empty()),
        arguments: buffer(4, BufferUsages::INDIRECT),
        pipeline: pipeline(&device),
    });
    Ok(())
}

fn cull_and_sort(
    mut context: RenderContext,
    lanework: Res<Lanework>,
    (culling, frame): (Res<Culling>, Res<Frame>),
    buffers: Res<RenderAssets<GpuShaderBuffer>>,
) -> Result {
    let Some(squares) = buffers.get(&frame.squares) else { return Ok(()) };
    let (squares, mut rec) = (squares.elements()?, lanework.recorder(&mut context));
    let (_scope, count) = (lanework.profiler().scope("visibility"), rec.scratch(1)?);

    let all = Input::new(squares).checked_params(&frame.viewport);
    let visible = culling.cull.record(&mut rec, all, culling.order.elements()?, &count)?;
    culling.sort.record(&mut rec, Input::new(visible).bind("squares", squares), visible)?;
    culling.indirect.record(
        &mut rec,
        visible,
        culling.arguments.elements()?,
        Launch::instances(4),
    )?;
    lanework.send(frame.listener, rec.read(&count)?);
    Ok(())
}

fn draw(
    mut context: RenderContext,
    lanework: Res<Lanework>,
    (culling, frame): (Res<Culling>, Res<Frame>),
    (buffers, images): (Res<RenderAssets<GpuShaderBuffer>>, Res<RenderAssets<GpuImage>>),
) -> Result {
    let (Some(squares), Some(target)) = (buffers.get(&frame.squares), images.get(&frame.target))
    else {
        return Ok(());
    };
    let device = context.render_device();
    let (contents, usage) = (bytemuck::bytes_of(&frame.viewport), BufferUsages::UNIFORM);
    let viewport =
        device.create_buffer_with_data(&BufferInitDescriptor { label: None, contents, usage });
    let bound = (
        squares.buffer.as_entire_binding(),
        culling.order.as_entire_binding(),
        viewport.as_entire_binding(),
    );
    let layout = culling.pipeline.get_bind_group_layout(0).into();
    let bound = device.create_bind_group(None, &layout, &BindGroupEntries::sequential(bound));

    let colour = RenderPassColorAttachment {
        view: &target.texture_view,
        depth_slice: None,
        resolve_target: None,
        ops: default(),
    };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        color_attachments: &[Some(colour)],
        ..default()
    });
    pass.set_render_pipeline(&culling.pipeline);
    pass.set_bind_group(0, &bound, &[]);
    pass.draw_indirect(&culling.arguments, 0);
    drop(pass);

    lanework.send(
        frame.listener,
        lanework.recorder(&mut context).read_texture::<[u8; 4]>(&target.texture)?,
    );
    Ok(())
}

fn pipeline(device: &RenderDevice) -> RenderPipeline {
    let module = &device.create_and_validate_shader_module(wgpu::include_wgsl!("draw.wgsl"));
    device.create_render_pipeline(&RawRenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: RawVertexState {
            module,
            entry_point: None,
            compilation_options: default(),
            buffers: &[],
        },
        fragment: Some(RawFragmentState {
            module,
            entry_point: None,
            compilation_options: default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: PrimitiveState { topology: PrimitiveTopology::TriangleStrip, ..default() },
        depth_stencil: None,
        multisample: default(),
        multiview_mask: None,
        cache: None,
    })
}
