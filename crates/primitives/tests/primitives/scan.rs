//! The options of a scan, and the single pass's fallback.

use fastrand::Rng;
use lanework_primitives::*;
use lanework_recipes::engine::LOOK_AHEAD_BYTES;

use crate::support::*;

#[test]
fn options_combine_freely() {
    for (seed, kernels) in (0..).zip(small_rigs()) {
        let (scan, rng) =
            (Scan::new(&kernels, Affine::operator()).unwrap(), &mut Rng::with_seed(seed));
        for len in [(); 3].map(|()| fold_lengths(&kernels, rng, &Affine::operator())).concat() {
            let items: Vec<_> = (0..len).map(|_| Affine::random(rng)).collect();
            let (mode, start, in_place) = (rng.usize(..3), rng.usize(..3), rng.bool());
            let initial = if start == 0 { Affine::IDENTITY } else { Affine::random(rng) };
            let expected = prefixes(initial, items.iter().copied(), Affine::then);

            let input = Placed::input(rng, &items);
            let output = Placed::exact(
                rng,
                if in_place { input.original() } else { &[] },
                input.capacity + 1,
            );
            let source = if in_place {
                output.slice().with_length(input.slice().length()).unwrap()
            } else {
                input.slice()
            };
            let (initial_on_gpu, total) =
                (Placed::exact(rng, &[initial], 1), Placed::output(rng, 1));
            let options =
                [ScanOptions::inclusive(), ScanOptions::exclusive(), ScanOptions::offsets()][mode];
            let options =
                [options, options.initial(initial), options.initial_from(initial_on_gpu.slice())]
                    [start];
            let result = gpu()
                .run(|rec| scan.record(rec, source, output.slice(), options.total(total.slice())));

            let context = (len, mode, start, in_place, kernels.tuning());
            let written = [&expected[1..], &expected[..len], &expected[..]][mode];
            output.assert_holds(written, context);
            total.assert_holds(&expected[len..], context);
            assert_same(&read(result.unwrap()), written, context);
        }
    }
}

#[test]
fn one_scalar_carries_a_scan_across_pieces() {
    let scan = Scan::new(&kernels(), Operator::sum()).unwrap();
    // The scalar shares its buffer with the output.
    let (input, output) =
        (gpu().upload(&[1u32, 2, 3]).unwrap(), gpu().upload(&[100, 0, 0, 0, 0, 0, 0]).unwrap());
    let carry = output.slice(..1).unwrap();
    let options = ScanOptions::inclusive().initial_from(carry).total(carry);
    let record = |rec: &mut Recorder<'_>| {
        scan.record(rec, &input, output.slice(1..4)?, options)?;
        scan.record(rec, &input, output.slice(4..)?, options).map(drop)
    };
    gpu().run(record).unwrap();
    assert_eq!(read(&output), [112, 101, 103, 106, 107, 109, 112]);
}

fn inclusive<T: Element>(kernels: &KernelCache, fold: impl Into<Fold<T>>, items: &[T]) -> Vec<T> {
    let scan = Scan::new(kernels, fold).unwrap();
    let (input, output) = (gpu().upload(items).unwrap(), gpu().zeroed(items.len()).unwrap());
    read(gpu().run(|rec| scan.record(rec, &input, &output, Prefix::Inclusive)).unwrap())
}

#[test]
fn known_faults_of_other_libraries() {
    for kernels in small_rigs() {
        // Flag bits must not steal value bits.
        let items = [&[u32::MAX][..], &[1; 3000]].concat();
        let expected: Vec<_> = (0..=3000u32).map(|i| i.wrapping_sub(1)).collect();
        assert_same(&inclusive(&kernels, Operator::sum(), &items), &expected, "a full word");

        // Past a tile of tiles.
        let items: Vec<u32> = (0..96 * 96 + 1).map(|i| i % 21).collect();
        let expected = prefixes(0, items.iter().copied(), u32::wrapping_add);
        assert_same(&inclusive(&kernels, Operator::sum(), &items), &expected[1..], "T^2 + 1");

        let maps = [Affine { scale: 2, shift: 1 }, Affine { scale: 3, shift: 5 }];
        assert_eq!(
            inclusive(&kernels, Affine::operator(), &maps)[1],
            Affine { scale: 6, shift: 8 }
        );
    }
}

#[test]
fn stale_state_never_shows() {
    let kernels = with_knobs(&kernels(), &[(LOOK_AHEAD_BYTES, 256 << 10)]);
    let (scan, differing) = (
        Scan::new(&kernels, Operator::sum()).unwrap(),
        Reduce::new(
            &kernels,
            Map::<u32, u32>::wgsl("u32(item != index + 1u)").then(Operator::sum()),
        )
        .unwrap(),
    );
    let fill = Fill::new(&kernels).unwrap();
    let (len, runs) = if gpu().info().device_type == wgpu::DeviceType::Cpu {
        (1 << 17, 20)
    } else {
        (1 << 20, 2000)
    };
    let (ones, sums) = (gpu().upload(&vec![1u32; len]).unwrap(), gpu().zeroed(len).unwrap());
    let wrong = gpu().upload(&vec![1; runs]).unwrap();
    for run in 0..runs {
        let record = |rec: &mut Recorder<'_>| {
            fill.record(rec, &sums, 0)?;
            scan.record(rec, &ones, &sums, Prefix::Inclusive)?;
            differing.record(rec, &sums, wrong.slice(run..=run)?)
        };
        gpu().run(record).unwrap();
    }
    assert_same(&read(&wrong), &vec![0; runs], "wrong sums in each run");
}

/// A map that notes, for each thread, the blocks that it has mapped as bits, and the last of them.
const TRAILING_MAP: &str = "
    struct Params { block: u32 }
    @group(1) @binding(0) var<storage, read_write> trails: array<atomic<u32>>;
    var<private> own = 0u;
    fn map(item: Affine, index: u32) -> Affine {
        if own == 0u { own = 2u * (atomicAdd(&trails[0], 1u) + 1u); }
        atomicOr(&trails[own], 1u << (index / params().block));
        atomicStore(&trails[own + 1u], index / params().block);
        return item;
    }";

#[test]
fn a_stalled_block_is_rebuilt_from_the_input() {
    let rng = &mut Rng::with_seed(1);
    for kernels in default_rigs(gpu()).iter().map(|kernels| retuned(kernels, stall)) {
        let [variant, _] =
            fold_variants(&kernels, &recipe_fold::<Affine, _, _>(&Affine::operator()));
        let block = variant.shape.block();
        let items: Vec<_> = (0..30 * block).map(|_| Affine::random(rng)).collect();
        let scan = Scan::new(&kernels, Map::wgsl(TRAILING_MAP).then(Affine::operator())).unwrap();
        let (input, output) = (gpu().upload(&items).unwrap(), gpu().zeroed(items.len()).unwrap());
        let trails = gpu().zeroed::<u32>(4096).unwrap();
        let input = Input::new(&input).bind("trails", &trails).params(&block);
        gpu().run(|rec| scan.record(rec, input, &output, Prefix::Inclusive)).unwrap();
        assert_same(
            &read(&output),
            &prefixes(Affine::IDENTITY, items, Affine::then)[1..],
            kernels.tuning(),
        );

        assert_eq!(variant.single_pass.is_some(), kernels.code_path() == CodePath::Tuned);
        let Some(ahead) = variant.single_pass.map(|pass| pass.look_ahead) else { continue };
        // A workgroup ends on the block that it emits, and begins on the one `ahead` of that.
        let trails = read(&trails);
        let emitters_that_mapped = |block: u32| {
            let trails = trails[2..].chunks(2).filter(move |trail| trail[0] >> block & 1 == 1);
            trails.map(|trail| trail[1]).collect::<Vec<_>>()
        };
        let (steady, stalled) = (14, 15);
        assert!(emitters_that_mapped(steady).contains(&(steady - ahead)));
        assert!(!emitters_that_mapped(stalled).contains(&(stalled - ahead)), "it did not stall");
        assert!(emitters_that_mapped(stalled).iter().any(|&emitter| emitter > stalled));
    }
}

#[test]
fn stalls_change_no_result() {
    let rng = &mut Rng::with_seed(2);
    let floats: Vec<f32> =
        (0..30_000).map(|_| (rng.f32() - 0.5) * 2f32.powi(rng.i32(-20..20))).collect();
    for kernels in small_rigs() {
        let stalling = retuned(&kernels, stall);
        let steady = inclusive(&kernels, Operator::sum(), &floats);
        assert_same(&inclusive(&stalling, Operator::sum(), &floats), &steady, "floats");

        let (scan, ones) =
            (Scan::new(&stalling, Operator::sum()).unwrap(), gpu().upload(&[1u32; 9000]).unwrap());
        gpu().run(|rec| scan.record(rec, &ones, &ones, Prefix::Inclusive)).unwrap();
        assert_same(&read(&ones), &(1..=9000).collect::<Vec<_>>(), "in place");

        let thirds = Compact::<u32>::new(&stalling, Keep::wgsl("item % 3u == 0u")).unwrap();
        let (kept, count) = (gpu().zeroed(9000).unwrap(), gpu().zeroed(1).unwrap());
        let kept = gpu().run(|rec| thirds.record(rec, &ones, &kept, &count)).unwrap();
        assert_same(&read(kept), &(1..=3000).map(|i| 3 * i).collect::<Vec<_>>(), "compaction");
    }
}
