use std::sync::LazyLock;

use lanework_kernel::{Error, Grid, KernelCache, Length, Tiling, wgpu};

use crate::device::{gpu, open, plainest};
use crate::{INCREMENT, kernel, read, run};

/// Finds how many threads were launched in each dimension.
const EXTENT: &str = "
    @group(0) @binding(0) var<storage, read_write> extent: array<atomic<u32>, 3>;
    @compute @workgroup_size(4, 2, 1)
    fn main(@builtin(global_invocation_id) id: vec3u) {
        for (var axis = 0; axis < 3; axis++) { atomicMax(&extent[axis], id[axis] + 1u); }
    }";

fn extent(grid: Grid<'_>) -> Result<Vec<u32>, Error> {
    let extent = gpu().zeroed::<u32>(3)?;
    run(&kernel(EXTENT), (&extent,), grid).map(|()| read(&extent))
}

#[test]
fn grids_count_workgroups_threads_or_tiles() {
    assert_eq!(extent(Grid::workgroups([2, 3, 4])).unwrap(), [8, 6, 4]);
    assert_eq!(extent(Grid::threads([5, 4, 3])).unwrap(), [8, 4, 3]);
    assert_eq!(extent(Grid::threads([5, 0, 3])).unwrap(), [0, 0, 0]);
    assert_eq!(extent(Grid::tiled(201, Tiling::of(100))).unwrap(), [12, 2, 1]);
    assert_eq!(extent(Grid::tiled(900, Tiling::of(1).at_most(3).plus(1))).unwrap(), [16, 2, 1]);
}

#[test]
fn a_grid_can_come_from_the_gpu() {
    let indirect = gpu().buffer().usage(wgpu::BufferUsages::INDIRECT);
    let arguments = indirect.upload(&[9u32, 2, 3, 4]).unwrap();
    let (count, counts) = (arguments.slice(..1).unwrap(), arguments.slice(1..).unwrap());
    assert_eq!(extent(Grid::indirect(counts)).unwrap(), [8, 6, 4]);
    assert_eq!(extent(Grid::over(Length::counted(count, 80).unwrap())).unwrap(), [8, 2, 1]);

    assert_refused!(extent(Grid::indirect(&arguments)), Error::Length { len: 4, needed: 3, .. });
    assert_refused!(extent(Grid::indirect(&gpu().zeroed(3).unwrap())), Error::MissingUsage { .. });
    let own_arguments = run(&kernel(EXTENT), (&arguments,), Grid::indirect(counts));
    assert_refused!(own_arguments, Error::Aliased { .. });
}

#[test]
fn a_grid_past_the_limit_is_an_error_and_never_clamped() {
    let over = gpu().limits().max_compute_workgroups_per_dimension + 1;
    let huge = [Grid::threads([u32::MAX; 3]), Grid::over(usize::MAX)];
    let just_over = [Grid::workgroups([1, over, 1]), Grid::over(over as usize * 8)];
    for grid in huge.into_iter().chain(just_over) {
        assert_refused!(extent(grid), Error::Limit { .. });
    }
    assert_refused!(extent(Grid::tiled(1, Tiling::of(0))), Error::Invalid { .. });
}

#[test]
fn a_grid_that_would_wrap_thread_index_is_refused() {
    let data = gpu().zeroed::<u32>(1).unwrap();
    for grid in [Grid::workgroups([1025, 1024, 1024]), Grid::over(u32::MAX as usize + 1)] {
        let rehearsed = gpu().rehearse(|rec| kernel(INCREMENT).record(rec, &data, grid));
        assert_refused!(rehearsed, Error::Limit { .. });
    }
}

#[test]
fn a_kernel_never_sees_the_stale_tail() {
    for (count, expected) in [(0, [7, 8, 9, 5]), (1, [8, 8, 9, 5])]
        .into_iter()
        .chain([3, 4, u32::MAX].map(|count| (count, [8, 9, 10, 5])))
    {
        // The count lies in the very buffer that is written.
        let data = gpu().upload(&[7, 8, 9, 5, count]).unwrap();
        let kept = data.slice(..3).unwrap().counted(data.slice(4..).unwrap()).unwrap();
        run(&kernel(INCREMENT), (kept,), Grid::over(kept)).unwrap();
        assert_eq!(read(&data)[..4], expected, "count {count}");
    }
}

#[test]
fn a_kernel_that_cannot_see_a_gpu_length_refuses_it() {
    let (data, count) = (gpu().zeroed::<u32>(3).unwrap(), gpu().zeroed(1).unwrap());
    let counted = data.counted(&count).unwrap();
    assert_refused!(
        run(&kernel(EXTENT), (counted,), Grid::over(counted)),
        Error::Binding { reason, .. } if reason.contains("`extent_len()`")
    );
}

/// Kernels for a device with 8 workgroups a dimension, and 4 KiB a binding.
static CRAMPED: LazyLock<KernelCache> = LazyLock::new(|| {
    KernelCache::new(&open(plainest().limits(wgpu::Limits {
        max_compute_workgroups_per_dimension: 8,
        max_storage_buffer_binding_size: 4096,
        ..Default::default()
    })))
});

#[test]
fn thread_index_goes_past_the_limit_of_one_dimension() {
    let (gpu, increment) = (CRAMPED.gpu(), CRAMPED.kernel(INCREMENT, "main").unwrap());
    for len in [8 * 4, 9 * 4 + 1, 64 * 4 + 1, 1000] {
        let (data, count) = (gpu.zeroed::<u32>(1024).unwrap(), gpu.upload(&[len as u32]).unwrap());
        let read = gpu.run(|rec| {
            increment.record(rec, &data, Grid::over(Length::counted(&count, 1024)?))?;
            increment.record(rec, (data.slice(..len)?,), Grid::over(len))?;
            rec.read(data.slice(..len)?)
        });
        assert_eq!(read.unwrap().wait().unwrap(), vec![2; len]);
    }
}

#[test]
fn what_folding_and_one_binding_cannot_hold_is_refused() {
    let (gpu, increment) = (CRAMPED.gpu(), CRAMPED.kernel(INCREMENT, "main").unwrap());
    let data = gpu.zeroed::<u32>(1025).unwrap();
    let call = |len, threads| {
        gpu.run(|rec| increment.record(rec, (data.slice(..len)?,), Grid::over(threads)))
    };
    assert_refused!(call(1, 512 * 4 + 1), Error::Limit { value: 513, limit: 512, .. });
    assert_refused!(call(1025, 1), Error::Limit { value: 4100, limit: 4096, .. });
}

#[test]
fn a_struct_of_builtins_has_the_grids_size_in_a_helper() {
    const SIZES: &str = "
        struct Mine { @builtin(num_workgroups) grid: vec3u, @builtin(workgroup_id) id: vec3u }
        @group(0) @binding(0) var<storage, read_write> seen: array<vec2u>;
        fn size_of(mine: Mine) -> u32 { return mine.grid.x * mine.grid.y; }
        @compute @workgroup_size(1)
        fn main(mine: Mine, group: Workgroup, at: Invocation) {
            seen[workgroup_index(group)] = vec2(size_of(mine), thread_index(at));
        }";
    let seen = gpu().zeroed::<[u32; 2]>(6).unwrap();
    run(&kernel(SIZES), &seen, Grid::workgroups([3, 2, 1])).unwrap();
    assert_eq!(read(&seen), [0, 1, 2, 3, 4, 5].map(|index| [6, index]));
}
