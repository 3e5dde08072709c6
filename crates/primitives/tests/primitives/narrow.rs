//! Integers that share words, and 3-vectors, which WGSL pads.

use std::fmt::Debug;

use fastrand::Rng;
use lanework_primitives::*;

use crate::support::*;

const LENGTHS: [usize; 7] = [0, 1, 3, 97, 640, 1025, 4001];

/// A scan with its total, perhaps in place, and a reduction.
fn check_folds<T: Element + Debug>(
    kernels: &KernelCache,
    operator: Operator<T>,
    identity: T,
    combine: fn(T, T) -> T,
) {
    let (scan, reduce) =
        (Scan::new(kernels, operator.clone()).unwrap(), Reduce::new(kernels, operator).unwrap());
    let rng = &mut Rng::with_seed(1);
    for len in LENGTHS {
        let (items, initial, prefix) =
            (random_vec::<T>(rng, len), random::<T>(rng), either_prefix(rng));
        let input = Placed::keys(rng, &items);
        let (apart, [total, reduced]) = (
            Placed::anywhere(rng, &[], input.capacity),
            [(); 2].map(|()| Placed::anywhere(rng, &[], 1)),
        );
        let output = if rng.bool() { &input } else { &apart };
        let options = ScanOptions::from(prefix).initial(initial).total(total.slice());
        gpu()
            .run(|rec| {
                reduce.record(rec, input.slice(), reduced.slice())?;
                scan.record(rec, input.slice(), output.slice(), options)
            })
            .unwrap();
        let all = prefixes(initial, items.iter().copied(), combine);
        output.assert_holds(scanned(&all, prefix), len);
        total.assert_holds(&all[len..], len);
        reduced.assert_holds(&[items.into_iter().fold(identity, combine)], len);
    }
}

#[test]
fn folds_wrap_and_have_their_own_types_identities() {
    let rigs = small_rigs();
    let (portable, best) = (&rigs[0], &rigs[rigs.len() - 1]);
    check_folds(&kernels(), Operator::sum(), 0, u8::wrapping_add);
    check_folds(best, Operator::min(), i8::MAX, i8::min);
    check_folds(portable, Operator::max(), i16::MIN, i16::max);
    check_folds(best, Operator::min(), u16::MAX, u16::min);
    let least = |a: [i32; 3], b: [i32; 3]| [0, 1, 2].map(|at| a[at].min(b[at]));
    check_folds(&kernels(), Operator::min(), [i32::MAX; 3], least);
}

#[test]
fn they_are_widened_mapped_selected_and_keys() {
    let (kernels, rng) = (&small_rigs().pop().unwrap(), &mut Rng::with_seed(2));
    let sum = Reduce::new(kernels, Map::<i8, i64>::widen().then(Operator::sum())).unwrap();
    let argmin = SegmentedReduce::new(kernels, Operator::<i8, _>::argmin()).unwrap();
    let scale = Transform::<i8, i16>::new(kernels, Map::wgsl("item * 300")).unwrap();
    let (negative, encode) = (
        Compact::<i8>::new(kernels, Keep::wgsl("item < 0")).unwrap(),
        RunLength::<i8>::new(kernels).unwrap(),
    );
    for len in LENGTHS {
        let items = Vec::from_iter((0..len).map(|_| [-128, -1, 0, 127][rng.usize(..4)]));
        let (input, offsets) =
            (Placed::<i8>::keys(rng, &items), gpu().upload(&[0, len as u32]).unwrap());
        let [kept, values] = [(); 2].map(|()| Placed::anywhere(rng, &[], input.capacity));
        let (scaled, lengths) =
            (Placed::anywhere(rng, &[], input.capacity), Placed::output(rng, input.capacity));
        let (total, least, count) =
            (Placed::output(rng, 1), gpu().zeroed(1).unwrap(), gpu().zeroed(1).unwrap());
        gpu()
            .run(|rec| {
                sum.record(rec, input.slice(), total.slice())?;
                argmin.record(rec, input.slice(), Segments::offsets(&offsets), &least)?;
                scale.record(rec, input.slice(), scaled.slice())?;
                negative.record(rec, input.slice(), kept.slice(), &count)?;
                encode.record(rec, input.slice(), values.slice(), lengths.slice(), &count)
            })
            .unwrap();

        total.assert_holds(&[items.iter().map(|&item| i64::from(item)).sum()], len);
        let first_least =
            items.iter().zip(0..).min().map_or((i8::MAX, None), |(&item, at)| (item, Some(at)));
        assert_eq!(
            read(&least).iter().map(|it| (it.value(), it.index())).next(),
            Some(first_least)
        );
        scaled.assert_holds(
            &Vec::from_iter(items.iter().map(|&item| i16::from(item).wrapping_mul(300))),
            len,
        );
        kept.assert_holds(&Vec::from_iter(reference::compact(&items, |item, _| item < 0)), len);
        values.assert_holds(&Vec::from_iter(reference::run_keys(&items)), len);
        lengths.assert_holds(&Vec::from_iter(reference::run_lengths(&items)), len);
    }
}

#[test]
fn a_running_total_of_bytes_goes_on_from_chunk_to_chunk() {
    let (gpu, items) = (tiny_gpu(), random_vec::<i8>(&mut Rng::with_seed(3), 20_001));
    let scan = Scan::<i8>::new(&retuned(&KernelCache::new(&gpu), shrink), Operator::sum()).unwrap();
    let bytes = gpu.upload(&items).unwrap();
    let (first, rest) = (bytes.slice(..1).unwrap(), bytes.slice(1..).unwrap());
    gpu.run(|rec| scan.record(rec, rest, rest, ScanOptions::inclusive().initial_from(first)))
        .unwrap();
    let sums = Vec::from_iter(reference::scan(0, items, i8::wrapping_add, true));
    assert_same(&gpu.read(&bytes).unwrap().wait().unwrap(), &sums, "chunks");
}

#[test]
fn a_scan_starts_from_a_negative_byte_with_its_index() {
    let scan = Scan::new(&small_rigs()[0], Operator::<i8, _>::argmax()).unwrap();
    let (input, output) = (gpu().upload(&[-9, -2]).unwrap(), gpu().zeroed(2).unwrap());
    gpu()
        .run(|rec| {
            scan.record(
                rec,
                &input,
                &output,
                ScanOptions::inclusive().initial(Indexed::new(-5, 77)),
            )
        })
        .unwrap();
    assert_eq!(read(&output), [Indexed::new(-5, 77), Indexed::new(-2, 1)]);
}

#[test]
fn what_users_wgsl_gives_is_cut_to_its_type() {
    let (kernels, not) = (&small_rigs().pop().unwrap(), || Map::<u8, u8>::wgsl("~item"));
    let least = Reduce::new(kernels, not().then(Operator::min())).unwrap();
    let place = Reduce::new(kernels, not().then(Operator::argmin())).unwrap();
    let histogram = Histogram::mapped(kernels, not()).unwrap();
    // Associative only if each operand is a byte.
    let plus = "fn identity() -> u32 { return 0u; }
        fn combine(a: u32, b: u32) -> u32 { return select(a + b, 0u, max(a, b) > 255u); }";
    let sum = Reduce::<u8>::new(kernels, Operator::wgsl(plus)).unwrap();
    let bytes = gpu().upload(&[[250u8; 99].as_slice(), &[253]].concat()).unwrap();
    let (results, placed, counts) =
        (gpu().zeroed(2).unwrap(), gpu().zeroed(1).unwrap(), gpu().zeroed(6).unwrap());
    gpu()
        .run(|rec| {
            least.record(rec, &bytes, results.slice(..1)?)?;
            sum.record(rec, &bytes, results.slice(1..)?)?;
            place.record(rec, &bytes, &placed)?;
            histogram.record(rec, &bytes, &counts, Bins::starting_at(0))
        })
        .unwrap();
    assert_eq!(read(&results), [2, ((99 * 250 + 253) % 256) as u8]);
    assert_eq!(read(&placed), [Indexed::new(2, 99)]);
    assert_eq!(read(&counts), [0, 0, 1, 0, 0, 99]);
}

#[test]
fn a_collective_of_bytes_wraps() {
    const SUM: &str = "@group(0) @binding(0) var<storage, read_write> sums: array<u32>;
        @compute @workgroup_size(THREADS)
        fn main(thread: Thread) { sums[thread_rank(thread)] = workgroup_scan(thread, 201u).before; }";
    for kernels in default_rigs(gpu()) {
        let program = kernels.collectives(&Operator::<u8>::sum(), 64).unwrap().with(SUM);
        let (kernel, sums) =
            (kernels.kernel(program, "main").unwrap(), gpu().zeroed::<u32>(64).unwrap());
        gpu().run(|rec| kernel.record(rec, &sums, Grid::over(64))).unwrap();
        assert_eq!(read(&sums), Vec::from_iter((0..64u32).map(|rank| rank * 201 % 256)));
    }
}

#[test]
fn a_fill_leaves_the_rest_of_its_words() {
    let bytes = gpu().upload(&[1u8; 12]).unwrap();
    gpu().run(|rec| Fill::new(&kernels())?.record(rec, bytes.slice(1..6)?, 7)).unwrap();
    assert_eq!(read(&bytes), [1, 7, 7, 7, 7, 7, 1, 1, 1, 1, 1, 1]);
}
