//! `profile_frame PATH`: times nested scopes over 100 frames, prints the last frame's tree and
//! statistics over all of them, and writes a trace for Perfetto to PATH.

use std::collections::VecDeque;
use std::error::Error;

use lanework_kernel::{Grid, KernelCache};
use lanework_profiler::{Gpu, Profiler, Statistics, write_chrome_trace};

const FRAMES: usize = 100;
const PARTICLES: usize = 1 << 16;

const PHYSICS: &str = "
    struct Particle { height: f32, speed: f32 }
    @group(0) @binding(0) var<storage, read_write> particles: array<Particle>;

    @compute @workgroup_size(256)
    fn fall(@builtin(global_invocation_id) id: vec3u) {
        let p = particles[id.x];
        particles[id.x] = Particle(p.height + 0.01 * p.speed, p.speed - 0.098);
    }

    @compute @workgroup_size(256)
    fn bounce(@builtin(global_invocation_id) id: vec3u) {
        let p = particles[id.x];
        if p.height < 0.0 { particles[id.x] = Particle(-p.height, -p.speed); }
    }";

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: profile_frame PATH")?;
    let trace = std::fs::File::create(&path)?;

    let gpu = Gpu::new_blocking()?;
    let profiler = Profiler::new(&gpu)?;
    let kernels = KernelCache::new(&gpu);
    let (fall, bounce) = (kernels.kernel(PHYSICS, "fall")?, kernels.kernel(PHYSICS, "bounce")?);
    let particles = gpu.upload(&vec![[1.0f32, 0.0]; PARTICLES])?;
    let bytes = particles.raw().size();

    let (mut in_flight, mut profiles) = (VecDeque::new(), Vec::new());
    for _ in 0..FRAMES {
        gpu.run(|rec| {
            rec.set_observer(&profiler);
            let _frame = profiler.scope("frame");
            for _ in 0..2 {
                let _step = profiler.scope("step").with_bytes(3 * bytes);
                fall.record(rec, &particles, Grid::over(&particles))?;
                bounce.record(rec, &particles, Grid::over(&particles))?;
            }
            Ok(())
        })?;
        in_flight.push_back(profiler.end_frame());

        // Take the frames that the GPU has finished, and wait for none.
        while let Some(oldest) = in_flight.front_mut()
            && let Some(profile) = oldest.try_take()?
        {
            profiles.push(profile);
            in_flight.pop_front();
        }
    }
    for pending in in_flight {
        profiles.push(pending.wait()?);
    }
    assert!(profiles.iter().all(|profile| profile.passes().count() == 4));

    let mut statistics = Statistics::new();
    profiles.iter().for_each(|profile| statistics.add(profile));
    write_chrome_trace(trace, &profiles)?;
    println!("{gpu}\n\n{}\n\n{statistics}\n\nwrote {}", profiles[FRAMES - 1], path.display());
    Ok(())
}
