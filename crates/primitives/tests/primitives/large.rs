//! Inputs larger than one binding, or than one dimension of a grid.

use fastrand::Rng;
use lanework_primitives::*;

use crate::device::{open, plainest};
use crate::support::*;

fn run<T: bytemuck::Pod>(
    gpu: &Gpu,
    record: impl FnOnce(&mut Recorder<'_>) -> Result<Readback<T>>,
) -> Vec<T> {
    gpu.run(record).unwrap().wait().unwrap()
}

#[test]
fn chunks_join_up_at_any_length_and_offset() {
    let gpu = &tiny_gpu();
    for (seed, kernels) in (0..).zip(default_rigs(gpu)) {
        let (kernels, rng) = (retuned(&kernels, shrink), &mut Rng::with_seed(seed));
        let sum = Map::<u32, u32>::wgsl("item + index").then(Operator::sum());
        let (scan, reduce) =
            (Scan::new(&kernels, sum.clone()).unwrap(), Reduce::new(&kernels, sum).unwrap());
        let (unique, partition) = (
            Compact::<u32, u32>::indices(&kernels, Keep::unique()).unwrap(),
            Partition::new(&kernels, Keep::masked()).unwrap(),
        );
        let (histogram, iota) = (Histogram::new(&kernels).unwrap(), Iota::new(&kernels).unwrap());

        // A chunk is 992 items, so some of these end exactly on one.
        for len in [0, 1, 991, 992, 993, 1984, 3000, 5999, 6000] {
            let (start, kinds) = (rng.usize(..70), [1, 2, 50][rng.usize(..3)]);
            let all: Vec<_> = (0..start + 6000).map(|_| rng.u32(..kinds)).collect();
            let (items, mask) = (&all[start..][..len], random_vec::<u32>(rng, 188));
            let (input, output) =
                (gpu.upload(&all).unwrap(), gpu.upload(&vec![7; start + 6001]).unwrap());
            let (count, result, mask_on_gpu) = (
                gpu.upload(&[len as u32]).unwrap(),
                gpu.zeroed(1).unwrap(),
                gpu.upload(&mask).unwrap(),
            );
            let (input, output) = (
                input.slice(start..).unwrap().counted(&count).unwrap(),
                output.slice(start..).unwrap(),
            );

            let sums = prefixes(
                0,
                items.iter().zip(0..).map(|(item, index)| item + index),
                u32::wrapping_add,
            );
            let offsets = run(gpu, |rec| {
                scan.record(rec, input, output, ScanOptions::offsets())
                    .and_then(|_| rec.read(output))
            });
            assert_same(&offsets, &[sums.clone(), vec![7; 6000 - len]].concat(), ("offsets", len));
            assert_eq!(
                run(gpu, |rec| reduce.record(rec, input, &result).and_then(|()| rec.read(&result))),
                sums[len..]
            );

            let heads: Vec<_> = (0..len)
                .filter(|&at| at == 0 || items[at] != items[at - 1])
                .map(|at| at as u32)
                .collect();
            for room in [6000, 2500] {
                let found = run(gpu, |rec| {
                    unique
                        .record(rec, input, output.slice(..room)?, &result)
                        .and_then(|kept| rec.read(kept))
                });
                assert_same(&found, &heads[..heads.len().min(room)], ("unique", len));
            }

            let mut order: Vec<_> = (0..len).collect();
            order.sort_by_key(|at| !mask[at / 32] >> (at % 32) & 1);
            let masked = Input::new(input).flags(&mask_on_gpu);
            let parted = run(gpu, |rec| {
                partition
                    .record(rec, masked, output, &result)
                    .and_then(|_| rec.read(output.slice(..len)?))
            });
            assert_same(
                &parted,
                &order.iter().map(|&at| items[at]).collect::<Vec<_>>(),
                ("partition", len),
            );

            let zeros = run(gpu, |rec| {
                histogram
                    .record(rec, input, &result, Bins::starting_at(0))
                    .and_then(|()| rec.read(&result))
            });
            assert_eq!(zeros, [items.iter().filter(|&&item| item == 0).count() as u32]);

            let in_place = run(gpu, |rec| {
                iota.record(rec, output, 0)?;
                scan.record(
                    rec,
                    output.with_length(input.length())?,
                    output,
                    ScanOptions::offsets(),
                )?;
                rec.read(output.slice(..=len)?)
            });
            assert_same(
                &in_place,
                &prefixes(0, (0..len as u32).map(|at| 2 * at), u32::wrapping_add),
                ("in place", len),
            );
        }
    }
}

#[test]
fn past_a_limit_the_refusal_names_it() {
    let gpu = &tiny_gpu();
    let kernels = retuned(&KernelCache::new(gpu), shrink);
    let (big, total) = (gpu.zeroed::<u32>(256 * 992 + 1).unwrap(), gpu.zeroed(1).unwrap());
    let sum = Reduce::new(&kernels, Operator::sum()).unwrap();
    let error = gpu.run(|rec| sum.record(rec, &big, &total)).unwrap_err();
    assert!(matches!(error, Error::Limit { limit: 253_952, .. }), "{error}");
}

/// Scans, reduces and compacts `mebibytes` of `index * 3 % 7`, and checks every element.
fn check_large(gpu: &Gpu, mebibytes: usize) {
    let (kernels, len) = (KernelCache::new(gpu), mebibytes << 18);
    let items: Vec<_> = (0..len).map(|at| (at * 3 % 7) as u32).collect();
    let (input, output, scalar) =
        (gpu.upload(&items).unwrap(), gpu.zeroed::<u32>(len).unwrap(), gpu.zeroed(1).unwrap());
    let (scan, sum) = (
        Scan::new(&kernels, Operator::sum()).unwrap(),
        Reduce::new(&kernels, Operator::sum()).unwrap(),
    );
    let compact = Compact::new(&kernels, Keep::wgsl("item != 0u")).unwrap();

    let sums = run(gpu, |rec| {
        scan.record(rec, &input, &output, Prefix::Inclusive).and_then(|sums| rec.read(sums))
    });
    let expected = prefixes(0, items.iter().copied(), u32::wrapping_add);
    assert_same(&sums, &expected[1..], "scan");
    assert_eq!(
        run(gpu, |rec| sum.record(rec, &input, &scalar).and_then(|()| rec.read(&scalar))),
        expected[len..]
    );
    let kept = run(gpu, |rec| {
        compact.record(rec, &input, &output, &scalar).and_then(|kept| rec.read(kept))
    });
    assert_same(
        &kept,
        &items.into_iter().filter(|&item| item != 0).collect::<Vec<_>>(),
        "compaction",
    );
    assert!(gpu.scratch_stats().bytes < (mebibytes as u64) << 20 >> 7, "{:?}", gpu.scratch_stats());
}

#[test]
fn more_than_one_binding() {
    check_large(&open(plainest()), 200);
}

#[test]
#[ignore = "needs a card with 8 GiB; the bundle's `run.sh test` runs it"]
fn three_gibibytes() {
    check_large(&open(Gpu::builder()), 3 << 10);
}
