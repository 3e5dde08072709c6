//! lanework-profiler on a real adapter.

#[macro_use]
#[path = "../../../core/tests/support/refusal.rs"]
mod refusal;
#[path = "../../../core/tests/support/device.rs"]
mod device;

mod frames;
mod scopes;

use lanework_profiler::{Error, Gpu, Profile, Profiler, Recorder, Result, wgpu};

/// Runs `test` with a new profiler. A device with no timestamps must say so instead.
fn with_profiler(gpu: &Gpu, test: impl FnOnce(&Profiler) -> Result<()>) {
    if gpu.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
        test(&Profiler::new(gpu).unwrap()).unwrap();
    } else {
        assert_refused!(Profiler::new(gpu), Error::Unsupported { .. });
    }
}

/// An empty compute pass of the caller's own.
fn raw_pass(rec: &mut Recorder<'_>, label: &str) {
    let timestamps = rec.timestamps(label);
    let pass = wgpu::ComputePassDescriptor { label: None, timestamp_writes: timestamps.compute() };
    rec.encoder().begin_compute_pass(&pass);
}

fn record_passes(gpu: &Gpu, profiler: &Profiler, labels: &[&str]) -> wgpu::CommandEncoder {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut rec = gpu.recorder(&mut encoder).with_observer(profiler);
    labels.iter().for_each(|label| raw_pass(&mut rec, label));
    drop(rec);
    encoder
}

fn submit_passes(gpu: &Gpu, profiler: &Profiler, labels: &[&str]) {
    gpu.queue().submit([record_passes(gpu, profiler, labels).finish()]);
}

/// Each span's label, after a dot for each scope around it, and before a `?` if it is invalid.
fn outline(profile: &Profile) -> Vec<String> {
    let lines = profile.walk().map(|(depth, span)| {
        let mark = if span.duration().is_some() { "" } else { "?" };
        format!("{}{}{mark}", ".".repeat(depth), span.label())
    });
    lines.collect()
}
