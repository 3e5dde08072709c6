//! Bins splats into the tiles of a screen, as a tiled rasteriser needs them: culls them, lists each in every tile
//! that it touches, sorts that list by tile and depth, and finds each tile's range. It has no kernel of its own.

mod support;

use std::ops::Range;
use std::process::ExitCode;

use bytemuck::{Pod, Zeroable};
use lanework_primitives::*;

use support::{Outcome, check, exit_code};

const SPLATS: usize = 100_000;
/// The tiles across and down, of 16 by 16 pixels.
const SCREEN: [i32; 2] = [120, 68];
const TILES: usize = (SCREEN[0] * SCREEN[1]) as usize;
const MOST_ENTRIES: usize = 1 << 20;

/// A splat once it is projected, in pixels.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Splat {
    center: [f32; 2],
    radius: f32,
    depth: f32,
}

element!(
    Splat { center, radius, depth } = "struct Splat { center: vec2f, radius: f32, depth: f32 }"
);

/// A visible splat, with the tiles that it touches.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Footprint {
    corner: [u32; 2],
    size: [u32; 2],
    depth: f32,
    splat: u32,
}

element!(
    Footprint { corner, size, depth, splat } =
        "struct Footprint { corner: vec2u, size: vec2u, depth: f32, splat: u32 }"
);

const CULL: &str = "
    struct Params { screen: vec2i }

    fn map(splat: Splat, index: u32) -> Footprint {
        let first = clamp(vec2i(floor((splat.center - splat.radius) / 16.0)), vec2(0), params().screen);
        let end = clamp(vec2i(floor((splat.center + splat.radius) / 16.0)) + 1, vec2(0), params().screen);
        return Footprint(vec2u(first), vec2u(end - first), splat.depth, index);
    }

    fn keep(splat: Splat, index: u32) -> bool { return splat.depth > 0.0 && all(map(splat, index).size > vec2(0u)); }";

/// A key is a tile over a depth. The bits of positive floats are in their order.
const KEY: &str = "
    struct Params { screen: vec2i }

    fn expand(seen: Footprint, index: u32, rank: u32) -> vec2u {
        let tile = seen.corner + vec2(rank % seen.size.x, rank / seen.size.x);
        return vec2(bitcast<u32>(seen.depth), tile.y * u32(params().screen.x) + tile.x);
    }";

/// Each tile's splats from near to far: those of tile t are `splats[offsets[t]..offsets[t + 1]]`.
struct Lists {
    offsets: Vec<u32>,
    splats: Vec<u32>,
}

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Outcome {
    // Quarters of a pixel never round, so the CPU and the GPU agree exactly.
    let mut rng = fastrand::Rng::with_seed(1);
    let random_splat = |_| Splat {
        center: [rng.i32(-800..8400), rng.i32(-800..5200)].map(|quarters| quarters as f32 / 4.0),
        radius: (400.0 / rng.u32(1..400) as f32).ceil(),
        depth: rng.i16(-500..5000).into(),
    };
    let splats = Vec::from_iter((0..SPLATS).map(random_splat));

    let gpu = Gpu::builder().limits(wgpu::Limits::default()).open_blocking()?;
    let (lists, expected) = (on_gpu(&gpu, &splats)?, on_cpu(&splats));
    check("offsets", &lists.offsets, &expected.offsets)?;
    check("splats", &lists.splats, &expected.splats)?;

    let fullest = lists.offsets.windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0);
    println!("{} entries in {TILES} tiles; the fullest has {fullest}", lists.splats.len());
    println!("{gpu} agrees with the CPU");
    Ok(())
}

fn on_gpu(gpu: &Gpu, splats: &[Splat]) -> Outcome<Lists> {
    let kernels = &KernelCache::new(gpu);
    let cull = Compact::<Splat, Footprint>::mapped(kernels, Keep::wgsl(CULL), Map::wgsl(CULL))?;
    let list = Expand::<Footprint, u64>::new(kernels, Map::wgsl("item.size.x * item.size.y"), KEY)?;
    let sort = Sort::<u64, u32>::new(kernels)?;
    let find_ranges = SegmentOffsets::<u64>::mapped(kernels, Map::wgsl("item.y"))?;

    let (splats, visible) = (gpu.upload(splats)?, gpu.zeroed(SPLATS)?);
    let (keys, sources) = (gpu.zeroed(MOST_ENTRIES)?, gpu.zeroed(MOST_ENTRIES)?);
    let (counts, offsets) = (gpu.zeroed(2)?, gpu.zeroed(TILES + 1)?);
    let (visible, sources, offsets) = gpu.run(|rec| {
        let visible =
            cull.record(rec, Input::new(&splats).params(&SCREEN), &visible, counts.slice(..1)?)?;
        let entries = Expanded::new(&keys).sources(&sources);
        let keys =
            list.record(rec, Input::new(visible).params(&SCREEN), entries, counts.slice(1..)?)?;
        let key_bits = 0..32 + TILES.next_power_of_two().ilog2();
        sort.record(
            rec,
            keys,
            keys,
            SortOptions::ascending().bits(key_bits).values(&sources, &sources),
        )?;
        find_ranges.record(rec, keys, &offsets)?;
        Ok((
            rec.read(visible)?,
            rec.read(sources.as_slice().with_length(keys)?)?,
            rec.read(&offsets)?,
        ))
    })?;

    // A rasteriser would read each entry's footprint, as this does.
    let visible = visible.wait()?;
    let splats = sources.wait()?.iter().map(|&source| visible[source as usize].splat).collect();
    Ok(Lists { offsets: offsets.wait()?, splats })
}

fn on_cpu(splats: &[Splat]) -> Lists {
    let mut tiles = vec![Vec::new(); TILES];
    for (index, splat) in (0..).zip(splats).filter(|(_, splat)| splat.depth > 0.0) {
        let touched = |axis: usize| -> Range<i32> {
            let tile = |pixel: f32| pixel.div_euclid(16.0) as i32;
            let [first, last] =
                [-splat.radius, splat.radius].map(|by| tile(splat.center[axis] + by));
            first.max(0)..SCREEN[axis].min(last + 1)
        };
        for y in touched(1) {
            touched(0).for_each(|x| tiles[(y * SCREEN[0] + x) as usize].push(index));
        }
    }
    let mut offsets = vec![0];
    for tile in &mut tiles {
        tile.sort_by(|&a: &u32, &b| splats[a as usize].depth.total_cmp(&splats[b as usize].depth));
        offsets.push(offsets[offsets.len() - 1] + tile.len() as u32);
    }
    Lists { offsets, splats: tiles.concat() }
}
