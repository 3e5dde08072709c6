//! Sums of non-negative floats that can be searched.

use std::fmt::Debug;

use fastrand::Rng;
use lanework_primitives::wgpu::Features;
use lanework_primitives::*;

use crate::support::*;

/// Weights of many sizes, with zeros alone and in runs longer than a tile.
fn weights(rng: &mut Rng, len: usize) -> Vec<f32> {
    let mut weight = |at: usize| match at / 500 % 4 == 2 || rng.bool() {
        true => 0.0,
        false => rng.f32() * 2f32.powi(rng.i32(-20..3)),
    };
    (0..len).map(&mut weight).collect()
}

/// `sums` has the initial value, and then the sum through each weight.
#[track_caller]
fn assert_searchable<T: Copy + Into<f64>>(
    weights: &[T],
    sums: &[T],
    tolerance: f64,
    context: impl Debug,
) {
    assert_eq!(sums.len(), weights.len() + 1, "{context:?}");
    let mut exact: f64 = sums[0].into();
    for (at, (&weight, pair)) in weights.iter().zip(sums.windows(2)).enumerate() {
        let (weight, before, after): (f64, f64, f64) =
            (weight.into(), pair[0].into(), pair[1].into());
        exact += weight;
        let is_steady = if weight == 0.0 { after == before } else { after >= before };
        assert!(
            is_steady && after.is_sign_positive(),
            "{before} + {weight} is {after} at {at}, {context:?}"
        );
        assert!((after - exact).abs() <= tolerance * exact, "{after} is not {exact}, {context:?}");
    }
}

fn check<T: Scalar + Into<f64> + Debug>(
    kernels: &KernelCache,
    weights: &[T],
    initial: T,
    tolerance: f64,
) {
    let (gpu, scan) = (kernels.gpu(), Scan::<T>::monotonic(kernels, Operator::sum()).unwrap());
    let (input, total) = (gpu.upload(weights).unwrap(), gpu.upload(&[initial]).unwrap());
    let offsets = gpu.zeroed(weights.len() + 1).unwrap();
    let record = |rec: &mut Recorder<'_>| {
        let offsets =
            scan.record(rec, &input, &offsets, ScanOptions::offsets().initial(initial))?;
        let options = ScanOptions::inclusive().initial_from(&total).total(&total);
        let sums = scan.record(rec, &input, &input, options)?;
        Ok([rec.read(offsets)?, rec.read(sums)?, rec.read(&total)?])
    };
    let [offsets, sums, total] = gpu.run(record).unwrap().map(|read| read.wait().unwrap());
    let (sums, context) = ([&[initial], &sums[..]].concat(), (weights.len(), kernels.tuning()));
    assert_same(&offsets[..1], &[initial], context);
    assert_searchable(weights, &offsets, tolerance, context);
    assert_searchable(weights, &sums, tolerance, context);
    assert_same(&total, &sums[weights.len()..], context);
}

#[test]
fn sums_never_fall_and_a_zero_changes_nothing() {
    let chunked = retuned(&KernelCache::new(&tiny_gpu()), shrink);
    for (seed, kernels) in (0..).zip([small_rigs(), vec![kernels()]].concat()) {
        let rng = &mut Rng::with_seed(seed);
        check(&kernels, &[0.1f32, 0.0].repeat(1000), 0.0, 1e-5);
        for len in fold_lengths(&kernels, rng, &Operator::<f32>::sum()) {
            check(&kernels, &weights(rng, len), rng.f32(), 1e-5);
        }
    }
    check(&chunked, &weights(&mut Rng::with_seed(9), 7000), 0.5, 1e-5);
}

#[test]
fn wide_and_narrow_floats_do_the_same() {
    let (kernels, weights) = (small_rigs().pop().unwrap(), weights(&mut Rng::with_seed(1), 5000));
    if if_supported(Scan::<f64>::monotonic(&kernels, Operator::sum()), crate::folds::F64).is_some()
    {
        let thirds = weights.iter().map(|&weight| f64::from(weight) / 3.0);
        check(&kernels, &Vec::from_iter(thirds), 0.0, 1e-13);
    }
    if if_supported(Scan::<f16>::monotonic(&kernels, Operator::sum()), Features::SHADER_F16)
        .is_some()
    {
        check(&kernels, &Vec::from_iter(weights.into_iter().map(f16::from_f32)), f16::ONE, 1e-3);
    }
}

#[test]
fn each_segment_is_searchable() {
    let (kernels, rng) = (small_rigs().pop().unwrap(), &mut Rng::with_seed(2));
    let halved = "struct Params { by: f32 } fn map(item: f32, index: u32) -> f32 { return item * params().by; }";
    let sum = || Map::<f32, f32>::wgsl(halved).then(Operator::sum());
    let by_rows = SegmentedScan::monotonic(&kernels, sum()).unwrap();
    let by_key = ScanByKey::monotonic(&kernels, sum()).unwrap();
    let (width, weights) = (1100, weights(rng, 6600));
    let keys = gpu().upload(&Vec::from_iter((0..6600).map(|at| at / width))).unwrap();
    let doubled = gpu().upload(&Vec::from_iter(weights.iter().map(|weight| 2.0 * weight))).unwrap();
    let outputs = [(); 2].map(|()| gpu().zeroed::<f32>(6600).unwrap());
    for prefix in [Prefix::Inclusive, Prefix::Exclusive] {
        let input = Input::new(&doubled).params(&0.5f32);
        let record = |rec: &mut Recorder<'_>| {
            by_rows.record(rec, input.clone(), Segments::rows(width), &outputs[0], prefix)?;
            by_key.record(rec, &keys, input, &outputs[1], prefix).map(drop)
        };
        gpu().run(record).unwrap();
        for sums in outputs.iter().map(read) {
            for (weights, sums) in weights.chunks(width as usize).zip(sums.chunks(width as usize)) {
                let sums =
                    [if prefix == Prefix::Inclusive { &[0.0][..] } else { &[] }, sums].concat();
                assert_eq!(sums[0], 0.0);
                assert_searchable(&weights[..sums.len() - 1], &sums, 1e-5, prefix);
            }
        }
    }
}

#[test]
fn a_negative_weight_gives_nan_from_there_on() {
    let scan = Scan::<f32>::monotonic(&small_rigs()[0], Operator::sum()).unwrap();
    let sums = |items: &[f32], initial| {
        // The initial value is the first of the output, which is written while it is still needed.
        let (input, output) = (gpu().upload(items).unwrap(), gpu().upload(&[initial; 4]).unwrap());
        let options = ScanOptions::inclusive().initial_from(output.slice(..1).unwrap());
        format!("{:?}", read(gpu().run(|rec| scan.record(rec, &input, &output, options)).unwrap()))
    };
    assert_eq!(sums(&[-0.0, 1.0, -0.5, 0.0], 2.0), "[2.0, 3.0, NaN, NaN]");
    assert_eq!(sums(&[1.0, f32::NAN, 0.0, 1.0], -0.0), "[1.0, NaN, NaN, NaN]");
    assert_eq!(sums(&[1.0, 0.0], -1.0), "[NaN, NaN]");
}

#[test]
fn only_a_sum_of_floats_is_taken() {
    assert!(matches!(
        Scan::<f32>::monotonic(&kernels(), Operator::max()),
        Err(Error::Invalid { .. })
    ));
    assert!(matches!(
        Scan::<u32>::monotonic(&kernels(), Operator::sum()),
        Err(Error::Invalid { .. })
    ));
}
