use lanework_kernel::wgpu::{self, TextureFormat as Format, TextureUsages as Usage};
use lanework_kernel::{Argument, Error, Grid};

use crate::device::gpu;
use crate::{KERNELS, read, run};

const RAMP: &str = "
    @group(0) @binding(0) var source: texture_2d<f32>;
    @group(0) @binding(1) var linear: sampler;
    @group(0) @binding(2) var<storage, read_write> middle: f32;
    @group(0) @binding(3) var canvas: texture_storage_2d<rgba8unorm, write>;
    @compute @workgroup_size(2)
    fn paint(@builtin(local_invocation_index) x: u32) {
        textureStore(canvas, vec2u(x, 0u), vec4f(f32(x)));
    }
    @compute @workgroup_size(1)
    fn probe() { middle = textureSampleLevel(source, linear, vec2f(0.5), 0.0).r; }
    @compute @workgroup_size(1)
    fn copy() { textureStore(canvas, vec2u(), textureLoad(source, vec2u(), 0)); }";

const BOTH: Usage = Usage::TEXTURE_BINDING.union(Usage::STORAGE_BINDING);

fn two_texels(format: Format, usage: Usage) -> wgpu::TextureView {
    let texture = gpu().device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 2, height: 1, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        #[cfg(feature = "wgpu31")]
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

fn paint(canvas: &wgpu::TextureView) -> Result<(), Error> {
    run(&KERNELS.kernel(RAMP, "paint")?, (canvas,), Grid::over(2))
}

fn probe(source: &wgpu::TextureView) -> Result<f32, Error> {
    let linear = gpu().device().create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    });
    let middle = gpu().zeroed(1)?;
    run(&KERNELS.kernel(RAMP, "probe")?, (source, &linear, &middle), Grid::over(1))?;
    Ok(read(&middle)[0])
}

#[test]
fn one_kernel_stores_a_texture_and_the_next_samples_it() {
    let view = two_texels(Format::Rgba8Unorm, BOTH);
    paint(&view).unwrap();
    assert!((probe(&view).unwrap() - 0.5).abs() < 0.01);
}

#[test]
fn an_unsuitable_texture_is_named() {
    for (format, usage) in [(Format::Rgba8Unorm, Usage::TEXTURE_BINDING), (Format::R32Float, BOTH)]
    {
        let painted = paint(&two_texels(format, usage));
        assert_refused!(painted, Error::Binding { variable, .. } if variable == "canvas");
    }
    // Only wgpu can tell that the second is not filterable.
    for format in [Format::R32Uint, Format::Depth32Float] {
        let probed = probe(&two_texels(format, Usage::TEXTURE_BINDING));
        assert_refused!(probed, Error::Binding { variable, .. } if variable.contains("source"));
    }
}

#[test]
fn a_texture_cannot_be_read_while_it_is_written() {
    let (copy, view) =
        (KERNELS.kernel(RAMP, "copy").unwrap(), two_texels(Format::Rgba8Unorm, BOTH));
    let twin = view.texture().create_view(&Default::default());
    assert_refused!(run(&copy, (&view, &twin), Grid::over(1)), Error::Aliased { .. });
}

fn holding(format: Format, texels: [u32; 2]) -> wgpu::TextureView {
    let view = two_texels(format, Usage::TEXTURE_BINDING | Usage::COPY_DST);
    let (texture, bytes) = (view.texture(), bytemuck::bytes_of(&texels));
    gpu().queue().write_texture(texture.as_image_copy(), bytes, Default::default(), texture.size());
    view
}

#[test]
fn a_texture_that_cannot_be_filtered_takes_a_nearest_sampler() {
    const PICK: &str = "
        struct Params { at: f32 }
        @group(0) @binding(0) var<storage, read_write> picked: array<f32>;
        @group(2) @binding(0) var source: texture_2d<f32>;
        @group(2) @binding(1) var nearest: sampler;
        @group(2) @binding(2) var canvas: texture_storage_2d<rgba8unorm, write>;
        @compute @workgroup_size(1)
        fn main() {
            picked[picked_len() - 1u] = textureSampleLevel(source, nearest, vec2(params().at), 0.0).r;
            textureStore(canvas, vec2u(), vec4f());
        }";
    let (kernel, picked) = (KERNELS.kernel(PICK, "main").unwrap(), gpu().zeroed::<f32>(1).unwrap());
    let (canvas, nearest) =
        (two_texels(Format::Rgba8Unorm, BOTH), gpu().device().create_sampler(&Default::default()));
    let heights = holding(Format::R32Float, [1.5, 7.25].map(f32::to_bits));
    let colours = holding(Format::Rgba8Unorm, [0, 255]);
    for (source, at, expected) in
        [(&heights, 0.7f32, 7.25), (&colours, 0.7, 1.0), (&heights, 0.2, 1.5)]
    {
        let bindings = (&picked, source, &nearest, &canvas, Argument::params(&at));
        run(&kernel, bindings, Grid::over(1)).unwrap();
        assert_eq!(read(&picked), [expected]);
    }
    assert_refused!(probe(&heights), Error::Binding { variable, .. } if variable == "source");
}

#[test]
fn a_texture_of_integers_can_be_gathered() {
    const GATHER: &str = "
        @group(0) @binding(0) var source: texture_2d<u32>;
        @group(0) @binding(1) var nearest: sampler;
        @group(0) @binding(2) var<storage, read_write> corners: vec4u;
        @compute @workgroup_size(1)
        fn main() { corners = textureGather(0, source, nearest, vec2f(0.5)); }";
    let (source, corners) =
        (holding(Format::R32Uint, [3, 8]), gpu().zeroed::<[u32; 4]>(1).unwrap());
    let nearest = gpu().device().create_sampler(&Default::default());
    run(&KERNELS.kernel(GATHER, "main").unwrap(), (&source, &nearest, &corners), Grid::over(1))
        .unwrap();
    assert_eq!(read(&corners), [[3, 8, 8, 3]]);
}
