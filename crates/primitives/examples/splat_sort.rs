//! Orders Gaussian splats for blending: culls them, then sorts the rest from far to near. It takes
//! one submit, and the number of visible splats never visits the host on the way.

mod support;

use std::process::ExitCode;

use bytemuck::{Pod, Zeroable};
use lanework_primitives::{By, Compact, Gpu, Input, Keep, KernelCache, Map, SortBy, element};

use support::{Outcome, check, exit_code};

const SPLATS: u32 = 500_000;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Splat {
    center: [f32; 3],
    opacity: f32,
}

const SPLAT: &str = "struct Splat { center: vec3f, opacity: f32 }";
element!(Splat { center, opacity } = SPLAT);

/// The rows of a view matrix, scaled so that the camera sees where |x| and |y| are under z.
type View = [[f32; 4]; 3];

const TO_VIEW: &str = "
    struct Params { view: mat3x4f }

    fn to_view(splat: Splat) -> vec3f { return vec4(splat.center, 1.0) * params().view; }";

const IS_VISIBLE: &str = "
    fn keep(splat: Splat, index: u32) -> bool {
        let seen = to_view(splat);
        return splat.opacity > 0.125 && max(abs(seen.x), abs(seen.y)) < seen.z;
    }";

const DEPTH: &str = "
    @group(1) @binding(0) var<storage> splats: array<Splat>;

    fn map(visible: u32, index: u32) -> f32 { return to_view(splats[visible]).z; }";

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Outcome {
    // Every number has so few bits that no product or sum rounds. The CPU and the GPU then agree
    // exactly, and many depths tie, which shows that the sort is stable.
    let view = [[0.75, 0.0, -0.625, 4.0], [0.0, 1.5, 0.0, -2.0], [0.625, 0.0, 0.75, 20.0]];
    let mut rng = fastrand::Rng::with_seed(1);
    let random_splat =
        |_| Splat { center: [(); 3].map(|()| f32::from(rng.i16(..)) / 512.0), opacity: rng.f32() };
    let splats: Vec<_> = (0..SPLATS).map(random_splat).collect();

    let gpu = Gpu::new_blocking()?;
    let order = on_gpu(&gpu, &splats, &view)?;
    check("order", &order, &on_cpu(&splats, &view))?;

    println!("{} of {SPLATS} splats are visible", order.len());
    println!("the farthest are {:?}", &order[..order.len().min(5)]);
    println!("{gpu} agrees with the CPU");
    Ok(())
}

fn on_gpu(gpu: &Gpu, splats: &[Splat], view: &View) -> Outcome<Vec<u32>> {
    let kernels = KernelCache::new(gpu);
    let cull = Compact::indices(&kernels, Keep::wgsl([TO_VIEW, IS_VISIBLE].concat()))?;
    let depth = Map::<u32, f32>::wgsl([SPLAT, TO_VIEW, DEPTH].concat());
    let sort = SortBy::new(&kernels, [By::map(depth).descending()])?;

    let splats = gpu.upload(splats)?;
    let (order, count) = (gpu.zeroed(splats.len())?, gpu.zeroed(1)?);

    let order = gpu.run(|rec| {
        let visible = cull.record(rec, Input::new(&splats).params(view), &order, &count)?;
        sort.record(rec, Input::new(visible).params(view).bind("splats", &splats), visible)?;
        rec.read(visible)
    })?;
    Ok(order.wait()?)
}

fn on_cpu(splats: &[Splat], view: &View) -> Vec<u32> {
    let depth_if_visible = |(splat, index): (&Splat, u32)| {
        let [x, y, z] = splat.center;
        let [right, up, depth] = view.map(|[a, b, c, d]| a * x + b * y + c * z + d);
        (splat.opacity > 0.125 && right.abs().max(up.abs()) < depth).then_some((depth, index))
    };
    let mut visible: Vec<_> = splats.iter().zip(0..).filter_map(depth_if_visible).collect();
    visible.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    visible.into_iter().map(|(_, index)| index).collect()
}
