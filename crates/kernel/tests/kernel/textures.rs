use lanework_kernel::wgpu::{self, TextureFormat as Format, TextureUsages as Usage};
use lanework_kernel::{Error, Grid};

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
