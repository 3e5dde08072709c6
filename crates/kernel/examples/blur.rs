//! `blur [PATH]`: blurs a chessboard with textures, a sampler and parameters, and writes a PNG.

use std::error::Error;
use std::path::{Path, PathBuf};

use lanework_kernel::wgpu::{self, util::DeviceExt};
use lanework_kernel::{Bindings, Gpu, Grid, KernelCache, bytemuck, include_fragment};

/// wgpu copies a texture in rows that are a multiple of 256 bytes.
const SIDE: u32 = 512;
const SQUARE: u32 = 64;
const DARK: Pixel = [20, 40, 120, 255];
const LIGHT: Pixel = [250, 200, 60, 255];

type Pixel = [u8; 4];

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Params {
    direction: [f32; 2],
    sigma: f32,
    radius: i32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let default_path = || std::env::temp_dir().join("blur.png");
    let path = std::env::args_os().nth(1).map_or_else(default_path, PathBuf::from);

    let gpu = Gpu::new_blocking()?;
    let blur = KernelCache::new(&gpu).kernel(include_fragment!("blur.wgsl"), "blur")?;
    let (image, halfway) = (chessboard(&gpu), chessboard(&gpu));
    let wrapping = gpu.device().create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        ..Default::default()
    });
    let pixels = gpu.zeroed::<Pixel>((SIDE * SIDE) as usize)?;

    let pixels = gpu.run(|rec| {
        let passes = [(&image, &halfway, [1.0, 0.0]), (&halfway, &image, [0.0, 1.0])];
        for (source, blurred, direction) in passes {
            let params = Params { direction, sigma: 6.0, radius: 18 };
            let bindings = Bindings::new()
                .bind("source", source)
                .bind("wrapping", &wrapping)
                .bind("blurred", blurred)
                .params(&params);
            blur.record(rec, bindings, Grid::threads([SIDE, SIDE, 1]))?;
        }
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
        let target = wgpu::TexelCopyBufferInfo { buffer: pixels.raw(), layout };
        let texture = image.texture();
        rec.encoder().copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        rec.read(&pixels)
    })?;
    let pixels = pixels.wait()?;

    // The middle of a square is out of the blur's reach, and a corner mixes both colours evenly.
    assert_eq!(pixels[(SQUARE / 2 * (SIDE + 1)) as usize], DARK);
    assert!((0..4).all(|c| pixels[0][c].abs_diff(DARK[c].midpoint(LIGHT[c])) <= 2));

    write_png(&path, &pixels)?;
    println!("wrote {}", path.display());
    Ok(())
}

fn chessboard(gpu: &Gpu) -> wgpu::TextureView {
    let colour = |i: u32| [DARK, LIGHT][(i % SIDE / SQUARE + i / SIDE / SQUARE) as usize % 2];
    let bytes: Vec<u8> = (0..SIDE * SIDE).flat_map(colour).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: Some("chessboard"),
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING
            | wgpu::TextureUsages::STORAGE_BINDING
            | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        #[cfg(feature = "wgpu31")]
        texture_binding_view_dimension: None,
    };
    gpu.device()
        .create_texture_with_data(gpu.queue(), &descriptor, Default::default(), &bytes)
        .create_view(&Default::default())
}

fn write_png(path: &Path, pixels: &[Pixel]) -> Result<(), Box<dyn Error>> {
    let mut encoder = png::Encoder::new(std::fs::File::create(path)?, SIDE, SIDE);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    Ok(writer.finish()?)
}
