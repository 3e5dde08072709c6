//! Runs the examples that take users' sounds and pictures.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hound::{SampleFormat, WavSpec, WavSpecEx, WavWriter};

use crate::shell::{self, command};
use crate::watchdog;

/// Draws a rising note from each kind of WAV, and then makes the last picture bloom.
pub fn run(folder: &Path) -> Result<()> {
    let (spectrogram, bloom) = (shell::example("spectrogram")?, shell::example("bloom")?);
    let [wav, picture, bloomed] =
        ["note.wav", "note.png", "bloomed.png"].map(|name| folder.join(name));
    for (bits, channels) in [(8, 1), (16, 2), (24, 1), (32, 2)] {
        write_note(&wav, (bits, bits / 8), channels)?;
        watchdog::run(command(&spectrogram, "").args([&wav, &picture]))?;
    }
    watchdog::run(command(&bloom, "").args([&picture, &bloomed]))?;

    write_note(&wav, (24, 4), 1)?;
    let refusal = command(&spectrogram, "").args([&wav, &picture]).output()?;
    let message = String::from_utf8_lossy(&refusal.stderr);
    ensure!(message.contains("are padded"), "spectrogram took 24 bits in 32: {message}");

    let black_and_clear = [[0, 0, 0, 255], [255, 255, 255, 0]].repeat(32).concat();
    write_square(&picture, &black_and_clear)?;
    watchdog::run(command(&bloom, "").args([&picture, &bloomed]))?;
    ensure!(read_pixels(&bloomed)? == black_and_clear, "transparent pixels glow");
    println!("examples spectrogram and bloom: ok");
    Ok(())
}

/// Samples of 32 bits are floats.
fn write_note(path: &Path, (bits, bytes): (u16, u16), channels: u16) -> Result<()> {
    let sample_format = if bits == 32 { SampleFormat::Float } else { SampleFormat::Int };
    let spec = WavSpec { channels, sample_rate: 8000, bits_per_sample: bits, sample_format };
    let file = std::io::BufWriter::new(File::create(path)?);
    let mut writer =
        WavWriter::new_with_spec_ex(file, WavSpecEx { spec, bytes_per_sample: bytes })?;
    for at in 0..30_000 * u32::from(channels) {
        let level = 0.9 * (f64::from(at / u32::from(channels)).powi(2) * 4e-5).sin();
        match sample_format {
            SampleFormat::Float => writer.write_sample(level as f32)?,
            SampleFormat::Int => {
                writer.write_sample((level * f64::from(1 << (bits - 1))) as i32)?
            }
        }
    }
    Ok(writer.finalize()?)
}

fn write_square(path: &Path, rgba: &[u8]) -> Result<()> {
    let side = (rgba.len() as u32 / 4).isqrt();
    let mut encoder = png::Encoder::new(File::create(path)?, side, side);
    encoder.set_color(png::ColorType::Rgba);
    Ok(encoder.write_header()?.write_image_data(rgba)?)
}

fn read_pixels(path: &Path) -> Result<Vec<u8>> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size().context("the picture is too large")?];
    reader.next_frame(&mut bytes)?;
    Ok(bytes)
}
