//! What the lower layers cost, against hand-written wgpu.

mod start_up;

use std::time::{Duration, Instant};

use anyhow::Result;
use lanework_benches::{Data, Timer, cases, largest_size, median};
use lanework_primitives::{Buffer, Gpu, Grid, KernelCache, Profiler, wgpu};

fn main() -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    if let [_, job, folder] = &std::env::args().collect::<Vec<_>>()[..] {
        return start_up::run(&gpu, job, folder);
    }
    println!("{gpu}");
    dispatch(&gpu)?;
    transfers(&gpu)?;
    profiling(&gpu)?;
    start_up::run_all()
}

/// The medians of two things that take turns, so that drift falls on both.
fn race(
    rounds: usize,
    mut ours: impl FnMut() -> Result<Duration>,
    mut theirs: impl FnMut() -> Result<Duration>,
) -> Result<[Duration; 2]> {
    let (a, b) =
        (0..rounds).map(|_| Ok((ours()?, theirs()?))).collect::<Result<(Vec<_>, Vec<_>)>>()?;
    Ok([median(a), median(b)])
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let start = Instant::now();
    let _kept_until_timed = work()?;
    Ok(start.elapsed())
}

fn idle(gpu: &Gpu) -> Result<()> {
    gpu.queue().submit([]);
    gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
    Ok(())
}

/// Host time to bind, record and submit a dispatch, in encoders of 100.
fn dispatch(gpu: &Gpu) -> Result<()> {
    const ADD: &str = "
        @group(0) @binding(0) var<storage> x: array<f32>;
        @group(0) @binding(1) var<storage, read_write> y: array<f32>;
        @compute @workgroup_size(64)
        fn main(@builtin(global_invocation_id) id: vec3<u32>) { y[id.x] += x[id.x]; }";
    const CALLS: u32 = 100;
    let (x, y, device) = (gpu.zeroed::<f32>(64)?, gpu.zeroed::<f32>(64)?, gpu.device());
    let kernel = KernelCache::new(gpu).kernel(ADD, "main")?;
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(ADD.into()),
    });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let layout = pipeline.get_bind_group_layout(0);

    let ours = || {
        Ok(gpu
            .run(|rec| (0..CALLS).try_for_each(|_| kernel.record(rec, (&x, &y), Grid::over(&y))))?)
    };
    let by_hand = || {
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for _ in 0..CALLS {
            let entries = [(0, &x), (1, &y)].map(|(binding, of)| wgpu::BindGroupEntry {
                binding,
                resource: of.raw().as_entire_binding(),
            });
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(
                0,
                &device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout: &layout,
                    entries: &entries,
                }),
                &[],
            );
            pass.dispatch_workgroups(1, 1, 1);
        }
        drop(pass);
        Ok(gpu.queue().submit([encoder.finish()]))
    };
    let [ours, theirs] = race(
        201,
        || idle(gpu).and_then(|()| timed(ours)),
        || idle(gpu).and_then(|()| timed(by_hand)),
    )?;
    println!(
        "dispatch: {:.2?} against {:.2?} by hand, {:.2}x the time",
        ours / CALLS,
        theirs / CALLS,
        ours.div_duration_f64(theirs)
    );
    Ok(())
}

/// From a `Vec` into an existing buffer, and from there into a new `Vec`.
fn transfers(gpu: &Gpu) -> Result<()> {
    let Data { words, buffer } = Data::new(gpu, largest_size(gpu))?;
    let size = size_of_val(&words[..]) as u64;
    let report = |what: &str, times: [Duration; 2]| {
        let [ours, theirs] = times.map(|time| size as f64 / time.as_nanos() as f64);
        println!(
            "{what} of {} MiB: {ours:.2} GB/s against {theirs:.2} by hand, {:.0}%",
            size >> 20,
            100.0 * ours / theirs
        );
    };

    let ours = || gpu.write(&buffer, &words).map_err(Into::into).and_then(|()| idle(gpu));
    let by_hand = || {
        gpu.queue().write_buffer(buffer.raw(), 0, bytemuck::cast_slice(&words));
        idle(gpu)
    };
    report("upload", race(5, || timed(ours), || timed(by_hand))?);

    let by_hand = || {
        let staging = staging_buffer(gpu, size);
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer.raw(), 0, &staging, 0, size);
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., |_| {});
        gpu.queue().submit([encoder.finish()]);
        idle(gpu)?;
        Ok(bytemuck::cast_slice::<u8, u32>(&staging.get_mapped_range(..)?).to_vec())
    };
    report("download", race(5, || timed(|| Ok(gpu.read(&buffer)?.wait()?)), || timed(by_hand))?);
    download_into_a_slice(gpu, &words, &buffer)
}

/// Beside the two copies that wgpu makes of it, each alone.
fn download_into_a_slice(gpu: &Gpu, words: &[u32], buffer: &Buffer<u32>) -> Result<()> {
    let (size, mut own) = (size_of_val(words) as u64, vec![1; words.len()]);
    let report = |what: &str, work: &mut dyn FnMut() -> Result<()>| -> Result<()> {
        let times = (0..11).map(|_| timed(&mut *work)).collect::<Result<_>>()?;
        println!("{what}: {:.2} GB/s", size as f64 / median(times).as_nanos() as f64);
        Ok(())
    };
    report("download into a slice", &mut || Ok(gpu.read_into(buffer, &mut own).map(drop)?))?;
    anyhow::ensure!(own == words, "the download is wrong");

    let staging = staging_buffer(gpu, size);
    report("the card's copy to staging memory alone", &mut || {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer.raw(), 0, &staging, 0, size);
        gpu.queue().submit([encoder.finish()]);
        idle(gpu)
    })?;
    let each = words.len().div_ceil(std::thread::available_parallelism()?.get());
    report("the host's copy alone, on every core", &mut || {
        std::thread::scope(|scope| {
            for (to, from) in own.chunks_mut(each).zip(words.chunks(each)) {
                scope.spawn(|| to.copy_from_slice(from));
            }
        });
        Ok(())
    })
}

fn staging_buffer(gpu: &Gpu, size: u64) -> wgpu::Buffer {
    gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

fn profiling(gpu: &Gpu) -> Result<()> {
    let data = Data::new(gpu, largest_size(gpu))?;
    let scan = cases::named(gpu, "scan")?.checked(&KernelCache::new(gpu), &data)?;
    let (timer, profiler) = (Timer::new(gpu)?, Profiler::new(gpu)?);
    let profiled = || {
        let time = timer.median_gpu_time(&scan, 10, &profiler);
        profiler.end_frame().wait()?;
        time
    };
    let [on, off] = race(5, profiled, || timer.median_gpu_time(&scan, 10, &Profiler::default()))?;
    println!(
        "profiling a scan of {}: {on:.1?} against {off:.1?}, {:+.1}%",
        data.words.len(),
        100.0 * (on.div_duration_f64(off) - 1.0)
    );
    Ok(())
}
