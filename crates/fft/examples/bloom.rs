//! `bloom PNG PNG`: makes the bright parts of a picture glow, by a convolution whose kernel is half as wide as the picture.
//!
//! Decoding, padding, the product of the spectra, cropping and encoding are all fused into the transforms' own passes.

mod support;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::ExitCode;

use lanework_fft::*;

use support::{Outcome, of_file, write_png};

const GAMMA: f64 = 2.2;
/// Only the light above this glows.
const THRESHOLD: f64 = 0.4;
const CHECKED_PIXELS: usize = 48;

/// A transform is one of red, green and blue. `Index` counts through them in turn.
const BLOOM: &str = "
    struct Params { width: u32, area: u32, padded_width: u32, gamma: f32, threshold: f32 }

    @group(1) @binding(0) var<storage> pixels: array<u32>;
    @group(1) @binding(1) var<storage> kernel_spectrum: array<Complex>;

    fn light(pixel: u32, channel: u32) -> f32 {
        return pow(max(unpack4x8unorm(pixels[pixel])[channel], 1e-9), params().gamma);
    }

    fn load(item: u32, index: u32, channel: u32) -> f32 {
        let pixel = item % params().area;
        return max(light(pixel, channel) - params().threshold, 0.0) * unpack4x8unorm(pixels[pixel]).a;
    }

    fn filtered(bin: Complex, index: u32, channel: u32) -> Complex {
        return complex_mul(bin, kernel_spectrum[index]);
    }

    fn store(glow: f32, index: u32, channel: u32) -> u32 {
        let pixel = index / params().padded_width * params().width + index % params().padded_width;
        return u32(round(255.0 * pow(clamp(light(pixel, channel) + glow, 1e-9, 1.0), 1.0 / params().gamma)));
    }";

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Params {
    width: u32,
    area: u32,
    padded_width: u32,
    gamma: f32,
    threshold: f32,
}

parameters!(Params { width, area, padded_width, gamma, threshold });

struct Picture {
    /// Its height and its width.
    sides: [usize; 2],
    pixels: Vec<[u8; 4]>,
}

/// How much of a pixel's light falls at each distance, down and across, up to a radius.
struct Glow {
    radius: usize,
    total: f64,
}

impl Glow {
    fn new(radius: usize) -> Self {
        let (own, steps) =
            (Self { radius, total: 1.0 }, || (0..=2 * radius).map(move |at| at.abs_diff(radius)));
        Self {
            total: steps()
                .flat_map(|down| steps().map(move |across| [down, across]))
                .map(|it| own.at(it))
                .sum(),
            ..own
        }
    }

    fn at(&self, [down, across]: [usize; 2]) -> f64 {
        let squared = (down * down + across * across) as f64 / (self.radius + 1).pow(2) as f64;
        (1.0 - squared).max(0.0).powi(2) / (1.0 + 200.0 * squared) / self.total
    }
}

fn main() -> ExitCode {
    support::main("bloom PNG PNG", run)
}

fn run(from: &Path, to: &Path) -> Outcome {
    let picture = of_file(from, read_png(from))?;
    let ([height, width], gpu) = (picture.sides, Gpu::new_blocking()?);
    let glow = Glow::new(height.min(width) / 4);
    let planes = of_file(from, on_gpu(&gpu, &picture, &glow))?;

    let area = height * width;
    for at in (0..3 * area).step_by(3 * area / CHECKED_PIXELS + 1) {
        let expected = on_cpu(&picture, &glow, at % area, at / area);
        if planes[at].abs_diff(expected) > 1 {
            return Err(format!(
                "pixel {} is {} on the GPU and {expected} on the CPU",
                at % area,
                planes[at]
            )
            .into());
        }
    }
    let pixels = picture
        .pixels
        .iter()
        .enumerate()
        .flat_map(|(at, own)| [planes[at], planes[area + at], planes[2 * area + at], own[3]]);
    of_file(to, write_png(to, picture.sides, png::ColorType::Rgba, &Vec::from_iter(pixels)))?;
    println!(
        "{width} by {height} pixels, with a glow {} wide: {}",
        2 * glow.radius + 1,
        to.display()
    );
    println!("{gpu} agrees with the CPU");
    Ok(())
}

/// The red, the green and the blue of the result, each whole.
fn on_gpu(gpu: &Gpu, Picture { sides, pixels }: &Picture, glow: &Glow) -> Outcome<Vec<u8>> {
    // The padding keeps one edge's glow from wrapping round to the other.
    let (kernels, padded) =
        (&KernelCache::new(gpu), sides.map(|side| quick_length(side + glow.radius)));
    let to_spectrum = Fft::new(kernels, Plan::<f32, _>::real_forward(padded))?;
    let plan =
        Plan::<f32>::real_filter(padded, BLOOM).normalised().padded_from(sides).cropped_to(sides);
    let bloom = Fft::new(kernels, plan.load::<Index>(BLOOM).store::<u8>(BLOOM))?;

    let distances = |side: usize| (0..side).map(move |at| at.min(side - at));
    let kernel = distances(padded[0])
        .flat_map(|down| distances(padded[1]).map(move |across| glow.at([down, across]) as f32));
    let (kernel, spectrum) =
        (gpu.upload(&Vec::from_iter(kernel))?, gpu.zeroed(padded[0] * (padded[1] / 2 + 1))?);
    let [width, area, padded_width] = [sides[1], pixels.len(), padded[1]].map(|len| len as u32);
    let params =
        Params { width, area, padded_width, gamma: GAMMA as f32, threshold: THRESHOLD as f32 };
    let (planes, pixels) = (gpu.zeroed(3 * pixels.len())?, gpu.upload(pixels)?);
    gpu.run(|rec| {
        to_spectrum.record(rec, &kernel, &spectrum)?;
        let channels = Signals::new(gpu.indices(planes.len())?).checked_params(&params);
        bloom
            .record(
                rec,
                channels.bind("pixels", &pixels).bind("kernel_spectrum", &spectrum),
                &planes,
            )
            .map(drop)
    })?;
    Ok(gpu.read(&planes)?.wait()?)
}

/// One channel of one pixel, by the convolution's own sum.
fn on_cpu(Picture { sides, pixels }: &Picture, glow: &Glow, pixel: usize, channel: usize) -> u8 {
    let light = |at: usize| (f64::from(pixels[at][channel]) / 255.0).powf(GAMMA);
    let (row, column) = (pixel / sides[1], pixel % sides[1]);
    let near = |middle: usize, side: usize| {
        middle.saturating_sub(glow.radius)..side.min(middle + glow.radius + 1)
    };
    let from = |y: usize, x: usize| {
        let opacity = f64::from(pixels[y * sides[1] + x][3]) / 255.0;
        (light(y * sides[1] + x) - THRESHOLD).max(0.0)
            * opacity
            * glow.at([y.abs_diff(row), x.abs_diff(column)])
    };
    let received: f64 =
        near(row, sides[0]).flat_map(|y| near(column, sides[1]).map(move |x| from(y, x))).sum();
    (255.0 * (light(pixel) + received).min(1.0).powf(1.0 / GAMMA)).round() as u8
}

fn read_png(path: &Path) -> Outcome<Picture> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
    decoder.set_transformations(
        png::Transformations::normalize_to_color8() | png::Transformations::ALPHA,
    );
    let mut reader = decoder.read_info()?;
    let mut bytes = vec![
        0;
        reader
            .output_buffer_size()
            .filter(|&size| size <= 1 << 30)
            .ok_or("it has over 1 GiB of pixels")?
    ];
    let frame = reader.next_frame(&mut bytes)?;
    let pixel = |own: &[u8]| {
        if let &[grey, alpha] = own {
            [grey, grey, grey, alpha]
        } else {
            [own[0], own[1], own[2], own[3]]
        }
    };
    let pixels =
        bytes[..frame.buffer_size()].chunks(frame.color_type.samples()).map(pixel).collect();
    Ok(Picture { sides: [frame.height, frame.width].map(|side| side as usize), pixels })
}
