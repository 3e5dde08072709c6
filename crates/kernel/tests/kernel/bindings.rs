use lanework_kernel::wgpu::BufferUsages as Usage;
use lanework_kernel::{Bindings, Buffer, Error, Gpu, Grid, Kernel};

use crate::device::gpu;
use crate::{INCREMENT, KERNELS, kernel, read, run};

/// Declared out of order, and with nothing in group 1.
const MIXED: &str = "
    @group(2) @binding(0) var<storage, read_write> sums: array<f32>;
    @group(0) @binding(5) var<uniform> scale: vec4f;
    @group(0) @binding(1) var<storage> pairs: array<vec2i>;
    @compute @workgroup_size(1)
    fn weigh(@builtin(global_invocation_id) id: vec3u) {
        sums[id.x] = dot(vec2f(pairs[id.x]), scale.xy);
    }
    @compute @workgroup_size(1)
    fn negate(@builtin(global_invocation_id) id: vec3u) { sums[id.x] = -sums[id.x]; }";

type Pairs = Buffer<[i32; 2]>;

fn mixed() -> (Kernel, Pairs, Buffer<[f32; 4]>, Buffer<f32>) {
    (
        KERNELS.kernel(MIXED, "weigh").unwrap(),
        gpu().upload(&[[1, 2], [3, -4]]).unwrap(),
        gpu().buffer().usage(Usage::UNIFORM).upload(&[[10.0, 0.5, 0.0, 0.0]]).unwrap(),
        gpu().zeroed(2).unwrap(),
    )
}

#[test]
fn positions_follow_group_and_binding() {
    let (weigh, pairs, scale, sums) = mixed();
    run(&weigh, (&pairs, &scale, &sums), Grid::over(2)).unwrap();
    assert_eq!(read(&sums), [11.0, 28.0]);
}

#[test]
fn a_raw_buffer_binds_whole_if_it_holds_whole_elements() {
    let (weigh, pairs, scale, sums) = mixed();
    run(&weigh, (pairs.raw(), scale.raw(), sums.raw()), Grid::over(2)).unwrap();
    assert_eq!(read(&sums), [11.0, 28.0]);

    let ragged = gpu().zeroed::<i32>(3).unwrap();
    let refused = run(&weigh, (ragged.raw(), &scale, &sums), Grid::over(1));
    assert_refused!(refused, Error::Binding { reason, .. } if reason.contains("8-byte elements"));
}

#[test]
fn one_set_of_names_serves_every_entry_point() {
    let (weigh, pairs, scale, sums) = mixed();
    let negate = KERNELS.kernel(MIXED, "negate").unwrap();
    let all = Bindings::new().bind("sums", &sums).bind("scale", &scale).bind("pairs", &pairs);
    let recorded = gpu().run(|rec| {
        weigh.record(rec, all.clone(), Grid::over(2))?;
        negate.record(rec, all, Grid::over(1))
    });
    assert_eq!((recorded, read(&sums)), (Ok(()), vec![-11.0, 28.0]));
}

#[test]
fn a_bad_binding_is_named_and_leaves_the_encoder_working() {
    let (weigh, pairs, scale, sums) = mixed();
    let sampler = gpu().device().create_sampler(&Default::default());
    let inputs = || Bindings::new().bind("pairs", &pairs).bind("scale", &scale);
    let mistakes = [
        (inputs(), "`sums`: nothing was given"),
        (inputs().bind("sums", &sums).bind("sums", &sums), "`sums`: it was given twice"),
        (inputs().bind("sum", &sums), "`sum`: the kernel takes"),
        ((&pairs, &scale, &sums, &sums).into(), "`argument 4`"),
        (inputs().bind("sums", &sampler), "`sums`: it takes a buffer, and was given a sampler"),
        (inputs().bind("sums", &pairs), "`sums`: its elements are 4 bytes in WGSL, and 8"),
        (inputs().bind("sums", sums.slice(1..).unwrap()), "index from `sums_start()`"),
        (inputs().bind("sums", sums.slice(..0).unwrap()), "stop at `sums_len()`"),
    ];
    let recorded = gpu().run(|rec| {
        for (bindings, expected) in mistakes {
            assert_refused!(
                weigh.record(rec, bindings, Grid::over(1)),
                error @ Error::Binding { .. } if error.to_string().contains(expected)
            );
        }
        weigh.record(rec, (&pairs, &scale, &sums), Grid::over(2))
    });
    assert_eq!((recorded, read(&sums)), (Ok(()), vec![11.0, 28.0]));
}

#[test]
fn a_missing_usage_is_named() {
    let (weigh, pairs, _, sums) = mixed();
    let not_uniform = gpu().zeroed::<[f32; 4]>(1).unwrap();
    let missing = Error::MissingUsage { argument: "scale".into(), usage: Usage::UNIFORM };
    assert_eq!(run(&weigh, (&pairs, &not_uniform, &sums), Grid::over(2)), Err(missing));
}

#[test]
fn one_buffer_cannot_be_both_read_and_written_even_at_different_ranges() {
    let (weigh, _, scale, _) = mixed();
    let both = gpu().zeroed::<f32>(128).unwrap();
    let pairs = both.slice(..4).unwrap().cast::<[i32; 2]>().unwrap();
    assert_refused!(
        run(&weigh, (pairs, &scale, both.slice(64..).unwrap()), Grid::over(2)),
        Error::Aliased { first, second, .. } if first == "pairs" && second == "sums"
    );
}

#[test]
fn one_buffer_can_be_written_through_two_bindings_that_do_not_overlap() {
    let swap = kernel(
        "@group(0) @binding(0) var<storage, read_write> a: u32;
        @group(0) @binding(1) var<storage, read_write> b: u32;
        @compute @workgroup_size(1) fn main() { let old = a; a = b; b = old; }",
    );
    let data = gpu().upload(&Vec::from_iter(0..65u32)).unwrap();
    let (first, last) = (data.slice(..1).unwrap(), data.slice(64..).unwrap());
    run(&swap, (first, last), Grid::over(1)).unwrap();
    assert_refused!(run(&swap, (last, last), Grid::over(1)), Error::Aliased { .. });
    assert_eq!([read(first), read(last)], [[64], [0]]);
}

#[test]
fn what_belongs_to_another_gpu_is_refused() {
    let other = Gpu::adopt(gpu().device().clone(), gpu().queue().clone());
    let (ours, theirs) = (gpu().zeroed::<u32>(1).unwrap(), other.zeroed::<u32>(1).unwrap());
    let increment = kernel(INCREMENT);
    let foreign = |argument: &str| Err(Error::ForeignGpu { argument: argument.into() });
    assert_eq!(run(&increment, (&theirs,), Grid::over(1)), foreign("data"));
    assert_eq!(run(&increment, (ours.counted(&theirs).unwrap(),), Grid::over(1)), foreign("count"));
    assert_eq!(other.run(|rec| increment.record(rec, &theirs, Grid::over(1))), foreign("main"));
}

#[test]
fn accessors_let_a_slice_start_and_end_anywhere() {
    for range in [0..0, 0..1, 1..3, 63..66, 64..70, 70..70] {
        let data = gpu().zeroed::<u32>(70).unwrap();
        run(&kernel(INCREMENT), (data.slice(range.clone()).unwrap(),), Grid::over(70)).unwrap();
        assert_eq!(read(&data), Vec::from_iter((0..70).map(|i| u32::from(range.contains(&i)))));
    }
}
