//! What a call may never need is compiled when one does.

use lanework_primitives::*;
use lanework_recipes::sort;

use crate::support::*;

/// How many pipelines `work` compiles.
fn compiled<R>(kernels: &KernelCache, work: impl FnOnce() -> Result<R>) -> (u64, R) {
    let before = kernels.stats().misses;
    let result = work().unwrap();
    (kernels.stats().misses - before, result)
}

#[test]
fn a_scan_in_place_is_compiled_by_its_first_call_or_rehearsal() {
    let kernels = retuned(&KernelCache::new(gpu()), shrink);
    let (built, scan) = compiled(&kernels, || Scan::new(&kernels, Operator::sum()));
    let [items, sums] = [(); 2].map(|()| gpu().upload(&[1u32; 300]).unwrap());
    let apart = |rec: &mut Recorder<'_>| scan.record(rec, &items, &sums, Prefix::Inclusive);
    assert_eq!((built, compiled(&kernels, || gpu().run(apart)).0), (2, 0));

    let in_place =
        |rec: &mut Recorder<'_>| scan.clone().record(rec, &items, &items, Prefix::Inclusive);
    assert_eq!(compiled(&kernels, || gpu().rehearse(in_place)).0, 2);
    assert_eq!(compiled(&kernels, || gpu().run(in_place)).0, 0);
    assert_eq!(read(&items), read(&sums));
}

#[test]
fn long_sorts_and_many_bins_are_left_for_later() {
    let kernels = retuned(&KernelCache::new(gpu()), |tuning| {
        shrink(tuning);
        tuning.set(&sort::LONG_ITEMS, 4).set(&sort::sweep::ITEMS, 0);
    });
    assert_eq!(compiled(&kernels, || Sort::<u32, u32>::new(&kernels)).0, 4);
    // The counting, and the clearing.
    assert_eq!(compiled(&kernels, || Histogram::<u32>::new(&kernels)).0, 2);
}

#[test]
fn what_is_built_ahead_leaves_nothing_for_a_call() {
    let kernels = retuned(&KernelCache::new(gpu()), shrink);
    let scan =
        pollster::block_on(kernels.build(|kernels| Scan::new(kernels, Operator::sum()))).unwrap();
    let [items, sums] = [(); 2].map(|()| gpu().upload(&[1u32; 5000]).unwrap());
    let both = |rec: &mut Recorder<'_>| {
        scan.record(rec, &items, &sums, Prefix::Inclusive)?;
        scan.record(rec, &items, &items, Prefix::Inclusive)
    };
    assert_eq!(compiled(&kernels, || gpu().rehearse(both)).0, 0);
}
