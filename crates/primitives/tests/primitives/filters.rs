//! Nulls and other items that a fold, a histogram or a compaction leaves out.

use fastrand::Rng;
use lanework_primitives::*;

use crate::small_bindings::{self, download, small_gpu, upload};
use crate::support::*;

fn some_valid(rng: &mut Rng, len: usize) -> Vec<bool> {
    let in_ten = [0, 1, 5, 9, 10][rng.usize(..5)];
    (0..len).map(|_| rng.u8(..10) < in_ten).collect()
}

fn or_identity(items: &[Affine], valid: &[bool]) -> Vec<Affine> {
    items
        .iter()
        .zip(valid)
        .map(|(&item, &valid)| if valid { item } else { Affine::IDENTITY })
        .collect()
}

#[test]
fn nulls_are_skipped_at_any_bit_offset() {
    for (seed, kernels) in (0..).zip(all_rigs()) {
        let fold = || Fold::from(Affine::operator()).only(Keep::valid());
        let (reduce, scan) =
            (Reduce::new(&kernels, fold()).unwrap(), Scan::new(&kernels, fold()).unwrap());
        let compact = Compact::new(&kernels, Keep::valid()).unwrap();
        let histogram = Histogram::of_kept(
            &kernels,
            Keep::valid(),
            Map::<Affine, u32>::wgsl("item.shift % 9u"),
        )
        .unwrap();
        let rng = &mut Rng::with_seed(seed);
        for len in fold_lengths(&kernels, rng, &Affine::operator()) {
            let (items, first_bit) =
                (Vec::from_iter((0..len).map(|_| Affine::random(rng))), rng.usize(..70));
            let input = Placed::input(rng, &items);
            let valid = some_valid(rng, input.capacity);
            let bytes = bitmap_bytes(rng, &valid, first_bit);
            let bitmap = Placed::anywhere(rng, &bytes, bytes.len());
            let [total, sums, kept] = [1, input.capacity, len].map(|len| Placed::output(rng, len));
            let [count, counts] = [1, 9].map(|len| Placed::output(rng, len));
            let nullable =
                || Input::new(input.slice()).validity(Bitmap::new(bitmap.slice(), first_bit));
            gpu()
                .run(|rec| {
                    reduce.record(rec, nullable(), total.slice())?;
                    scan.record(rec, nullable(), sums.slice(), Prefix::Inclusive)?;
                    histogram.record(rec, nullable(), counts.slice(), Bins::starting_at(0))?;
                    compact.record(rec, nullable(), kept.slice(), count.slice()).map(drop)
                })
                .unwrap();
            let expected = prefixes(Affine::IDENTITY, or_identity(&items, &valid), Affine::then);
            let (present, context) = (
                Vec::from_iter(reference::compact(&items, |_, at| valid[at])),
                (seed, len, first_bit),
            );
            total.assert_holds(&expected[len..], context);
            sums.assert_holds(&expected[1..], context);
            kept.assert_holds(&present, context);
            count.assert_holds(&[present.len() as u32], context);
            counts.assert_holds(
                &reference::histogram(9, present.iter().map(|it| it.shift as usize % 9)),
                context,
            );
        }
    }
}

#[test]
fn flags_follow_their_items_from_chunk_to_chunk() {
    const LEN: usize = 2400;
    for (seed, kernels) in (0..).zip(small_bindings::rigs()) {
        let rng = &mut Rng::with_seed(seed);
        let (items, valid) = (
            Vec::from_iter((0..LEN).map(|_| Affine::random(rng))),
            Vec::from_iter((0..LEN).map(|_| rng.bool())),
        );
        let keys = Vec::from_iter((0..LEN as u32).map(|at| at / 300));
        let (bits, bytes) = (
            upload(&bitmap_bytes(rng, &valid, 13)),
            upload(&Vec::from_iter(valid.iter().map(|&it| 128 * u8::from(it)))),
        );
        let (words, mask) = (
            upload(&Vec::from_iter(valid.iter().map(|&it| u32::from(it) << 20))),
            upload(&bitmap_bytes(rng, &valid, 0)[..LEN / 8]),
        );
        let (input, keys_in) = (upload(&items), upload(&keys));
        let fold = |keep| Fold::from(Affine::operator()).only(keep);
        let by_key = ReduceByKey::new(&kernels, fold(Keep::valid())).unwrap();
        let scan_by_key = ScanByKey::new(&kernels, fold(Keep::flagged_by_bytes())).unwrap();
        let by_row = SegmentedReduce::new(&kernels, fold(Keep::flagged())).unwrap();
        let scan_rows = SegmentedScan::new(&kernels, fold(Keep::masked())).unwrap();
        let partition = Partition::new(&kernels, Keep::valid()).unwrap();
        let [totals, scans] = [8, LEN].map(|len| [(); 2].map(|()| upload(&items[..len])));
        let parted = upload(&items);
        let (unique, count) = (upload(&[0; 8]), upload(&[0]));
        let nullable = || Input::new(&input).validity(Bitmap::new(&bits, 13));
        small_gpu()
            .run(|rec| {
                by_key.record(rec, &keys_in, nullable(), &unique, &totals[0], &count)?;
                by_row.record(
                    rec,
                    Input::new(&input).flags(&words),
                    Segments::rows(300),
                    &totals[1],
                )?;
                scan_by_key.record(
                    rec,
                    &keys_in,
                    Input::new(&input).byte_flags(&bytes),
                    &scans[0],
                    Prefix::Exclusive,
                )?;
                let masked = Input::new(&input).flags(mask.as_slice().cast()?);
                scan_rows.record(rec, masked, Segments::rows(300), &scans[1], Prefix::Exclusive)?;
                partition.record(rec, nullable(), &parted, &count).map(drop)
            })
            .unwrap();
        let expected = Affine::by_segment(
            &or_identity(&items, &valid),
            &reference::run_offsets(&keys),
            Prefix::Exclusive,
        );
        totals.iter().for_each(|found| assert_same(&download(found), &expected.0, seed));
        scans.iter().for_each(|found| assert_same(&download(found), &expected.1, seed));
        assert_same(&download(&parted), &reference::partition(&items, |_, at| valid[at]), seed);
    }
}

#[test]
fn an_index_within_a_segment_counts_the_items_left_out() {
    let items = gpu().upload(&[9, 1, 3, 9, 9, 9, 2, 9, 4]).unwrap();
    for kernels in all_rigs() {
        let fold = || {
            Fold::from(Operator::<u32, _>::argmax().within_segment()).only(Keep::wgsl("item != 9u"))
        };
        let (rows, columns) = (
            SegmentedReduce::new(&kernels, fold()).unwrap(),
            ColumnReduce::new(&kernels, fold()).unwrap(),
        );
        let best = [(); 2].map(|()| gpu().zeroed(3).unwrap());
        gpu().run(|rec| rows.record(rec, &items, Segments::rows(3), &best[0])).unwrap();
        gpu().run(|rec| columns.record(rec, &items, Matrix::of_width(3), &best[1])).unwrap();
        let indices = best.map(|best| Vec::from_iter(read(&best).iter().map(|it| it.index())));
        assert_eq!(indices, [[Some(2), None, Some(2)], [Some(2), Some(0), Some(2)]]);
    }
}

#[test]
fn a_predicate_sees_floats_and_a_monotonic_sum_repeats_at_a_null() {
    let kernels = kernels();
    let least =
        Reduce::new(&kernels, Fold::from(Operator::min()).only(Keep::wgsl("item > 0.0"))).unwrap();
    let cumulate =
        Scan::monotonic(&kernels, Fold::from(Operator::sum()).only(Keep::wgsl("item > 0.0")))
            .unwrap();
    let (items, found) =
        (gpu().upload(&[0.1f32, -7.0].repeat(1000)).unwrap(), gpu().zeroed(1).unwrap());
    gpu().run(|rec| least.record(rec, &items, &found)).unwrap();
    gpu().run(|rec| cumulate.record(rec, &items, &items, Prefix::Inclusive)).unwrap();
    assert_eq!(read(&found), [0.1]);
    let sums = read(&items);
    assert!(
        sums.is_sorted()
            && sums.chunks(2).all(|pair| pair[0] == pair[1])
            && (sums[1999] - 100.0).abs() < 0.01
    );
}

#[test]
fn a_bitmap_that_is_short_missing_or_unwanted_is_refused() {
    let kernels = kernels();
    let (items, bytes, total) = (
        gpu().upload(&[1u32; 14]).unwrap(),
        gpu().upload(&[255; 2]).unwrap(),
        gpu().zeroed(1).unwrap(),
    );
    let sum = || Fold::from(Operator::<u32>::sum());
    let (all, valid) = (
        Reduce::new(&kernels, sum()).unwrap(),
        Reduce::new(&kernels, sum().only(Keep::valid())).unwrap(),
    );
    let from = |first_bit| Input::new(&items).validity(Bitmap::new(&bytes, first_bit));
    let run = |reduce: &Reduce<u32>, input| gpu().run(|rec| reduce.record(rec, input, &total));
    assert_eq!(run(&valid, from(2)), Ok(()));
    for (first_bit, len) in [(3, 13), (usize::MAX, 0)] {
        assert_eq!(
            run(&valid, from(first_bit)),
            Err(Error::Length { argument: "validity".into(), len, needed: 14 })
        );
    }
    assert!(run(&valid, Input::new(&items)).unwrap_err().to_string().contains(".validity(bitmap)"));
    let both = run(&valid, Input::new(&items).flags(&items).validity(Bitmap::new(&bytes, 0)));
    assert!(both.unwrap_err().to_string().contains("one kind of flags"));
    assert!(run(&valid, Input::new(&items).flags(&items)).is_err());
    assert!(run(&all, from(0)).unwrap_err().to_string().contains("Keep::valid"));
    let top = TopK::<u32>::new(&kernels).unwrap();
    assert!(
        gpu()
            .run(|rec| top.record(rec, from(0), 1, &total, TopOptions::largest()).map(drop))
            .is_err()
    );
    for refused in [sum().only(Keep::unique()), sum().only(Keep::valid()).only(Keep::flagged())] {
        assert!(matches!(Reduce::new(&kernels, refused), Err(Error::Invalid { .. })));
    }
    assert_eq!(read(&total), [14]);
}
