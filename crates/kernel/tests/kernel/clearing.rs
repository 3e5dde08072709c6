//! Words are zeroed just before a call, by the dispatch that resolves its length if it has one.

use lanework_kernel::{Error, Grid, KernelCache, Recorder, wgpu};

use crate::device::{gpu, open, plainest};
use crate::lengths::{dispatching, increment_counted};
use crate::{INCREMENT, kernel, read};

#[test]
fn the_words_are_zeroed_before_the_kernel_runs_and_no_others() {
    // More than the clear has threads.
    let longest = (gpu().limits().max_storage_buffer_binding_size as usize / 4 - 3).min(300_001);
    for (start, len) in [(0, 0), (0, 1), (3, 64), (64, 65), (1, longest)] {
        let data = gpu().upload(&vec![7u32; start + len + 2]).unwrap();
        let (words, first) =
            (data.slice(start..start + len).unwrap(), data.slice(start..=start).unwrap());
        gpu()
            .run(|rec| kernel(INCREMENT).clear_and_record(rec, words, first, Grid::over(1)))
            .unwrap();
        let mut wanted = [vec![7; start], vec![0; len], vec![7; 2]].concat();
        wanted[start] += 1;
        assert!(read(&data) == wanted, "{len} words from {start}");
    }
}

#[test]
fn an_empty_grid_zeroes_them_too() {
    let data = gpu().upload(&[7u32; 3]).unwrap();
    gpu().run(|rec| kernel(INCREMENT).clear_and_record(rec, &data, &data, Grid::over(0))).unwrap();
    assert_eq!(read(&data), [0; 3]);
}

#[test]
fn one_dispatch_zeroes_and_resolves_for_later_calls_too() {
    let (labels, data) = dispatching(|rec, data, count| {
        let (increment, counted) = (kernel(INCREMENT), data.counted(count)?);
        increment.record(rec, data, Grid::over(data))?;
        increment.clear_and_record(rec, data.slice(1..3)?, counted, Grid::over(counted))?;
        increment_counted(rec, data, count)
    });
    assert_eq!(labels, ["main", "clear", "main", "main"]);
    assert_eq!(data[..4], [3, 2, 0, 1]);
}

#[test]
fn a_count_among_the_words_is_zero_though_it_was_resolved_before() {
    let (_, data) = dispatching(|rec, data, count| {
        let counted = data.counted(count)?;
        increment_counted(rec, data, count)?;
        kernel(INCREMENT).clear_and_record(rec, count, counted, Grid::over(counted))
    });
    assert_eq!(data[..3], [1, 1, 0]);
}

#[test]
fn a_count_beside_the_words_holds() {
    let counts = gpu().upload(&[3u32, 9]).unwrap();
    let (_, data) = dispatching(|rec, data, _| {
        let counted = data.counted(counts.slice(..1)?)?;
        kernel(INCREMENT).clear_and_record(rec, counts.slice(1..)?, counted, Grid::over(counted))
    });
    assert_eq!((&data[..4], read(&counts)), (&[1, 1, 1, 0][..], vec![3, 0]));
}

#[test]
fn a_refused_call_zeroes_and_resolves_nothing() {
    let sevens = gpu().upload(&[7u32; 3]).unwrap();
    let uniform = gpu().device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 16,
        usage: wgpu::BufferUsages::UNIFORM,
        mapped_at_creation: false,
    });
    let uniform = gpu().wrap::<u32>(uniform);
    let (labels, data) = dispatching(|rec, data, count| {
        let (increment, counted) = (kernel(INCREMENT), data.counted(count)?);
        let grid = Grid::over(counted);
        assert_refused!(increment.clear_and_record(rec, &sevens, (), grid), Error::Binding { .. });
        assert_refused!(
            increment.clear_and_record(rec, sevens.counted(count)?, counted, grid),
            Error::Invalid { .. }
        );
        assert_refused!(
            increment.clear_and_record(rec, &uniform, counted, grid),
            Error::MissingUsage { .. }
        );
        increment_counted(rec, data, count)
    });
    assert_eq!(labels, ["resolve_length", "main"]);
    assert_eq!((&data[..3], read(&sevens)), (&[1, 1, 0][..], vec![7; 3]));
}

#[test]
fn a_device_with_too_few_bindings_to_zero_runs_other_calls() {
    let limits = wgpu::Limits {
        max_storage_buffers_per_shader_stage: 3,
        // wgpu raises that to the larger of these.
        #[cfg(feature = "wgpu31")]
        max_storage_buffers_in_vertex_stage: 0,
        #[cfg(feature = "wgpu31")]
        max_storage_buffers_in_fragment_stage: 0,
        ..Default::default()
    };
    let gpu = open(plainest().limits(limits));
    let increment = KernelCache::new(&gpu).kernel(INCREMENT, "main").unwrap();
    let (data, count) = (gpu.upload(&[7u32; 2]).unwrap(), gpu.upload(&[1]).unwrap());
    let counted = data.counted(&count).unwrap();
    let record = |rec: &mut Recorder<'_>| {
        let grid = Grid::over(counted);
        assert_refused!(increment.clear_and_record(rec, &data, counted, grid), Error::Limit { .. });
        increment.record(rec, counted, grid)
    };
    gpu.run(record).unwrap();
    assert_eq!(gpu.read(&data).unwrap().wait().unwrap(), [8, 7]);
}
