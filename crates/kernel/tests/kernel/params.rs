use bytemuck::{Pod, Zeroable};
use lanework_kernel::{Argument, Bindings, Entry, Error, Gpu, Grid, KernelCache, parameters, wgpu};

use crate::device::{gpu, open, plainest};
use crate::{KERNELS, kernel, read, run};

const AFFINE: &str = "
    struct Params { times: u32, plus: u32 }
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(4)
    fn main(at: Invocation) {
        let i = thread_index(at);
        if i < data_len() { data[i] = data[i] * params().times + params().plus; }
    }";

#[test]
fn calls_in_one_submit_keep_their_own_parameters_with_and_without_immediates() {
    for kernels in [KERNELS.clone(), KernelCache::new(&open(plainest()))] {
        let (gpu, affine) = (kernels.gpu(), kernels.kernel(AFFINE, "main").unwrap());
        let data = gpu.upload(&[1u32; 5]).unwrap();
        let read = gpu.run(|rec| {
            affine.record(rec, (data.slice(..3)?, Argument::params(&[2u32, 1])), Grid::over(5))?;
            let by_name = Bindings::new().params(&[3u32, 5]).bind("data", &data);
            affine.record(rec, by_name, Grid::over(5))?;
            rec.read(&data)
        });
        assert_eq!(read.unwrap().wait().unwrap(), [14, 14, 14, 8, 8]);
    }
}

#[test]
fn parameters_of_the_wrong_size_are_refused() {
    let data = gpu().zeroed::<u32>(1).unwrap();
    assert_refused!(
        run(&kernel(AFFINE), (&data, Argument::params(&1u32)), Grid::over(1)),
        Error::Binding { variable, reason } if variable == "params" && reason.contains("8 bytes")
    );
}

#[test]
fn declared_parameters_are_checked_field_by_field() {
    const SUM: &str = "
        struct Params { a: f32, b: vec3f }
        @group(0) @binding(0) var<storage, read_write> sum: f32;
        @compute @workgroup_size(1) fn main() { sum = params().a + params().b.x; }";
    macro_rules! declare {
        ($name:ident { $($field:ident: $ty:ty),+ }) => {
            #[derive(Clone, Copy, Pod, Zeroable)]
            #[repr(C)]
            struct $name { $($field: $ty),+ }
            parameters!($name { a, b });
        };
    }
    declare!(Padded { a: f32, gap: [u32; 3], b: [f32; 3], end: u32 });
    declare!(Mispadded { a: f32, b: [f32; 3], end: [u32; 4] });
    declare!(Mistyped { a: u32, gap: [u32; 3], b: [f32; 3], end: u32 });

    let (kernel, sum) = (kernel(SUM), gpu().zeroed::<f32>(1).unwrap());
    let call = |params| run(&kernel, (&sum, params), Grid::over(1));
    let padded = Padded { a: 1.0, b: [2.0; 3], ..Padded::zeroed() };
    let (mispadded, mistyped) = (Mispadded::zeroed(), Mistyped::zeroed());
    call(Argument::checked_params(&padded)).unwrap();
    assert_refused!(
        call(Argument::checked_params(&mispadded)),
        Error::Layout { reason, .. } if reason.starts_with("`b` is 12 bytes at offset 16")
    );
    assert_refused!(
        call(Argument::checked_params(&mistyped)),
        Error::Layout { reason, .. } if reason == "`a` is f32 in WGSL, and u32 in Rust"
    );
    assert_eq!(read(&sum), [3.0]);
}

#[test]
fn parameters_past_the_limit_on_a_uniform_are_refused() {
    let limits = wgpu::Limits { max_uniform_buffer_binding_size: 16, ..Default::default() };
    let gpu = open(plainest().limits(limits));
    let affine = KernelCache::new(&gpu).kernel(AFFINE, "main").unwrap();
    let data = gpu.zeroed::<u32>(1).unwrap();
    assert_refused!(
        gpu.run(|rec| affine.record(rec, (&data, Argument::params(&[1u32; 2])), Grid::over(1))),
        Error::Limit { limit: 16, limit_name: "max_uniform_buffer_binding_size", .. }
    );
}

/// Zero on the backends that keep no report.
fn allocated_bytes(gpu: &Gpu) -> u64 {
    gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    gpu.device().generate_allocator_report().map_or(0, |report| report.total_allocated_bytes)
}

#[test]
fn ten_thousand_frames_with_no_readback_take_bounded_memory() {
    // With no immediates and a GPU length, each frame takes both uniform space and scratch.
    let gpu = open(plainest());
    let affine = KernelCache::new(&gpu).kernel(AFFINE, "main").unwrap();
    let (data, count) = (gpu.zeroed::<u32>(2).unwrap(), gpu.upload(&[1]).unwrap());
    let bindings = (data.counted(&count).unwrap(), Argument::params(&[1u32, 1]));
    let frame = |_| gpu.run(|rec| affine.record(rec, bindings, Grid::over(2))).unwrap();

    (0..100).for_each(frame);
    let (scratch, bytes) = (gpu.scratch_stats(), allocated_bytes(&gpu));
    (100..10_000).for_each(frame);
    assert_eq!(gpu.scratch_stats(), scratch);
    assert!(allocated_bytes(&gpu) <= bytes + (256 << 10));
    assert_eq!(gpu.read(&data).unwrap().wait().unwrap(), [10_000, 0]);
}

const OVERRIDDEN: &str = "
    override WIDTH: u32;
    @id(7) override STEP: i32 = 1;
    @group(0) @binding(0) var<storage, read_write> data: array<i32>;
    @compute @workgroup_size(WIDTH)
    fn main(at: Invocation) {
        let i = thread_index(at);
        if i < grid_len() { data[i] += STEP * i32(at.local); }
    }";

fn with_width(width: impl Into<f64>) -> Entry {
    Entry::new("main").override_value("WIDTH", width)
}

#[test]
fn overrides_set_constants_and_the_workgroups_size() {
    for (entry, width, expected) in [
        (with_width(2), 2, [0, 1, 0, 1, 0]),
        (with_width(3).override_value("STEP", -2), 3, [0, -2, -4, 0, -2]),
    ] {
        let kernel = KERNELS.kernel(OVERRIDDEN, entry).unwrap();
        let data = gpu().zeroed::<i32>(5).unwrap();
        run(&kernel, (&data,), Grid::over(&data)).unwrap();
        assert_eq!((kernel.workgroup_size(), read(&data)), ([width, 1, 1], expected.to_vec()));
    }
}

#[test]
fn bad_overrides_are_refused() {
    let compile = |entry| KERNELS.kernel(OVERRIDDEN, entry);
    let unknown = with_width(1).override_value("STRIDE", 1);
    assert_refused!(compile(unknown), Error::Invalid { argument, .. } if argument == "STRIDE");
    for entry in [Entry::new("main"), with_width(0), with_width(-1), with_width(f64::NAN)] {
        assert_refused!(compile(entry), Error::Invalid { .. });
    }
    assert_refused!(compile(with_width(1 << 13)), Error::Limit { value: 8192, .. });
}
