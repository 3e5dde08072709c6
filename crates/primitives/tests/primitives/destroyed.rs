//! Building and recording on a destroyed device.

use lanework_primitives::*;

use crate::device::private_gpu;

const ADD: &str = "
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(64)
    fn add(at: Invocation) {
        if thread_index(at) < data_len() { data[thread_index(at)] += 1u; }
    }";

/// Four buffers of four elements, and one of one.
type Buffers = [Buffer<u32>; 5];
type Record = Box<dyn Fn(&mut Recorder<'_>, &Buffers) -> Result<()>>;
type Build = fn(&KernelCache) -> Result<Record>;

macro_rules! cases {
    ($kernels:ident, $rec:ident, $buffers:pat, $($new:expr => ($($argument:expr),+);)+) => {
        [$((stringify!($new), |$kernels| {
            let built = $new?;
            #[allow(unused_variables)]
            Ok(Box::new(move |$rec, $buffers| built.record($rec, $($argument),+).map(drop)))
        })),+]
    };
}

const CASES: [(&str, Build); 30] = cases! { kernels, rec, [a, b, c, d, one],
    kernels.kernel(ADD, "add") => (a, Grid::over(a));
    Iota::new(kernels) => (a, 0);
    Fill::<u32>::new(kernels) => (a, 7);
    Gather::<u32>::new(kernels) => (a, b, c);
    Scatter::<u32>::new(kernels) => (a, b, c);
    Reduce::<u32>::new(kernels, Operator::sum()) => (a, one);
    Scan::<u32>::new(kernels, Operator::sum()) => (a, b, Prefix::Inclusive);
    Compact::<u32>::new(kernels, Keep::wgsl("item > 0u")) => (a, b, one);
    Partition::<u32>::new(kernels, Keep::wgsl("item > 0u")) => (a, b, one);
    RunLength::<u32>::new(kernels) => (a, b, c, one);
    ReduceByKey::<u32, u32>::new(kernels, Operator::sum()) => (a, b, c, d, one);
    ScanByKey::<u32, u32>::new(kernels, Operator::sum()) => (a, b, c, Prefix::Inclusive);
    SegmentedReduce::<u32>::new(kernels, Operator::sum()) => (a, Segments::rows(4), one);
    SegmentedScan::<u32>::new(kernels, Operator::sum()) => (a, Segments::rows(2), b, Prefix::Inclusive);
    Histogram::<u32>::new(kernels) => (a, b, Bins::starting_at(0));
    Sort::<u32>::new(kernels) => (a, b, SortOptions::ascending());
    SortBy::<u32>::new(kernels, [By::item()]) => (a, b);
    MergeSort::<u32>::new(kernels, "a < b") => (a, b, SortOptions::ascending());
    SegmentedSort::<u32>::new(kernels) => (a, Segments::rows(2), b, SortOptions::ascending());
    TopK::<u32>::new(kernels) => (a, 1, one, TopOptions::largest());
    KthValue::<u32>::new(kernels) => (a, Ranks::median(), one);
    Merge::<u32>::new(kernels) => (a.slice(..3)?, one, b, MergeOptions::ascending());
    Search::<u32>::new(kernels) => (a, b, c, SearchOptions::lower_bound());
    SegmentOffsets::new(kernels) => (a, b);
    Expand::<u32, u32>::new(kernels, Map::wgsl("item"), "rank") => (a, b, one);
    Transform::<u32>::new(kernels, Map::wgsl("item + 1u")) => (a, b);
    AdjacentDifference::<u32>::new(kernels) => (a, b);
    ColumnReduce::<u32>::new(kernels, Operator::sum()) => (a, Matrix::of_width(2), b);
    ColumnScan::<u32>::new(kernels, Operator::sum()) => (a, Matrix::of_width(2), b, Prefix::Inclusive);
    IndirectArguments::new(kernels) => (a, b, Launch::instances(3));
};

fn destroy(gpu: &Gpu, is_polled: bool) {
    gpu.device().destroy();
    if is_polled {
        gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }
}

#[test]
fn nothing_builds() {
    for is_polled in [false, true] {
        let gpu = private_gpu();
        let kernels = KernelCache::new(&gpu);
        destroy(&gpu, is_polled);
        for kernels in [kernels, KernelCache::new(&gpu)] {
            for (name, build) in CASES {
                let error = build(&kernels).err();
                assert!(matches!(error, Some(Error::Device { .. })), "{name}: {error:?}");
            }
        }
    }
}

#[test]
fn nothing_records() {
    for is_polled in [false, true] {
        let gpu = private_gpu();
        let kernels = KernelCache::new(&gpu);
        let built = CASES.map(|(name, build)| (name, build(&kernels).unwrap()));
        let buffers = [4, 4, 4, 4, 1].map(|len| gpu.zeroed(len).unwrap());
        let profilers = [Profiler::default(), Profiler::new(&gpu).unwrap_or_default()];
        let encoder = || gpu.device().create_command_encoder(&Default::default());
        let mut cases = Vec::new();
        for (name, record) in &built {
            gpu.rehearse(|rec| record(rec, &buffers)).unwrap();
            cases.extend(profilers.iter().map(|profiler| (name, record, profiler, encoder())));
        }

        destroy(&gpu, is_polled);
        for (name, record, profiler, older_encoder) in cases {
            for mut encoder in [older_encoder, encoder()] {
                let result =
                    record(&mut gpu.recorder(&mut encoder).with_observer(profiler), &buffers);
                assert!(matches!(result, Err(Error::Device { .. })), "{name}: {result:?}");
                gpu.queue().submit([encoder.finish()]);
            }
            assert!(profiler.end_frame().wait().unwrap().is_empty(), "{name}");
        }
    }
}

#[test]
fn a_run_fails_if_the_device_is_destroyed_during_it() {
    let gpu = private_gpu();
    let kernels = KernelCache::new(&gpu);
    let built = CASES.map(|(_, build)| build(&kernels).unwrap());
    let buffers = [4, 4, 4, 4, 1].map(|len| gpu.zeroed(len).unwrap());
    let profiler = Profiler::new(&gpu).unwrap_or_default();
    let run = gpu.run(|rec| {
        rec.set_observer(&profiler);
        for is_polled in [false, true] {
            destroy(&gpu, is_polled);
            built.iter().for_each(|record| _ = record(rec, &buffers));
        }
        Ok(())
    });
    assert!(matches!(run, Err(Error::Device { .. })), "{run:?}");
    assert!(profiler.end_frame().wait().unwrap().passes().all(|pass| pass.duration().is_none()));
}

#[test]
fn the_hosts_encoder_can_be_finished_if_the_device_is_destroyed_while_recording() {
    let gpu = private_gpu();
    let kernels = KernelCache::new(&gpu);
    let built = CASES.map(|(_, build)| build(&kernels).unwrap());
    let buffers = [4, 4, 4, 4, 1].map(|len| gpu.zeroed(len).unwrap());
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut rec = gpu.recorder(&mut encoder);
    let read = rec.read(&buffers[0]).unwrap();
    destroy(&gpu, true);
    built.iter().for_each(|record| _ = record(&mut rec, &buffers));
    drop(rec);
    gpu.queue().submit([encoder.finish()]);
    assert_eq!(read.wait(), Err(ReadError::DeviceLost.into()));
}
