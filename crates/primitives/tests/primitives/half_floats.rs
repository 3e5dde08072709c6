//! Sums and products of `f16`, which are worked out in `f32`.

use fastrand::Rng;
use lanework_primitives::wgpu::Features;
use lanework_primitives::*;

use crate::support::*;

fn halves(values: impl IntoIterator<Item = f64>) -> Vec<f16> {
    values.into_iter().map(f16::from_f64).collect()
}

fn built<P>(primitive: Result<P>) -> Option<P> {
    if_supported(primitive, Features::SHADER_F16)
}

/// Whole numbers whose sums are exact in `f32`, and mostly too large or too fine for `f16`.
fn swinging(rng: &mut Rng, len: usize) -> Vec<f64> {
    let large = [6e4, 6e4, -6e4, -6e4].into_iter().cycle();
    large.take(len / 2 * 2).chain((0..len).map(|_| rng.i16(-900..1000).into())).take(len).collect()
}

#[test]
fn a_sum_overflows_only_if_it_does_not_fit() {
    for kernels in small_rigs() {
        let Some(sum) = built(Reduce::<f16>::new(&kernels, Operator::sum())) else { return };
        let product = Reduce::<f16>::new(&kernels, Operator::product()).unwrap();
        let cases: [(_, &[f64], f64); 8] = [
            (&sum, &[6e4, 6e4, -6e4, -6e4], 0.0),
            (&sum, &[6e4, -6e4, 6e4, -6e4], 0.0),
            (&sum, &[-6e4, 1.0, -6e4, 6e4, 6e4], 1.0),
            (&sum, &[1.0; 4097], 4096.0),
            (&sum, &[2048.0, 3.0], 2052.0),
            (&sum, &[65504.0, 15.0], 65504.0),
            (&sum, &[-65504.0, -16.0], f64::NEG_INFINITY),
            (&product, &[1024.0, 1024.0, 1.0 / 512.0, 1.0 / 512.0], 4.0),
        ];
        for (reduce, items, expected) in cases {
            let (input, total) =
                (gpu().upload(&halves(items.to_vec())).unwrap(), gpu().zeroed(1).unwrap());
            gpu().run(|rec| reduce.record(rec, &input, &total)).unwrap();
            assert_eq!(read(&total), halves([expected]), "{:?}", &items[..2]);
        }
    }
}

#[test]
fn every_fold_by_segment_rounds_once() {
    let (kernels, rng) = (&small_rigs().pop().unwrap(), &mut Rng::with_seed(8));
    let sum = Operator::<f16>::sum;
    let Some(by_rows) = built(SegmentedReduce::new(kernels, sum())) else { return };
    let rows = [(); 3].map(|()| [swinging(rng, 400), vec![1.0; 300], swinging(rng, 3)].concat());
    let running = rows.clone().map(|row| halves(prefixes(0.0, row, |a, b| a + b).split_off(1)));
    let totals = running.clone().map(|sums| sums[702]);

    let items = gpu().upload(&halves(rows.concat())).unwrap();
    let keys = gpu().upload(&Vec::from_iter((0..3 * 703u32).map(|at| at / 703))).unwrap();
    let [a, b, c, d] = [3, 3, items.len(), items.len()].map(|len| gpu().zeroed(len).unwrap());
    let (unique, count) = (gpu().zeroed(3).unwrap(), gpu().zeroed(1).unwrap());
    let record = |rec: &mut Recorder<'_>| {
        let (rows, inclusive) = (Segments::rows(703), Prefix::Inclusive);
        by_rows.record(rec, &items, rows, &a)?;
        ReduceByKey::new(kernels, sum())?.record(rec, &keys, &items, &unique, &b, &count)?;
        SegmentedScan::new(kernels, sum())?.record(rec, &items, rows, &c, inclusive)?;
        ScanByKey::new(kernels, sum())?.record(rec, &keys, &items, &d, inclusive).map(drop)
    };
    gpu().run(record).unwrap();
    [a, b].iter().for_each(|found| assert_same(&read(found), &totals, "totals"));
    [c, d].iter().for_each(|found| assert_same(&read(found), &running.concat(), "scans"));
}

#[test]
fn a_sum_that_does_not_fit_passes_from_chunk_to_chunk() {
    let gpu = &tiny_gpu();
    let kernels = retuned(&KernelCache::new(gpu), shrink);
    let Some(scan) = built(Scan::<f16>::new(&kernels, Operator::sum())) else { return };
    let reduce = Reduce::<f16>::new(&kernels, Operator::sum()).unwrap();
    let items = [vec![33.0; 5000], vec![-33.0; 4999]].concat();
    let (input, output) =
        (gpu.upload(&halves(items.clone())).unwrap(), gpu.zeroed(10_000).unwrap());
    let total = gpu.zeroed(1).unwrap();
    let record = |rec: &mut Recorder<'_>| {
        scan.record(rec, &input, &output, ScanOptions::offsets().initial(f16::ONE))?;
        reduce.record(rec, &input, &total)?;
        Ok([rec.read(&output)?, rec.read(&total)?])
    };
    let [sums, total] = gpu.run(record).unwrap().map(|read| read.wait().unwrap());
    assert_same(&sums, &halves(prefixes(1.0, items, |a, b| a + b)), "offsets");
    assert_eq!(total, halves([33.0]));
}

#[test]
fn a_result_may_be_any_one_element_of_a_buffer() {
    let kernels = small_rigs().pop().unwrap();
    let Some(reduce) = built(Reduce::<f16>::new(&kernels, Operator::sum())) else { return };
    let scan = Scan::<f16>::new(&kernels, Operator::sum()).unwrap();
    let items = gpu().upload(&halves([1.0, 2.0, 4.0])).unwrap();
    for at in 0..3 {
        let [totals, carried, within] = [(); 3].map(|()| gpu().upload(&halves([9.0; 6])).unwrap());
        let record = |rec: &mut Recorder<'_>| {
            reduce.record(rec, &items, totals.slice(at..=at)?)?;
            let carry = carried.slice(at..=at)?;
            let options = ScanOptions::inclusive().initial_from(carry).total(carry);
            scan.record(rec, items.slice(1..)?, carried.slice(3..)?, options)?;
            reduce.record(rec, within.slice(3..)?, within.slice(at..=at)?)
        };
        gpu().run(record).unwrap();
        let with = |mut others: [f64; 6], result| {
            others[at] = result;
            halves(others)
        };
        assert_eq!(read(&totals), with([9.0; 6], 7.0));
        assert_eq!(read(&carried), with([9.0, 9.0, 9.0, 11.0, 15.0, 9.0], 15.0));
        assert_eq!(read(&within), with([9.0; 6], 27.0));
    }
}
