//! The options of a scan, and the single pass's fallback.

use fastrand::Rng;
use lanework_primitives::*;
use lanework_recipes::engine::{PASS_WORKGROUPS, TURNS, TWO_PASS_BYTES};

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
    let kernels = with_knobs(&kernels(), &[(TWO_PASS_BYTES, 256 << 10)]);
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

/// A map that counts how often it is given each item.
const COUNTING_MAP: &str = "
    @group(1) @binding(0) var<storage, read_write> visits: array<atomic<u32>>;
    fn map(item: Affine, index: u32) -> Affine {
        atomicAdd(&visits[index], 1u);
        return item;
    }";

/// How often each of 30 blocks is read by a scan in a single pass of one workgroup, which is never late
/// unless it is made to be. `None` on a path that has no single pass.
fn reads_of_each_block(kernels: &KernelCache, in_place: bool) -> Option<Vec<u32>> {
    let (kernels, rng) =
        (with_knobs(kernels, &[(PASS_WORKGROUPS, 1), (TURNS, 64)]), &mut Rng::with_seed(1));
    let [variant, _] = fold_variants(&kernels, &recipe_fold::<Affine, _, _>(&Affine::operator()));
    assert_eq!(variant.single_pass.is_some(), kernels.code_path() == CodePath::Tuned);
    let block = variant.shape.block() as usize;
    let items: Vec<_> = (0..30 * block).map(|_| Affine::random(rng)).collect();
    let scan = Scan::new(&kernels, Map::wgsl(COUNTING_MAP).then(Affine::operator())).unwrap();
    let (input, visits) = (gpu().upload(&items).unwrap(), gpu().zeroed(items.len()).unwrap());
    let output = if in_place { input.clone() } else { gpu().zeroed(items.len()).unwrap() };
    let input = Input::new(&input).bind("visits", &visits);
    gpu().run(|rec| scan.record(rec, input, &output, Prefix::Inclusive)).unwrap();
    let expected = prefixes(Affine::IDENTITY, items, Affine::then);
    assert_same(&read(&output), &expected[1..], kernels.tuning());
    variant.single_pass.map(|_| read(&visits).into_iter().step_by(block).collect())
}

#[test]
fn a_stalled_block_is_rebuilt_from_the_input_or_in_place_left_for_later() {
    for (kernels, in_place) in
        default_rigs(gpu()).iter().flat_map(|rig| [(rig, false), (rig, true)])
    {
        let steady = reads_of_each_block(&retuned(kernels, shrink), in_place);
        let stalling = reads_of_each_block(&retuned(kernels, stall), in_place);
        let Some((steady, stalling)) = steady.zip(stalling) else { continue };
        assert_eq!(steady, [1; 30], "in place: {in_place}");
        assert!([1, 7, 15].iter().all(|&stalled| stalling[stalled] > 1), "{stalling:?}");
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
