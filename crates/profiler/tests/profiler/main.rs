//! lanework-profiler on a real adapter.

#[macro_use]
#[path = "../../../core/tests/support/refusal.rs"]
mod refusal;
#[path = "../../../core/tests/support/device.rs"]
mod device;
#[path = "../../../core/tests/support/host.rs"]
mod host;

mod destroyed;
mod frames;
mod query_sets;
mod scopes;

use lanework_profiler::{Error, Gpu, Profile, Profiler, Recorder, Result, wgpu};

/// Runs `test` with a new profiler, and again with one that resolves late, as on Apple's GPUs. A
/// device with no timestamps must say so instead.
fn with_profiler(gpu: &Gpu, test: impl Fn(&Profiler) -> Result<()>) {
    KINDS.into_iter().for_each(|new| with_kind(gpu, new, &test));
}

/// [`with_profiler`], each time on a device of its own.
fn with_private_profiler(test: impl Fn(&Gpu, &Profiler) -> Result<()>) {
    for new in KINDS {
        let gpu = device::private_gpu();
        with_kind(&gpu, new, |profiler| test(&gpu, profiler));
    }
}

type Kind = fn(&Gpu) -> Result<Profiler>;

const KINDS: [Kind; 2] = [Profiler::new, Profiler::resolving_late];

fn with_kind(gpu: &Gpu, new: Kind, test: impl FnOnce(&Profiler) -> Result<()>) {
    if gpu.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
        test(&new(gpu).unwrap()).unwrap();
    } else {
        assert_refused!(new(gpu), Error::Unsupported { .. });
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
