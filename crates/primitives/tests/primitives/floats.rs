//! What is promised about floats: the same bits, a bound on the error, and one rule for NaN.

use std::fmt::Debug;

use fastrand::Rng;
use lanework_primitives::*;

use crate::support::*;

fn mixed_magnitudes(len: usize) -> Vec<f32> {
    let rng = &mut Rng::with_seed(3);
    (0..len).map(|_| (rng.f32() - 0.3) * 2f32.powi(rng.i32(-12..12))).collect()
}

#[test]
fn sums_repeat_bit_for_bit_within_the_stated_bound() {
    let (len, runs) = if gpu().info().device_type == wgpu::DeviceType::Cpu {
        (1 << 18, 5)
    } else {
        (1 << 22, 100)
    };
    let items = mixed_magnitudes(len);
    let exact = prefixes(0.0, items.iter().map(|&x| f64::from(x)), |a, b| a + b);
    let magnitude = prefixes(0.0, items.iter().map(|&x| f64::from(x.abs())), |a, b| a + b);
    let bound = |i: usize| {
        (128.0 + len as f64 / f64::from(1 << 17)) * f64::from(f32::EPSILON) * magnitude[i]
    };

    for kernels in default_rigs(gpu()) {
        let (scan, reduce) = (
            Scan::new(&kernels, Operator::sum()).unwrap(),
            Reduce::new(&kernels, Operator::sum()).unwrap(),
        );
        let input = gpu().upload(&items).unwrap();
        let run = || {
            let output = gpu().zeroed::<f32>(len + 1).unwrap();
            let record = |rec: &mut Recorder<'_>| {
                scan.record(rec, &input, &output, Prefix::Inclusive)?;
                reduce.record(rec, &input, output.slice(len..)?)
            };
            gpu().run(record).unwrap();
            read(&output)
        };
        let first = run();
        for (at, &sum) in first.iter().enumerate() {
            let items = (at + 1).min(len);
            assert!(
                (f64::from(sum) - exact[items]).abs() <= bound(items),
                "{sum} at {at}, not {}",
                exact[items]
            );
        }
        (1..runs).for_each(|again| assert_same(&run(), &first, again));
    }
}

#[test]
fn a_total_is_the_last_sum_bit_for_bit() {
    for (seed, kernels) in (0..).zip(all_rigs()) {
        let (scan, rng) =
            (Scan::new(&kernels, Operator::sum()).unwrap(), &mut Rng::with_seed(seed));
        for len in
            fold_lengths(&kernels, rng, &Operator::<f32>::sum()).into_iter().filter(|&len| len > 0)
        {
            let input = Placed::input(rng, &mixed_magnitudes(len));
            let (sums, total) = (gpu().zeroed(input.capacity).unwrap(), gpu().zeroed(1).unwrap());
            let options = ScanOptions::inclusive().initial(0.3).total(&total);
            let sums = gpu().run(|rec| scan.record(rec, input.slice(), &sums, options)).unwrap();
            assert_same(&read(&total), &read(sums)[len - 1..], (len, kernels.tuning()));
        }
    }
}

fn totals<In: Element, Out: Element>(reduce: &Reduce<In, Out>, items: &[In]) -> Out {
    let (input, total) = (gpu().upload(items).unwrap(), gpu().zeroed(1).unwrap());
    gpu().run(|rec| reduce.record(rec, &input, &total)).unwrap();
    read(&total)[0]
}

fn check_nan_rule<T: Scalar + Debug>(from: fn(f32) -> T, to: fn(T) -> f64, needs: wgpu::Features) {
    let kernels = small_rigs().pop().unwrap();
    let Some(min) = if_supported(Reduce::<T>::new(&kernels, Operator::min()), needs) else {
        return;
    };
    let max = Reduce::<T>::new(&kernels, Operator::max()).unwrap();
    let args = [Operator::argmin(), Operator::argmax()]
        .map(|arg| Reduce::<T, _>::new(&kernels, arg).unwrap());

    for nan in [f32::NAN, -f32::NAN] {
        for order in
            [[1.0, nan, 3.0], [nan, 1.0, 3.0], [1.0, 3.0, nan], [3.0, nan, nan], [nan, 3.0, 1.0]]
        {
            let (items, first) =
                (order.map(from), order.iter().position(|x| x.is_nan()).unwrap() as u32);
            assert!(
                to(totals(&min, &items)).is_nan() && to(totals(&max, &items)).is_nan(),
                "{order:?}"
            );
            args.iter()
                .for_each(|arg| assert_eq!(totals(arg, &items).index(), Some(first), "{order:?}"));
        }
    }
    assert_eq!(to(totals(&max, &[from(f32::NEG_INFINITY)])), f64::NEG_INFINITY);
    assert_eq!(totals(&args[0], &[from(f32::INFINITY)]).index(), Some(0));
    assert_eq!(totals(&args[0], &[]).index(), None);
    for zeros in [[0.0, -0.0], [-0.0, 0.0]].map(|zeros| zeros.map(from)) {
        assert!(
            to(totals(&min, &zeros)).is_sign_negative()
                && to(totals(&max, &zeros)).is_sign_positive()
        );
    }
}

#[test]
fn nan_wins_in_every_order() {
    check_nan_rule::<f32>(|x| x, f64::from, wgpu::Features::empty());
    check_nan_rule::<f64>(f64::from, |x| x, crate::folds::F64);
    check_nan_rule::<f16>(f16::from_f32, f16::to_f64, wgpu::Features::SHADER_F16);
}

#[test]
fn identities_are_the_true_extremes() {
    let kernels = small_rigs().pop().unwrap();
    assert_eq!(
        totals(&Reduce::<u32>::new(&kernels, Operator::min()).unwrap(), &[40000, 50000]),
        40000
    );
    assert_eq!(totals(&Reduce::<i32>::new(&kernels, Operator::max()).unwrap(), &[-7, -3]), -3);
    let least = Reduce::<f32>::new(&kernels, Operator::min()).unwrap();
    assert_eq!((totals(&least, &[3.0, 2.0, 4.0]), totals(&least, &[])), (2.0, f32::INFINITY));
    let doubled = Map::<f32, f32>::wgsl("select(identity(), 2.0 * item, item < 0.0)");
    let greatest = Reduce::new(&kernels, doubled.then(Operator::max())).unwrap();
    assert_eq!(totals(&greatest, &[-3.0, -2.0, 4.0]), -4.0);
}

#[test]
fn a_mean_and_a_variance_stay_accurate_far_from_zero() {
    for kernels in [small_rigs(), vec![kernels()]].concat() {
        let (reduce, rng) =
            (Reduce::new(&kernels, Operator::moments()).unwrap(), &mut Rng::with_seed(1));
        let moments_of = |items: &[f32]| {
            let (input, output) = (gpu().upload(items).unwrap(), gpu().zeroed(1).unwrap());
            gpu().run(|rec| reduce.record(rec, &input, &output)).unwrap();
            read(&output)[0]
        };
        // Near four million, neighbouring floats are a quarter apart.
        for (middle, len) in [(0.0, 1000), (4e6, 2), (4e6, 60_001), (-1e3, 777)] {
            let items = Vec::from_iter((0..len).map(|_| middle + 3.0 * rng.f32()));
            let mean = items.iter().map(|&item| f64::from(item)).sum::<f64>() / f64::from(len);
            let squares: f64 = items.iter().map(|&item| (f64::from(item) - mean).powi(2)).sum();
            let found = moments_of(&items);
            assert_eq!(found.count(), len);
            assert!((found.mean() - mean).abs() < 1e-5, "{found:?} against {mean}");
            assert!(
                (found.variance() - squares / f64::from(len)).abs() < 1e-5,
                "{found:?} against {squares}"
            );
            assert!((found.sample_variance() - squares / f64::from(len - 1)).abs() < 1e-5);
        }
        let one_far_out = moments_of(&[vec![1e9], vec![0.0; 99_999]].concat());
        assert!((one_far_out.mean() - 1e4).abs() < 0.05, "{one_far_out:?}");
        let (none, one) = (moments_of(&[]), moments_of(&[7.0]));
        assert!(none.count() == 0 && none.mean().is_nan() && none.variance().is_nan());
        assert!((one.mean(), one.variance()) == (7.0, 0.0) && one.sample_variance().is_nan());
    }
}
