//! Runs the examples. Each checks itself against the CPU.

use std::path::Path;

use anyhow::Result;
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::shell::{self, WORKSPACE, command, user_cargo};
use crate::{install, watchdog};

pub const EGUI_HOST: &str = "examples/egui/Cargo.toml";

const EXAMPLES: [&str; 14] = [
    "race",
    "round_trip",
    "saxpy",
    "blur",
    "profile_frame",
    "line_stats",
    "cull",
    "dataframe",
    "splat_sort",
    "sample_tokens",
    "csr",
    "splat_tiles",
    "join",
    "tpch_q1",
];

/// These are packages of their own.
const AUTHORED: [&str; 2] = ["softmax", "matmul"];

pub fn run() -> Result<()> {
    install::adapter()?;
    let folder = tempfile::tempdir()?;
    for name in EXAMPLES {
        let argument = match name {
            "blur" | "profile_frame" => Some(folder.path().join(name)),
            "line_stats" => Some("Cargo.lock".into()),
            _ => None,
        };
        watchdog::run(command(shell::example(name)?, "").args(argument))?;
        println!("example {name}: ok");
    }
    run_on_sounds(folder.path())?;
    for name in AUTHORED {
        let built = shell::build(&mut shell::cargo(&format!("build {WORKSPACE} --bin {name}")))?;
        built.iter().try_for_each(|it| watchdog::run(&mut command(&it.path, "")).map(drop))?;
        println!("example {name}: ok");
    }
    Ok(())
}

/// Draws a rising note from each kind of WAV, and then makes the last picture bloom.
fn run_on_sounds(folder: &Path) -> Result<()> {
    let (spectrogram, [wav, picture, bloomed]) = (
        shell::example("spectrogram")?,
        ["note.wav", "note.png", "bloomed.png"].map(|name| folder.join(name)),
    );
    for (bits_per_sample, channels) in [(8, 1), (16, 2), (24, 1), (32, 2)] {
        let sample_format =
            if bits_per_sample == 32 { SampleFormat::Float } else { SampleFormat::Int };
        let mut writer = WavWriter::create(
            &wav,
            WavSpec { channels, sample_rate: 8000, bits_per_sample, sample_format },
        )?;
        for at in 0..30_000 * u32::from(channels) {
            let level = 0.9 * (f64::from(at / u32::from(channels)).powi(2) * 4e-5).sin();
            match sample_format {
                SampleFormat::Float => writer.write_sample(level as f32)?,
                SampleFormat::Int => {
                    writer.write_sample((level * f64::from(1 << (bits_per_sample - 1))) as i32)?
                }
            }
        }
        writer.finalize()?;
        watchdog::run(command(&spectrogram, "").args([&wav, &picture]))?;
    }
    watchdog::run(command(shell::example("bloom")?, "").args([&picture, &bloomed]))?;
    println!("examples spectrogram and bloom: ok");
    Ok(())
}

pub fn run_egui_host() -> Result<()> {
    shell::build_strictly(user_cargo("build --locked --manifest-path").arg(EGUI_HOST))?;
    let folder = tempfile::tempdir()?;
    let program = shell::target_dir().join("users/debug/egui-host");
    watchdog::watch(command(program, "").arg(folder.path().join("frame.png")), watchdog::echo)?
        .outcome
}
