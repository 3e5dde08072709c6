//! A histogram widget in a headless egui application, computed on egui's device and in its encoder.
//!
//! `cargo run --manifest-path examples/egui/Cargo.toml -- frame.png`

mod headless;
mod plot;

use std::ops::Range;

use headless::{Headless, SIZE};
use plot::{BINS, Plot};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let path = std::env::args_os().nth(1).ok_or("usage: egui-host PNG")?;
    let samples: Vec<_> = (0..1 << 20).map(signal).collect();
    let host = pollster::block_on(Headless::new(plot::configuration()))?;
    let plot = Plot::new(&host.state, &samples)?;

    for range in [0.0..1.0, -4.0..4.0, -2.0..2.0] {
        let mut rect = egui::Rect::NOTHING;
        host.frame(|ui| {
            egui::CentralPanel::default().show(ui, |ui| {
                ui.heading(format!("{} samples, over {range:?}", samples.len()));
                rect = plot.show(ui, range.clone());
            });
        });
        let expected = count_on_cpu(&samples, &range);
        if plot.read_counts()? != expected || !shows(&host.screenshot()?, rect, &expected) {
            return Err(format!("the plot of {range:?} disagrees with the CPU").into());
        }
    }

    let mut png = png::Encoder::new(std::fs::File::create(&path)?, SIZE[0], SIZE[1]);
    png.set_color(png::ColorType::Rgba);
    png.write_header()?.write_image_data(&host.screenshot()?)?;
    println!(
        "{} agrees with the CPU; wrote {}",
        host.state.adapter.get_info().name,
        path.display()
    );
    Ok(())
}

/// Two tones.
fn signal(time: u32) -> f32 {
    (time as f32 * 0.013).sin() + 0.6 * (time as f32 * 0.0917).sin()
}

fn count_on_cpu(samples: &[f32], range: &Range<f32>) -> Vec<u32> {
    let (start, width) = (f64::from(range.start), f64::from(range.end - range.start) / BINS as f64);
    let inner_edges: Vec<_> = (1..BINS).map(|bin| start + bin as f64 * width).collect();
    let mut counts = vec![0; BINS];
    for &sample in samples.iter().filter(|sample| range.contains(sample)) {
        counts[inner_edges.partition_point(|&edge| edge <= sample.into())] += 1;
    }
    counts
}

/// Whether each bar in `rect` is as tall as its count says, to a pixel or so.
fn shows(pixels: &[u8], rect: egui::Rect, counts: &[u32]) -> bool {
    let pixels_per_count = rect.height() / counts.iter().copied().max().unwrap_or(1) as f32;
    counts.iter().enumerate().all(|(bin, &count)| {
        let x = rect.left() + rect.width() * (bin as f32 + 0.5) / BINS as f32;
        let column = pixels.chunks(4).skip(x as usize).step_by(SIZE[0] as usize);
        let height = column.filter(|&pixel| pixel == [0, 255, 255, 255]).count();
        (height as f32 - count as f32 * pixels_per_count).abs() < 1.5
    })
}
