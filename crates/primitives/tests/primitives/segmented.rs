use fastrand::Rng;
use lanework_primitives::*;

use crate::support::*;

/// Sorted offsets that need not start at 0 or end at `len`: sparse, dense with empty segments, or
/// crowded at both ends of one huge segment.
fn random_offsets(rng: &mut Rng, len: usize) -> Vec<u32> {
    let count = [0, 1, 2, 5, len / 9, len / 2 + 40][rng.usize(..6)];
    let is_skewed = rng.bool();
    let mut offset = || match rng.usize(..=len + 2) {
        anywhere if !is_skewed => anywhere,
        near if near % 2 == 0 => near / 50,
        near => len - near.min(len) / 50,
    };
    let mut offsets: Vec<_> = (0..count).map(|_| offset() as u32).collect();
    offsets.sort_unstable();
    offsets
}

#[test]
fn offsets_and_rows_keep_the_order() {
    for (seed, kernels) in (0..).zip(all_rigs()) {
        let reduce = SegmentedReduce::new(&kernels, Affine::operator()).unwrap();
        let (scan, rng) =
            (SegmentedScan::new(&kernels, Affine::operator()).unwrap(), &mut Rng::with_seed(seed));
        let fold = recipe_fold::<Affine, _, _>(&Affine::operator());
        let variant = [lanework_recipes::segmented::reduce(kernels.tuning(), &fold).variant];
        for len in [(); 2].map(|()| lengths(&kernels, rng, 16, &variant)).concat() {
            let items: Vec<_> = (0..len).map(|_| Affine::random(rng)).collect();
            let (input, prefix) = (Placed::input(rng, &items), either_prefix(rng));
            let widths = (1..=input.capacity.clamp(1, 5000))
                .filter(|&width| input.capacity.is_multiple_of(width));
            let width = rng.choice(widths.collect::<Vec<_>>()).filter(|_| rng.u8(..3) == 0);
            let offsets = match width {
                Some(width) => (0..=len as u32).step_by(width).collect(),
                None => random_offsets(rng, len),
            };
            let on_gpu = Placed::input(rng, &offsets);
            let segments = width
                .map_or(Segments::offsets(on_gpu.slice()), |width| Segments::rows(width as u32));

            let separate = Placed::output(rng, input.capacity);
            let output = if rng.bool() { &input } else { &separate };
            let reduced =
                Placed::output(rng, width.map_or(on_gpu.capacity, |width| input.capacity / width));
            let record = |rec: &mut Recorder<'_>| {
                reduce.record(rec, input.slice(), segments, reduced.slice())?;
                scan.record(rec, input.slice(), segments, output.slice(), prefix)
            };
            gpu().run(record).unwrap();

            // Items before the first offset are in no segment.
            let (totals, scans) = Affine::by_segment(&items, &offsets, prefix);
            let first = len.min(offsets.first().map_or(0, |&first| first as usize));
            let scans = [&output.original()[..first], &scans].concat();
            let context = (len, width, offsets.len(), prefix, kernels.tuning());
            reduced.assert_holds(&totals, context);
            output.assert_holds(&scans, context);
        }
    }
}

/// Sums `sample`s by rows of many widths and by offsets, wherever they start within a quad.
fn check_sums<T: Element + Number + std::fmt::Debug>(
    kernels: &KernelCache,
    sample: impl Fn(u32) -> T,
) {
    let Some(reduce) = if_supported(
        SegmentedReduce::<T>::new(kernels, Operator::sum()),
        wgpu::Features::SHADER_F16,
    ) else {
        return;
    };
    let rng = &mut Rng::with_seed(3);
    for (start, width) in (0..).zip([1, 2, 3, 8, 9, 16, 33, 127, 700, 2000, 0, 0, 0, 0, 0, 0]) {
        let len = 2000 - 2000 % width.max(1);
        // Sums of so few ones and zeros are exact, even as halves.
        let bits: Vec<u32> = (0..start + len).map(|_| rng.u32(..2)).collect();
        let offsets = match width {
            0 => random_offsets(rng, len),
            _ => (0..=len as u32).step_by(width).collect(),
        };
        let input = gpu().upload(&bits.iter().copied().map(&sample).collect::<Vec<_>>()).unwrap();
        let (on_gpu, sums) = (gpu().upload(&offsets).unwrap(), Placed::output(rng, offsets.len()));
        let segments =
            if width == 0 { Segments::offsets(&on_gpu) } else { Segments::rows(width as u32) };
        gpu().run(|rec| reduce.record(rec, input.slice(start..)?, segments, sums.slice())).unwrap();
        let expected = reference::segment_totals(&bits[start..], &offsets, 0, |a, b| a + b);
        let expected: Vec<_> = expected.into_iter().map(&sample).collect();
        sums.assert_holds(&expected, (start, width, kernels.tuning()));
    }
}

#[test]
fn small_items_are_summed_from_any_place() {
    all_rigs().iter().for_each(|kernels| check_sums(kernels, |sum| sum));
    check_sums(&small_rigs().pop().unwrap(), |sum| f16::from_f32(sum as f32));
}

#[test]
fn stalls_change_no_segments_scan() {
    let (kernels, rng) = (retuned(&kernels(), stall), &mut Rng::with_seed(4));
    let scan = SegmentedScan::new(&kernels, Affine::operator()).unwrap();
    let items: Vec<_> = (0..9000).map(|_| Affine::random(rng)).collect();
    let offsets = [0, 5, 5, 700, 8990, 9000];
    let (on_gpu, input) = (gpu().upload(&offsets).unwrap(), gpu().upload(&items).unwrap());
    let (_, expected) = Affine::by_segment(&items, &offsets, Prefix::Exclusive);
    for output in [gpu().zeroed(9000).unwrap(), input.clone()] {
        let segments = Segments::offsets(&on_gpu);
        let found = gpu().run(|rec| scan.record(rec, &input, segments, &output, Prefix::Exclusive));
        assert_same(&read(found.unwrap()), &expected, "stalled");
    }
}

#[test]
fn argmax_of_rows_gives_an_index_in_the_input() {
    let argmax = SegmentedReduce::new(&small_rigs()[0], Operator::argmax()).unwrap();
    let (logits, best) =
        (gpu().upload(&[0.1f32, 0.7, 0.2, 0.9, 0.0, 0.9]).unwrap(), gpu().zeroed(2).unwrap());
    gpu().run(|rec| argmax.record(rec, &logits, Segments::rows(3), &best)).unwrap();
    assert_eq!(read(&best), [Indexed::new(0.7, 1), Indexed::new(0.9, 3)]);
}

#[test]
fn an_index_can_count_from_the_start_of_its_segment() {
    let (kernels, rng) = (&small_rigs().pop().unwrap(), &mut Rng::with_seed(5));
    let argmax = Operator::<f32, _>::argmax().within_segment();
    let reduce = SegmentedReduce::new(kernels, argmax.clone()).unwrap();
    let (rows, best) = (gpu().upload(&[1.0, 9.0, 7.0, 2.0]).unwrap(), gpu().zeroed(2).unwrap());
    gpu().run(|rec| reduce.record(rec, &rows, Segments::rows(2), &best)).unwrap();
    assert_eq!(read(&best), [Indexed::new(9.0, 1), Indexed::new(7.0, 0)]);

    let lengths = [3, 0, 700, 1, 0, 2500, 40];
    let offsets = gpu().upload(&prefixes(0, lengths, |a, b| a + b)).unwrap();
    let keys: Vec<u32> =
        (0..).zip(lengths).flat_map(|(key, len)| vec![key; len as usize]).collect();
    let items: Vec<i64> = keys.iter().map(|_| rng.i64(-99..99) << 31).collect();
    let (mut rest, mut totals, mut scans) = (&items[..], Vec::new(), Vec::new());
    for len in lengths {
        let segment = rest.split_off(..len as usize).unwrap();
        let best_of = |len: usize| {
            let best = (0..len).min_by_key(|&at| segment[at]);
            best.map_or(Indexed::new(i64::MAX, u32::MAX), |at| Indexed::new(segment[at], at as u32))
        };
        totals.push(best_of(segment.len()));
        scans.extend((1..=segment.len()).map(best_of));
    }

    let argmin = || Operator::<i64, _>::argmin().within_segment();
    let (keys, items) = (gpu().upload(&keys).unwrap(), gpu().upload(&items).unwrap());
    let (output, unique, count) =
        (gpu().zeroed(items.len()).unwrap(), gpu().zeroed(7).unwrap(), gpu().zeroed(1).unwrap());
    let (segments, inclusive) = (Segments::offsets(&offsets), Prefix::Inclusive);
    let reduce = SegmentedReduce::new(kernels, argmin()).unwrap();
    gpu().run(|rec| reduce.record(rec, &items, segments, &output)).unwrap();
    assert_same(&read(&output)[..7], &totals, "by offsets");
    let by_key = ReduceByKey::new(kernels, argmin()).unwrap();
    let (_, found) =
        gpu().run(|rec| by_key.record(rec, &keys, &items, &unique, &output, &count)).unwrap();
    totals.retain(|total| total.index().is_some());
    assert_same(&read(found), &totals, "by key");

    let scan = SegmentedScan::new(kernels, argmin()).unwrap();
    let found = gpu().run(|rec| scan.record(rec, &items, segments, &output, inclusive)).unwrap();
    assert_same(&read(found), &scans, "a scan by offsets");
    let by_key = ScanByKey::new(kernels, argmin()).unwrap();
    let found = gpu().run(|rec| by_key.record(rec, &keys, &items, &output, inclusive)).unwrap();
    assert_same(&read(found), &scans, "a scan by key");
}

#[test]
fn offsets_that_are_not_sorted_stay_within_the_output() {
    for (seed, kernels) in (0..).zip(small_rigs()) {
        let reduce = SegmentedReduce::new(&kernels, Affine::operator()).unwrap();
        let (scan, rng) =
            (SegmentedScan::new(&kernels, Affine::operator()).unwrap(), &mut Rng::with_seed(seed));
        for bound in [10, 5000, u32::MAX] {
            let offsets =
                gpu().upload(&(0..900).map(|_| rng.u32(..bound)).collect::<Vec<_>>()).unwrap();
            let (input, scans, totals) =
                (Placed::output(rng, 5000), Placed::output(rng, 5000), Placed::output(rng, 899));
            let record = |rec: &mut Recorder<'_>| {
                reduce.record(rec, input.slice(), Segments::offsets(&offsets), totals.slice())?;
                scan.record(
                    rec,
                    input.slice(),
                    Segments::offsets(&offsets),
                    scans.slice(),
                    Prefix::Inclusive,
                )
            };
            gpu().run(record).unwrap();
            [scans, totals]
                .iter()
                .for_each(|output| output.assert_holds(&read(output.slice()), bound));
        }
    }
}
