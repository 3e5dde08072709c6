//! How long primitives take to build. Each job is a new process, with the driver's own cache off.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use bytemuck::{Pod, Zeroable};
use lanework_fft::{Complex, Fft, Plan};
use lanework_primitives::{
    Compact, Element, Gpu, Iota, Keep, KernelCache, Operator, Prefix, Reduce, ReduceByKey, Scan,
    Sort, element,
};
use lanework_testkit::census;

use crate::{idle, timed};

pub fn run_all() -> Result<()> {
    let folder = tempfile::tempdir()?;
    // The second finds the disk cache of the first.
    for job in ["usual", "usual", "ahead", "by-key", "largest", "fft", "link"] {
        let mut again = std::process::Command::new(std::env::current_exe()?);
        again.arg(job).arg(folder.path());
        again.env("__GL_SHADER_DISK_CACHE", "0").env("MESA_SHADER_CACHE_DISABLE", "true");
        ensure!(again.status()?.success(), "the start-up run failed");
    }
    Ok(())
}

pub fn run(gpu: &Gpu, job: &str, folder: &str) -> Result<()> {
    match job {
        "usual" => with_disk_cache(gpu, folder),
        "ahead" => while_frames_go_on(gpu),
        "by-key" => by_key(gpu),
        "largest" => largest_scan(gpu),
        "fft" => plan_ffts(gpu),
        "link" => link_a_scan(gpu),
        _ => bail!("there is no job `{job}`"),
    }
}

fn build_usual(kernels: &KernelCache) -> lanework_primitives::Result<()> {
    Scan::<u32>::new(kernels, Operator::sum())?;
    Reduce::<u32>::new(kernels, Operator::sum())?;
    Compact::<u32>::new(kernels, Keep::flagged())?;
    Sort::<u32, u32>::new(kernels).map(drop)
}

fn with_disk_cache(gpu: &Gpu, folder: &str) -> Result<()> {
    let start = Instant::now();
    let kernels = KernelCache::with_disk_cache(gpu, folder);
    build_usual(&kernels)?;
    let cache = if kernels.loaded_from_disk() { "warm" } else { "cold" };
    println!(
        "building scan, reduce, compaction and sort with a {cache} disk cache: {:.2?}",
        start.elapsed()
    );
    kernels.save()?;
    Ok(())
}

fn while_frames_go_on(gpu: &Gpu) -> Result<()> {
    let kernels = KernelCache::new(gpu);
    let (iota, words) = (Iota::new(&kernels)?, gpu.zeroed(1 << 16)?);
    let frame = || timed(|| gpu.run(|rec| iota.record(rec, &words, 0)).map(|()| idle(gpu))?);
    frame()?;
    let (start, mut building, mut longest) =
        (Instant::now(), kernels.build(build_usual), Duration::ZERO);
    while building.try_take()?.is_none() {
        longest = longest.max(frame()?);
    }
    println!(
        "the same and their rarer pipelines, on a thread: {:.2?}, with frames of up to {longest:.1?}",
        start.elapsed()
    );
    Ok(())
}

/// The first link also reads the library's files, and runs code that is in no cache.
fn link_a_scan(gpu: &Gpu) -> Result<()> {
    let programs = census::programs_for(KernelCache::new(gpu).tuning());
    let (_, scan) =
        programs.iter().find(|(name, _)| name.starts_with("scan")).context("no scan")?;
    let link = |_| timed(|| Ok(scan.link(Default::default()).map(drop)?));
    let mut times = (0..102).map(link).collect::<Result<Vec<_>>>()?;
    times[1..].sort();
    println!("linking a scan: {:.2?} at first, and then {:.2?}", times[0], times[51]);
    Ok(())
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Bytes48 {
    rows: [[f32; 4]; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Bytes256 {
    rows: [[f32; 4]; 16],
}

element!(Bytes48 { rows } = "struct Bytes48 { rows: array<vec4f, 3> }");
element!(Bytes256 { rows } = "struct Bytes256 { rows: array<vec4f, 16> }");

fn sum<T: Element>() -> Operator<T> {
    let each = (0..size_of::<T>() / 16).map(|row| format!("a.rows[{row}] + b.rows[{row}]"));
    let sums = each.collect::<Vec<_>>().join(", ");
    Operator::wgsl(format!(
        "fn identity() -> Value {{ return Value(); }}
         fn combine(a: Value, b: Value) -> Value {{ return Value(array({sums})); }}"
    ))
}

/// Enough for several workgroups. A software driver compiles only at a pipeline's first dispatch.
const ITEMS: usize = 10_000;

fn by_key(gpu: &Gpu) -> Result<()> {
    let (keys, unique, count) = (gpu.zeroed::<u32>(ITEMS)?, gpu.zeroed(ITEMS)?, gpu.zeroed(1)?);
    let (items, totals) = (gpu.zeroed(ITEMS)?, gpu.zeroed(ITEMS)?);
    let time = timed(|| {
        let reduce = ReduceByKey::new(&KernelCache::new(gpu), sum::<Bytes48>())?;
        gpu.run(|rec| reduce.record(rec, &keys, &items, &unique, &totals, &count))?;
        idle(gpu)
    })?;
    println!("building and first running a reduction by key of 48-byte structs: {time:.2?}");
    Ok(())
}

fn largest_scan(gpu: &Gpu) -> Result<()> {
    let (items, sums) = (gpu.zeroed(ITEMS)?, gpu.zeroed(ITEMS)?);
    let time = timed(|| {
        let scan = Scan::new(&KernelCache::new(gpu), sum::<Bytes256>())?;
        gpu.run(|rec| scan.record(rec, &items, &sums, Prefix::Inclusive))?;
        idle(gpu)
    })?;
    println!("building and first running a scan of 256-byte structs: {time:.2?}");
    Ok(())
}

fn plan_ffts(gpu: &Gpu) -> Result<()> {
    let shapes: [&[usize]; 8] =
        [&[4096], &[1000], &[1009], &[4093], &[1 << 20], &[1_048_573], &[1080, 1920], &[256; 3]];
    for sides in shapes {
        let time = timed(|| {
            Fft::new(&KernelCache::new(gpu), Plan::<Complex<f32>>::forward(sides))
                .map(drop)
                .map_err(Into::into)
        })?;
        println!("planning an FFT of {sides:?}: {time:.2?}");
    }
    Ok(())
}
