//! `spectrogram WAV PNG`: draws how a sound's spectrum changes, with time across and the low notes at the bottom.
//!
//! One dispatch cuts the overlapping frames, mixes the channels, applies the window, transforms, and takes the magnitudes.

mod support;

use std::f64::consts::TAU;
use std::path::Path;
use std::process::ExitCode;

use lanework_fft::*;
use rustfft::FftPlanner;

use support::{Outcome, of_file, write_png};

const FRAME: usize = 1024;
const BINS: usize = FRAME / 2 + 1;
const HOP: usize = FRAME / 4;
const MOST_COLUMNS: usize = 4096;
const DECIBELS: f32 = 90.0;

/// An item is a left and a right sample.
const WINDOWED: &str = "
    @group(1) @binding(0) var<storage> window: array<f32>;
    fn load(item: vec2f, index: u32, batch: u32) -> f32 { return 0.5 * (item.x + item.y) * window[index]; }";

fn main() -> ExitCode {
    support::main("spectrogram WAV PNG", run)
}

fn run(wav: &Path, picture: &Path) -> Outcome {
    let (mut samples, rate) = of_file(wav, read_wav(wav))?;
    let seconds = samples.len() as f64 / f64::from(rate);
    // Silence completes the last frame.
    let frames = samples.len().saturating_sub(FRAME).div_ceil(HOP) + 1;
    samples.resize((frames - 1) * HOP + FRAME, [0.0; 2]);
    let window = Vec::from_iter(
        (0..FRAME).map(|at| (0.5 - 0.5 * (TAU * at as f64 / FRAME as f64).cos()) as f32),
    );

    let gpu = Gpu::new_blocking()?;
    let plan = Plan::<f32, _>::real_forward([FRAME])
        .hop(HOP)
        .load::<[f32; 2]>(WINDOWED)
        .store::<f32>("length(value)");
    let fft = Fft::new(&KernelCache::new(&gpu), plan)?;
    let (input, weights, output) =
        (gpu.upload(&samples)?, gpu.upload(&window)?, gpu.zeroed(frames * BINS)?);
    gpu.run(|rec| fft.record(rec, Signals::new(&input).bind("window", &weights), &output))?;
    let magnitudes = gpu.read(&output)?.wait()?;

    let loudest = magnitudes.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    check(&magnitudes, samples.windows(FRAME).step_by(HOP), &window, loudest)?;
    // In a long sound a column has the loudest of several frames, so that a click still shows.
    let columns = magnitudes.chunks(frames.div_ceil(MOST_COLUMNS) * BINS);
    let level = |column: &[f32], bin| {
        column[bin..].iter().step_by(BINS).copied().fold(0.0, f32::max) / loudest
    };
    let pixels = (0..BINS)
        .rev()
        .flat_map(|bin| columns.clone().flat_map(move |column| colour(level(column, bin))));
    of_file(
        picture,
        write_png(picture, [BINS, columns.len()], png::ColorType::Rgb, &Vec::from_iter(pixels)),
    )?;
    println!(
        "{seconds:.2} s across, and 0 to {} Hz upwards, in {frames} frames: {}",
        rate / 2,
        picture.display()
    );
    println!("{gpu} agrees with the CPU");
    Ok(())
}

/// Its left and right samples from -1 to 1, and how many there are in a second.
fn read_wav(path: &Path) -> Outcome<(Vec<[f32; 2]>, u32)> {
    let file = std::fs::read(path)?;
    let mut reader = hound::WavReader::new(&file[..])?;
    let hound::WavSpec { channels, sample_rate, bits_per_sample, sample_format } = reader.spec();
    if channels > 2 {
        return Err(format!("it has {channels} channels; mix it down to mono or stereo").into());
    }
    let full_scale = 2f32.powi(i32::from(bits_per_sample) - 1);
    let samples: hound::Result<Vec<f32>> = match sample_format {
        hound::SampleFormat::Float => reader.samples().collect(),
        hound::SampleFormat::Int => {
            reader.samples::<i32>().map(|it| Ok(it? as f32 / full_scale)).collect()
        }
    };
    let samples = samples?;
    let bytes_read =
        hound::WavReader::new(&file[..])?.into_inner().len() - reader.into_inner().len();
    // Programs differ on which end of a padded sample is the padding.
    if bytes_read * 8 != samples.len() * usize::from(bits_per_sample) {
        return Err(format!(
            "its {bits_per_sample}-bit samples are padded; save it with 16, 32 or packed 24 bits"
        )
        .into());
    }
    if samples.is_empty() || sample_rate == 0 {
        return Err("it has no sound".into());
    }
    // The square of a magnitude must fit an f32.
    if let Some(at) = samples.iter().position(|sample| sample.is_nan() || sample.abs() > 1e12) {
        return Err(format!("sample {at} is {}, which is no level of sound", samples[at]).into());
    }
    Ok((
        samples.chunks(channels.into()).map(|own| [own[0], own[own.len() - 1]]).collect(),
        sample_rate,
    ))
}

fn check<'a>(
    magnitudes: &[f32],
    frames: impl Iterator<Item = &'a [[f32; 2]]>,
    window: &[f32],
    loudest: f32,
) -> Outcome {
    let fft = FftPlanner::<f64>::new().plan_fft_forward(FRAME);
    for (at, (frame, found)) in frames.zip(magnitudes.chunks(BINS)).enumerate() {
        let point = |([left, right], weight): (&[f32; 2], &f32)| {
            Complex::from(f64::from((left + right) * weight) / 2.0)
        };
        let mut bins = Vec::from_iter(frame.iter().zip(window).map(point));
        fft.process(&mut bins);
        // A GPU may flush the square of a faint magnitude to zero.
        let is_near = |(&found, exact): (&f32, Complex<f64>)| {
            (found - exact.norm() as f32).abs() <= 1e-5 * loudest + 1e-18
        };
        if !found.iter().zip(bins).all(is_near) {
            return Err(format!("frame {at} differs between the GPU and the CPU").into());
        }
    }
    Ok(())
}

/// From black through red and yellow to white, for a `level` of up to 1.
fn colour(level: f32) -> [u8; 3] {
    let heat = 1.0 + 20.0 * level.log10() / DECIBELS;
    [0.0, 1.0, 2.0].map(|start| (255.0 * (3.0 * heat - start)) as u8)
}
