//! Runs, segments and moves that are larger than one binding.

use bytemuck::Pod;
use fastrand::Rng;
use lanework_primitives::*;

use crate::small_bindings::*;
use crate::support::*;

/// A chunk of 8-byte items is 480 of them, and one of words 992.
const CAPACITY: usize = 2400;
const LENGTHS: [usize; 8] = [0, 1, 479, 480, 481, 992, 1985, CAPACITY];

/// Runs of one, of a few, that end with each chunk, and that are longer than a chunk.
fn keys_in_runs(rng: &mut Rng, shape: usize) -> Vec<u32> {
    let key = |at: u32| [at, at / 5 + rng.u32(..2), at / 480, at / 1300][shape % 4];
    (0..CAPACITY as u32).map(key).collect()
}

fn affines(rng: &mut Rng) -> Vec<Affine> {
    (0..CAPACITY).map(|_| Affine::random(rng)).collect()
}

#[test]
fn runs_go_on_from_chunk_to_chunk() {
    for (seed, kernels) in (0..).zip(rigs()) {
        let reduce = ReduceByKey::new(&kernels, Affine::operator()).unwrap();
        let scan = ScanByKey::new(&kernels, Affine::operator()).unwrap();
        let (encode, rng) = (RunLength::new(&kernels).unwrap(), &mut Rng::with_seed(seed));
        for (shape, len) in LENGTHS.into_iter().chain([CAPACITY; 4]).enumerate() {
            let (keys, items, prefix) =
                (keys_in_runs(rng, shape + seed as usize), affines(rng), either_prefix(rng));
            let (keys_in, input, length) = (upload(&keys), upload(&items), upload(&[len as u32]));
            let (room, keys_in) =
                ([CAPACITY, 700][rng.usize(..2)], keys_in.counted(&length).unwrap());
            let ([unique, values, lengths], totals) =
                ([(); 3].map(|()| upload(&vec![7; room])), upload(&items[..room]));
            let counts = upload(&[0, 0]);
            let (reduced, encoded) = small_gpu()
                .run(|rec| {
                    let reduced = reduce.record(
                        rec,
                        keys_in,
                        &input,
                        &unique,
                        &totals,
                        counts.slice(..1)?,
                    )?;
                    scan.record(rec, keys_in, &input, &input, prefix)?;
                    Ok((
                        reduced,
                        encode.record(rec, keys_in, &values, &lengths, counts.slice(1..)?)?,
                    ))
                })
                .unwrap();

            let (keys, context) = (&keys[..len], (len, shape, room));
            let (expected, scans) =
                Affine::by_segment(&items[..len], &reference::run_offsets(keys), prefix);
            assert_eq!(download(&counts), [expected.len() as u32; 2], "{context:?}");
            assert_same(&download(&input), &[&scans, &items[len..]].concat(), context);
            assert_same(&download(reduced.1), &expected[..room.min(expected.len())], context);
            for found in [reduced.0, encoded.0] {
                assert_same(
                    &download(found),
                    &Vec::from_iter(reference::run_keys(keys).take(room)),
                    context,
                );
            }
            assert_same(
                &download(encoded.1),
                &Vec::from_iter(reference::run_lengths(keys).take(room)),
                context,
            );
        }
    }
}

#[test]
fn segments_go_on_from_chunk_to_chunk_and_so_do_their_offsets() {
    for (seed, kernels) in (0..).zip(rigs()) {
        let reduce = SegmentedReduce::new(&kernels, Affine::operator()).unwrap();
        let (scan, rng) =
            (SegmentedScan::new(&kernels, Affine::operator()).unwrap(), &mut Rng::with_seed(seed));
        for (shape, len) in LENGTHS.into_iter().chain([CAPACITY; 6]).enumerate() {
            let (items, prefix, width) =
                (affines(rng), either_prefix(rng), [1, 0, 0, 480, 0, 0, 1200][shape % 7]);
            let mut offsets = match width {
                0 => Vec::from_iter(
                    (0..[3, 3000, 40][shape % 3]).map(|_| rng.u32(..CAPACITY as u32 + 50)),
                ),
                _ => Vec::from_iter((0..=len as u32).step_by(width)),
            };
            offsets.sort_unstable();
            let (spare, lengths) = (
                upload(&[&offsets[..], &[0; 9]].concat()),
                upload(&[len as u32, offsets.len() as u32]),
            );
            let segments = match width {
                0 => Segments::offsets(spare.counted(lengths.slice(1..).unwrap()).unwrap()),
                _ => Segments::rows(width as u32),
            };
            let (input, output, totals) =
                (upload(&items), upload(&items), upload(&[items[0]; 3010]));
            let input = input.counted(lengths.slice(..1).unwrap()).unwrap();
            small_gpu()
                .run(|rec| {
                    reduce.record(rec, input, segments, &totals)?;
                    scan.record(rec, input, segments, &output, prefix)
                })
                .unwrap();

            let (mut expected, scans) = Affine::by_segment(&items[..len], &offsets, prefix);
            expected.resize(3010, items[0]);
            assert_same(&download(&totals), &expected, (len, shape));
            let (first, mut expected) = (len.min(offsets[0] as usize), items);
            expected[first..][..scans.len()].copy_from_slice(&scans);
            assert_same(&download(&output), &expected, (len, shape));
        }
    }
}

#[test]
fn indices_and_monotonic_sums_count_through_the_chunks() {
    let kernels = &rigs()[0];
    let argmax =
        SegmentedReduce::new(kernels, Operator::<f32, _>::argmax().within_segment()).unwrap();
    let cumulate = SegmentedScan::<f32>::monotonic(kernels, Operator::sum()).unwrap();
    let mut weights = [0.5, 0.0].repeat(1500);
    (weights[1499], weights[2700]) = (2.0, 4.0);
    let (input, best, rows) =
        (upload(&weights), small_gpu().zeroed(2).unwrap(), Segments::rows(1500));
    small_gpu()
        .run(|rec| {
            argmax.record(rec, &input, rows, &best)?;
            cumulate.record(rec, &input, rows, &input, Prefix::Inclusive)
        })
        .unwrap();
    assert!(download(&best).iter().map(|best| best.index()).eq([Some(1499), Some(1200)]));
    let sums = reference::segment_scans((&weights, &[0, 1500, 3000]), 0.0, |a, b| a + b, true);
    assert_same(&download(&input), &sums, "sums");
}

fn check_moves<T: Pod + std::fmt::Debug>(len: usize) {
    let (kernels, rng) = (&rigs()[0], &mut Rng::with_seed(len as u64));
    let (gather, scatter) =
        (Gather::<T>::new(kernels).unwrap(), Scatter::<T>::new(kernels).unwrap());
    let (items, mut order) = (random_vec::<T>(rng, len), Vec::from_iter(0..len as u32));
    rng.shuffle(&mut order);
    order[5] = u32::MAX;
    let (input, indices, count) = (upload(&items), upload(&order), upload(&[len as u32 - 700]));
    let (gathered, scattered, input) =
        (upload(&items), upload(&items), input.counted(&count).unwrap());
    small_gpu()
        .run(|rec| {
            gather.record(rec, input, &indices, &gathered)?;
            scatter.record(rec, input, &indices, &scattered)
        })
        .unwrap();

    let (real, mut expected) = (&items[..len - 700], items.clone());
    let fetched = order.iter().map(|&at| real.get(at as usize).copied().unwrap_or(T::zeroed()));
    assert_same(&download(&gathered), &Vec::from_iter(fetched), "gather");
    real.iter()
        .zip(&order)
        .filter(|&(_, &at)| at != u32::MAX)
        .for_each(|(&item, &at)| expected[at as usize] = item);
    assert_same(&download(&scattered), &expected, "scatter");
}

#[test]
fn gather_and_scatter_reach_every_chunk() {
    check_moves::<u64>(2500);
    check_moves::<[u8; 3]>(3001);
}
