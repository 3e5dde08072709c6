use fastrand::Rng;
use lanework_primitives::authoring::element_type;
use lanework_primitives::*;

use crate::support::*;

/// Each output is its source and its rank.
fn telling(kernels: &KernelCache) -> Expand<u32, [u32; 2]> {
    Expand::new(kernels, Map::wgsl("item"), "vec2(index, rank)").unwrap()
}

fn told(counts: &[u32], most: usize) -> Vec<[u32; 2]> {
    reference::expansion(counts).take(most).map(Into::into).collect()
}

/// Even, mostly none, or all in a few.
fn counts_shaped(rng: &mut Rng, len: usize, shape: usize) -> Vec<u32> {
    let count = |_| match shape % 5 {
        0 => rng.u32(..5),
        1 => 1,
        2 => u32::from(rng.u8(..) == 0) * rng.u32(..600),
        3 => 0,
        _ => (rng.f32().powi(30) * 90.0) as u32,
    };
    (0..len).map(count).collect()
}

#[test]
fn every_output_knows_its_source_and_its_rank() {
    for (seed, kernels) in (0..).zip(all_rigs()) {
        let (expand, rng) = (telling(&kernels), &mut Rng::with_seed(seed));
        let types = [&element_type::<u32>().unwrap(), &element_type::<[u32; 2]>().unwrap()];
        let variant = lanework_recipes::expand::variant(kernels.tuning(), types, &"item".into());
        for (shape, len) in lengths(&kernels, rng, 32, &[variant]).into_iter().enumerate() {
            let counts = counts_shaped(rng, len, shape + seed as usize);
            let total = reference::sum(&counts) as usize;
            let capacity =
                [total, total + 9, total / 2, total, 0, total.max(1) - 1][rng.usize(..6)];
            let (input, count) = (Placed::input(rng, &counts), Placed::output(rng, 1));
            let (output, sources) =
                (Placed::output(rng, capacity), Placed::output(rng, capacity + 2));
            let both = Expanded::new(output.slice()).sources(sources.slice());
            let written =
                gpu().run(|rec| expand.record(rec, input.slice(), both, count.slice())).unwrap();

            let (expected, context) = (told(&counts, capacity), (len, shape, capacity));
            assert_eq!(read(written).len(), expected.len(), "{context:?}");
            output.assert_holds(&expected, context);
            sources.assert_holds(&Vec::from_iter(expected.iter().map(|told| told[0])), context);
            count.assert_holds(&[total as u32], context);
        }
    }
}

#[test]
fn counts_that_overflow_fill_the_output_and_count_as_the_greatest() {
    for kernels in small_rigs() {
        let counts = [&[2, 0, u32::MAX - 1, 7][..], &[1 << 31; 3000]].concat();
        let (input, output, count) =
            (gpu().upload(&counts).unwrap(), gpu().zeroed(500).unwrap(), gpu().zeroed(1).unwrap());
        let written =
            gpu().run(|rec| telling(&kernels).record(rec, &input, &output, &count)).unwrap();
        assert_eq!((read(written), read(&count)), (told(&counts, 500), vec![u32::MAX]));
    }
}

#[test]
fn the_output_may_be_larger_than_a_binding_and_the_count_be_the_inputs_length() {
    let (gpu, rng) = (tiny_gpu(), &mut Rng::with_seed(3));
    let mut counts = counts_shaped(rng, 1500, 0);
    counts[700] = 2600;
    let (input, output, count) =
        (gpu.upload(&counts).unwrap(), gpu.zeroed(7000).unwrap(), gpu.upload(&[1400]).unwrap());
    let expand = telling(&retuned(&KernelCache::new(&gpu), shrink));
    let written =
        gpu.run(|rec| expand.record(rec, input.counted(&count)?, &output, &count)).unwrap();
    assert_same(
        &gpu.read(written).unwrap().wait().unwrap(),
        &told(&counts[..1400], 7000),
        "outputs",
    );

    let long = gpu.zeroed(2048).unwrap();
    let refusal = gpu.rehearse(|rec| expand.record(rec, &long, &output, &count)).unwrap_err();
    assert!(refusal.to_string().contains("the offsets of `input`"), "{refusal}");
}

#[test]
fn one_text_may_serve_both_and_each_takes_what_it_declares() {
    const BOTH: &str = "
        struct Params { shift: u32 }
        @group(1) @binding(0) var<storage> lengths: array<u32>;
        fn map(item: u32, index: u32) -> u32 { return lengths[index]; }
        fn expand(item: u32, index: u32, rank: u32) -> Affine { return Affine(item, rank + params().shift); }";
    const LENGTHS: &str = "@group(1) @binding(0) var<storage> lengths: array<u32>;
        fn map(item: u32, index: u32) -> u32 { return lengths[index]; }";
    let kernels = &small_rigs()[0];
    let [values, lengths, count] =
        [&[7, 8, 9][..], &[2, 0, 1], &[0]].map(|it| gpu().upload::<u32>(it).unwrap());
    let runs = || Input::new(&values).column("lengths", &lengths);

    let (expand, output) = (
        Expand::<u32, Affine>::new(kernels, Map::wgsl(BOTH), BOTH).unwrap(),
        gpu().zeroed(4).unwrap(),
    );
    let written =
        gpu().run(|rec| expand.record(rec, runs().params(&10u32), &output, &count)).unwrap();
    assert_eq!(
        read(written),
        [(7, 10), (7, 11), (9, 10)].map(|(scale, shift)| Affine { scale, shift })
    );

    let (decode, output) = (
        Expand::<u32, u32>::new(kernels, Map::wgsl(LENGTHS), "item").unwrap(),
        gpu().zeroed(4).unwrap(),
    );
    assert_eq!(
        read(gpu().run(|rec| decode.record(rec, runs(), &output, &count)).unwrap()),
        [7, 7, 9]
    );
    let stray = gpu()
        .rehearse(|rec| decode.record(rec, runs().params(&1u32), &output, &count))
        .unwrap_err();
    assert!(stray.to_string().contains("nothing in this primitive takes it"), "{stray}");
}
