//! Run lengths, and scan and reduce by key.

use std::fmt::Debug;

use fastrand::Rng;
use lanework_primitives::authoring::element_type;
use lanework_primitives::*;
use lanework_recipes::engine::Reach;
use lanework_recipes::{by_key, run_length};

use crate::support::*;

/// Keys in runs that are all single, short, longer than a tile, or one in all. Keys recur.
fn keys_in_runs<K: Element>(rng: &mut Rng, len: usize) -> Vec<K> {
    let (mean_run, choices) = ([1, 3, 8, 700, usize::MAX][rng.usize(..5)], random_vec::<K>(rng, 5));
    let mut choice = 0;
    let mut next = || {
        choice += usize::from(rng.usize(..mean_run) == 0);
        choices[choice % choices.len()]
    };
    (0..len).map(|_| next()).collect()
}

/// Room for every run, or one time in four, for half of them.
fn room_for(rng: &mut Rng, runs: usize) -> usize {
    if rng.u8(..4) == 0 { runs / 2 } else { runs + 3 }
}

fn check_run_length<K: Element + Debug>(rigs: &[KernelCache]) {
    for (seed, kernels) in (0..).zip(rigs) {
        let (encoder, rng) = (RunLength::<K>::new(kernels).unwrap(), &mut Rng::with_seed(seed));
        let variant =
            [run_length::variant(kernels.tuning(), &element_type::<K>().unwrap(), Reach::Whole)];
        for len in [(); 2].map(|()| lengths(kernels, rng, size_of::<K>(), &variant)).concat() {
            let keys = keys_in_runs::<K>(rng, len);
            let (heads, sizes): (Vec<_>, Vec<_>) =
                reference::run_keys(&keys).zip(reference::run_lengths(&keys)).unzip();
            let room = room_for(rng, heads.len());
            let (input, values) = (Placed::input(rng, &keys), Placed::output(rng, room));
            let (lengths, count) = (Placed::output(rng, room), Placed::output(rng, 1));
            gpu()
                .run(|rec| {
                    encoder.record(
                        rec,
                        input.slice(),
                        values.slice(),
                        lengths.slice(),
                        count.slice(),
                    )
                })
                .unwrap();

            let (context, fitting) = ((len, kernels.tuning()), room.min(heads.len()));
            values.assert_holds(&heads[..fitting], context);
            lengths.assert_holds(&sizes[..fitting], context);
            count.assert_holds(&[heads.len() as u32], context);
        }
    }
}

#[test]
fn run_lengths() {
    check_run_length::<u32>(&all_rigs());
    check_run_length::<[f32; 2]>(&small_rigs());
}

fn check_by_key<K: Element + Debug>(rigs: &[KernelCache]) {
    for (seed, kernels) in (0..).zip(rigs) {
        let reduce = ReduceByKey::<K, _>::new(kernels, Affine::operator()).unwrap();
        let (scan, rng) = (
            ScanByKey::<K, _>::new(kernels, Affine::operator()).unwrap(),
            &mut Rng::with_seed(seed),
        );
        let fold = recipe_fold::<Affine, _, _>(&Affine::operator());
        let variant =
            [by_key::reduce(kernels.tuning(), &element_type::<K>().unwrap(), &fold, Reach::Whole)];
        for len in [(); 2].map(|()| lengths(kernels, rng, 8, &variant)).concat() {
            let (keys, prefix) = (keys_in_runs::<K>(rng, len), either_prefix(rng));
            let items: Vec<_> = (0..len).map(|_| Affine::random(rng)).collect();
            let (heads, offsets) =
                (Vec::from_iter(reference::run_keys(&keys)), reference::run_offsets(&keys));
            let (totals, scans) = Affine::by_segment(&items, &offsets, prefix);

            // Either of the two may carry the GPU length.
            let (keys, input) = if rng.bool() {
                let keys = Placed::input(rng, &keys);
                let input = Placed::exact(rng, &items, keys.capacity);
                (keys, input)
            } else {
                let input = Placed::input(rng, &items);
                (Placed::exact(rng, &keys, input.capacity), input)
            };
            let room = room_for(rng, heads.len());
            let (unique, reduced, count) =
                (Placed::output(rng, room), Placed::output(rng, room), Placed::output(rng, 1));
            let separate = Placed::output(rng, input.capacity);
            let output = if rng.bool() { &input } else { &separate };
            let record = |rec: &mut Recorder<'_>| {
                reduce.record(
                    rec,
                    keys.slice(),
                    input.slice(),
                    unique.slice(),
                    reduced.slice(),
                    count.slice(),
                )?;
                scan.record(rec, keys.slice(), input.slice(), output.slice(), prefix)
            };
            gpu().run(record).unwrap();

            let (context, fitting) = ((len, prefix, kernels.tuning()), room.min(heads.len()));
            unique.assert_holds(&heads[..fitting], context);
            reduced.assert_holds(&totals[..fitting], context);
            count.assert_holds(&[heads.len() as u32], context);
            output.assert_holds(&scans, context);
        }
    }
}

#[test]
fn scan_and_reduce_by_key_keep_the_order() {
    check_by_key::<u32>(&all_rigs());
    check_by_key::<u64>(&small_rigs()[..1]);
}
