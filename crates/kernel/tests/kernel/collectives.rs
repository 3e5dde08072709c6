use lanework_kernel::{CodePath, Error, Grid, Operator, wgpu};

use crate::device::gpu;
use crate::{KERNELS, read, run};

const THREADS: usize = 64;

/// Composes maps `x -> x * a + b`, which does not commute.
const COMPOSE: &str = "
    fn identity() -> vec2u { return vec2u(1u, 0u); }
    fn combine(f: vec2u, g: vec2u) -> vec2u { return vec2u(f.x * g.x, f.y * g.x + g.y); }";

const SCAN_ROWS: &str = "
    @group(0) @binding(0) var<storage, read_write> maps: array<vec2u>;
    @group(0) @binding(1) var<storage, read_write> totals: array<vec2u>;
    @compute @workgroup_size(THREADS)
    fn main(thread: Thread, group: Workgroup) {
        let row = workgroup_index(group);
        let i = row * THREADS + thread_rank(thread);
        let own = maps[i];
        maps[i] = workgroup_scan(thread, own).before;
        let total = workgroup_reduce(thread, own);
        if thread_rank(thread) == 0u { totals[row] = total; }
    }";

fn check_scan_and_reduce(path: CodePath) -> Result<(), Error> {
    let kernels = KERNELS.with_code_path(path)?;
    let collectives = kernels.collectives(&Operator::<[u32; 2]>::wgsl(COMPOSE), THREADS as u32)?;
    let kernel = kernels.kernel(collectives.with(SCAN_ROWS), "main")?;

    let mut expected: Vec<_> = (0..3 * THREADS as u32).map(|i| [2 * i + 3, i * i + 1]).collect();
    let (maps, totals) = (gpu().upload(&expected)?, gpu().zeroed::<[u32; 2]>(3)?);
    run(&kernel, (&maps, &totals), Grid::over(&maps))?;

    let scan_row = |row: &mut [[u32; 2]]| {
        row.iter_mut().fold([1, 0], |[a, b], map| {
            let [c, d] = std::mem::replace(map, [a, b]);
            [a.wrapping_mul(c), b.wrapping_mul(c).wrapping_add(d)]
        })
    };
    assert_eq!(read(&totals), Vec::from_iter(expected.chunks_mut(THREADS).map(scan_row)));
    assert_eq!(read(&maps), expected);
    Ok(())
}

#[test]
fn portable_collectives_keep_their_order_in_your_kernel() {
    check_scan_and_reduce(CodePath::Portable).unwrap();
}

#[test]
fn subgroup_collectives_keep_their_order_in_your_kernel() {
    let supported = gpu().require(wgpu::Features::SUBGROUP, "the tuned code path");
    assert_eq!(check_scan_and_reduce(CodePath::Tuned), supported);
}

#[test]
fn an_unsuitable_workgroup_size_is_refused() {
    for threads in [0, 24, 2048] {
        let refused = KERNELS.collectives(&Operator::<u32>::sum(), threads);
        assert_refused!(refused, Error::Invalid { .. });
    }
}

/// A run that is meant to try another width must really have it.
#[test]
fn subgroups_are_as_wide_as_the_adapter_says() {
    const WIDTH: &str = "
        @group(0) @binding(0) var<storage, read_write> x: u32;
        @compute @workgroup_size(128)
        fn main(@builtin(local_invocation_index) i: u32) {
            let lanes = subgroupAdd(1u);
            if i == 0u { x = lanes; }
        }";
    match crate::KERNELS.kernel(WIDTH, "main") {
        Ok(kernel) => {
            let (width, info) = (crate::applied_to_one(&kernel), gpu().info());
            assert!((info.subgroup_min_size..=info.subgroup_max_size).contains(&width), "{width}");
        }
        Err(error) => {
            assert_eq!(Err(error), gpu().require(wgpu::Features::SUBGROUP, "a subgroup function"))
        }
    }
}
