use std::sync::mpsc::{self, TryRecvError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use lanework_primitives::{Buffer, Gpu, Iota, KernelCache, Profiler, Recorder, Span, wgpu};

use crate::cases::Case;

const WARMING_BATCHES: usize = 4;
const SAMPLES: usize = 11;
/// Wall time is taken over this many calls, back to back.
const BATCH: u32 = 10;
/// The marks around a batch cost the GPU over 10 µs. So GPU time is taken over as many calls as fill
/// this, from 10 to 100. peers/cuda follows the same rule.
const GPU_BATCH_TIME: Duration = Duration::from_millis(10);
/// Wall time is sampled for about this long.
const WALL_TIME: Duration = Duration::from_millis(100);
/// More samples than this in that time means calls of under 100 µs.
const MOSTLY_IDLE_SAMPLES: usize = 10;

/// Times cases on one device.
#[derive(Debug)]
pub struct Timer {
    gpu: Gpu,
    profiler: Profiler,
    busywork: (Iota, Buffer<u32>),
}

impl Timer {
    /// Fails on a device with no timestamps.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let busywork = (Iota::new(&KernelCache::new(gpu))?, gpu.zeroed(crate::largest_size(gpu))?);
        let timer = Self { gpu: gpu.clone(), profiler: Profiler::new(gpu)?, busywork };
        timer.warm_up(Duration::from_secs(1))?;
        Ok(timer)
    }

    fn warm_up(&self, time: Duration) -> Result<()> {
        self.keeping_warm(|| std::thread::sleep(time))
    }

    /// Keeps the card busy during host work between measurements. Left idle it lowers its clocks,
    /// and then runs 4 times slower for longer than a measurement takes.
    pub fn keeping_warm<R>(&self, work: impl FnOnce() -> R) -> Result<R> {
        let ((iota, words), (stop, stopped)) = (&self.busywork, mpsc::channel::<()>());
        let busy = move || -> Result<()> {
            while stopped.try_recv() == Err(TryRecvError::Empty)
                && self.gpu.info().device_type != wgpu::DeviceType::Cpu
            {
                self.gpu.run(|rec| (0..BATCH).try_for_each(|_| iota.record(rec, words, 0)))?;
                self.gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let (busy, result) = (scope.spawn(busy), work());
            drop(stop);
            busy.join().expect("the busywork panicked").map(|()| result)
        })
    }

    /// The GPU time of a call in each of `batches` batches of `calls`, which `watcher` profiles if it is enabled.
    ///
    /// Each batch stands between two empty timed passes, so that all it records is covered.
    pub fn gpu_times(
        &self,
        case: &Case,
        (batches, calls): (usize, u32),
        watcher: &Profiler,
    ) -> Result<Vec<Duration>> {
        let mark = |rec: &mut Recorder<'_>| {
            let timestamps = rec.timestamps("mark");
            let pass =
                wgpu::ComputePassDescriptor { label: None, timestamp_writes: timestamps.compute() };
            rec.encoder().begin_compute_pass(&pass);
        };
        self.gpu.run(|rec| {
            rec.set_observer(&self.profiler);
            for _ in 0..batches {
                let _batch = self.profiler.scope("batch");
                mark(rec);
                let mut watched = self.gpu.recorder(rec.encoder()).with_observer(watcher);
                (0..calls).try_for_each(|_| (case.record)(&mut watched))?;
                drop(watched);
                mark(rec);
            }
            Ok(())
        })?;
        let profile = self.profiler.end_frame().wait()?;
        let each = |batch: &Span| Some(batch.duration()? / calls);
        profile.spans().iter().map(each).collect::<Option<_>>().context("invalid timestamps")
    }

    /// How many calls of `case` make a batch.
    pub fn batch_calls(&self, case: &Case) -> Result<u32> {
        let call = self.gpu_times(case, (2, BATCH), &Profiler::default())?[1];
        Ok((GPU_BATCH_TIME.div_duration_f64(call) as u32).clamp(BATCH, 10 * BATCH))
    }

    /// The median GPU time of a call, over 11 batches of `calls`.
    pub fn median_gpu_time(&self, case: &Case, calls: u32, watcher: &Profiler) -> Result<Duration> {
        let times = self.gpu_times(case, (WARMING_BATCHES + SAMPLES, calls), watcher)?;
        Ok(median(times[WARMING_BATCHES..].to_vec()))
    }

    /// The same over 3 batches of 10, for sweeps of many cases.
    pub fn quick_gpu_time(&self, case: &Case) -> Result<Duration> {
        Ok(median(self.gpu_times(case, (4, BATCH), &Profiler::default())?.split_off(1)))
    }

    /// Runs `prepare` on each of `inputs` at once, with the card kept warm.
    pub fn prepared<T: Sync>(
        &self,
        inputs: &[T],
        prepare: impl Fn(&T) -> Result<Case> + Sync,
    ) -> Result<Vec<Case>> {
        self.keeping_warm(|| {
            std::thread::scope(|scope| {
                let jobs: Vec<_> =
                    inputs.iter().map(|input| scope.spawn(|| prepare(input))).collect();
                jobs.into_iter().map(|job| job.join().expect("a check panicked")).collect()
            })
        })?
    }

    /// The median wall time of recording, submitting and waiting for a batch of 10 calls, over 10.
    pub fn median_wall_time(&self, case: &Case) -> Result<Duration> {
        let batch = || -> Result<Duration> {
            let start = Instant::now();
            self.gpu.run(|rec| (0..BATCH).try_for_each(|_| (case.record)(rec)))?;
            self.gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
            Ok(start.elapsed() / BATCH)
        };
        let samples = (WALL_TIME.div_duration_f64(batch()? * BATCH) as usize).clamp(3, 201);
        let times = (0..samples).map(|_| batch()).collect::<Result<_>>()?;
        // Short calls leave the card mostly idle, and after a dozen such cases it would lower its clocks.
        if samples > MOSTLY_IDLE_SAMPLES {
            self.warm_up(WALL_TIME)?;
        }
        Ok(median(times))
    }
}

/// The middle one.
pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}
