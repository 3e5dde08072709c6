use lanework_kernel::{CodePath, Entry, Error, Grid, KernelCache, Operator, f16, wgpu};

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

fn each_path() -> impl Iterator<Item = KernelCache> {
    let has_subgroups = gpu().features().contains(wgpu::Features::SUBGROUP);
    let paths = [CodePath::Portable].into_iter().chain(has_subgroups.then_some(CodePath::Tuned));
    paths.map(|path| KERNELS.with_code_path(path).unwrap())
}

/// Gives each thread the sum of the ranks before its own.
fn rank_sums(size: &str, more_parameters: &str) -> String {
    format!(
        "override WIDTH = 64u;
         @group(0) @binding(0) var<storage, read_write> sums: array<u32>;
         @compute @workgroup_size({size})
         fn main(thread: Thread, {more_parameters}) {{
             sums[thread_rank(thread)] = workgroup_scan(thread, thread_rank(thread)).before;
         }}"
    )
}

#[test]
fn collectives_in_a_workgroup_of_another_size_are_refused() {
    for kernels in each_path() {
        let collectives = kernels.collectives(&Operator::<u32>::sum(), 64).unwrap();
        for size in ["32", "128", "THREADS, 2", "WIDTH"] {
            let entry = Entry::new("main").override_value("WIDTH", 16);
            assert_refused!(
                kernels.kernel(collectives.clone().with(rank_sums(size, "")), entry),
                Error::Shader { line: 4, message, .. } if message.contains("collectives for 64")
            );
        }
    }
}

#[test]
fn a_kernel_that_takes_a_thread_runs_on_both_paths() {
    let shapes = [
        ("THREADS", "at: Invocation"),
        ("THREADS", "@builtin(local_invocation_index) i: u32, group: Workgroup, at: Invocation"),
        ("8, 8", "@builtin(local_invocation_id) place: vec3u"),
        ("4, 4, 4", ""),
        ("WIDTH", ""),
    ];
    for (kernels, (size, more)) in
        each_path().flat_map(|on| shapes.map(|shape| (on.clone(), shape)))
    {
        let collectives = kernels.collectives(&Operator::<u32>::sum(), 64).unwrap();
        let kernel = kernels.kernel(collectives.with(rank_sums(size, more)), "main").unwrap();
        let sums = gpu().zeroed::<u32>(64).unwrap();
        run(&kernel, &sums, Grid::workgroups([1; 3])).unwrap();
        let triangles: Vec<_> = (0..64u32).map(|rank| rank * rank.saturating_sub(1) / 2).collect();
        assert_eq!(read(&sums), triangles, "{size}; {more}");
    }
}

#[test]
fn collectives_of_floats_have_their_identity_and_room_to_add() {
    const TOTAL: &str = "
        @group(0) @binding(0) var<storage, read_write> items: array<Value>;
        @compute @workgroup_size(THREADS)
        fn main(thread: Thread) {
            let i = thread_rank(thread);
            let total = workgroup_reduce(thread, select(identity(), items[i % 4u], i < 4u));
            storageBarrier();
            if i == 0u { items[0] = combine(total, items[4]); }
        }";
    for kernels in each_path() {
        let least = kernels.collectives(&Operator::<f32>::min(), 16).unwrap().with(TOTAL);
        let items = gpu().upload(&[3.0f32, 2.0, 4.0, 5.0, 6.0]).unwrap();
        run(&kernels.kernel(least, "main").unwrap(), &items, Grid::over(1)).unwrap();
        assert_eq!(read(&items)[0], 2.0);

        let sum = kernels.collectives(&Operator::<f16>::sum(), 16).unwrap().with(TOTAL);
        let sum = kernels.kernel(sum, "main");
        assert_eq!(sum.clone().map(drop), gpu().require(wgpu::Features::SHADER_F16, "f16"));
        let items = gpu().upload(&[6e4, 6e4, -6e4, -6e4, 1.0].map(f16::from_f32)).unwrap();
        if let Ok(sum) = sum {
            run(&sum, &items, Grid::over(1)).unwrap();
            assert_eq!(read(&items)[0], f16::ONE);
        }
    }
}
