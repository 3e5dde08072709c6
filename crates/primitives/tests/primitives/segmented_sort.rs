use std::fmt::Debug;

use bytemuck::Pod;
use fastrand::Rng;
use lanework_primitives::*;
use lanework_recipes::merge_sort;
use lanework_recipes::sort::{self, Sorting};

use crate::keys::*;
use crate::support::*;

/// The longest short segment, and a block of a long one.
fn sizes<K: TestKey, V>(kernels: &KernelCache) -> [usize; 2] {
    let (tuning, value_size) = (kernels.tuning(), size_of::<V>() as u32);
    let sorting = Sorting { key: K::key_type(), value_size, is_segmented: true };
    let long = sort::long_variant(tuning, sorting).unwrap_or(sort::variant(tuning, sorting));
    [merge_sort::of_numbers(tuning, sorting).shape.tile(), long.shape.block()].map(|it| it as usize)
}

fn check_values<K: TestKey, V: Pod + Debug>(rigs: &[KernelCache]) {
    for (seed, kernels) in (0..).zip(rigs) {
        let (sort, rng) = (SegmentedSort::<K, V>::new(kernels).unwrap(), &mut Rng::with_seed(seed));
        for (case, (keys, input, cutting)) in
            cut_keys::<K>(rng, &sizes::<K, V>(kernels)).iter().enumerate()
        {
            let (values, direction) = (random_vec::<V>(rng, keys.len()), Direction::random(rng));
            let values_in = Placed::exact(rng, &values, input.capacity);
            let (spare_keys, spare_values) =
                (Placed::anywhere(rng, &[], input.capacity), Placed::output(rng, input.capacity));
            let keys_out = if rng.bool() { input } else { &spare_keys };
            let values_out = if rng.bool() { &values_in } else { &spare_values };
            let options = direction.options().values(values_in.slice(), values_out.slice());
            let segments = cutting.segments();
            gpu()
                .run(|rec| sort.record(rec, input.slice(), segments, keys_out.slice(), options))
                .unwrap();

            let (orders, context) = (cutting.orders(keys, direction), (case, direction, segments));
            keys_out
                .assert_holds(&with_segments_sorted(keys, &orders, keys_out.original()), context);
            values_out.assert_holds(
                &with_segments_sorted(&values, &orders, values_out.original()),
                context,
            );
        }
    }
}

#[test]
fn pairs_are_stable_in_rows_and_segments_of_any_size() {
    check_values::<f32, u32>(&sort_rigs());
    check_values::<u32, u32>(&[kernels()]);
}

#[test]
fn keys_and_values_of_other_sizes() {
    let [portable, best] = first_and_last_rig();
    check_values::<i8, [u32; 3]>(&portable);
    check_values::<u64, ()>(&best);
}

#[test]
fn indices_count_from_the_input_or_from_the_segment() {
    let [[kernels], _] = first_and_last_rig();
    let (sort, rng) = (SegmentedSort::<f32, u32>::new(&kernels).unwrap(), &mut Rng::with_seed(3));
    for (case, (keys, input, cutting)) in
        cut_keys(rng, &sizes::<f32, u32>(&kernels)).iter().enumerate()
    {
        for is_within in [false, true] {
            let direction = Direction::random(rng);
            let (sorted, indices) =
                (Placed::output(rng, input.capacity), Placed::output(rng, input.capacity));
            let options = direction.options().indices(indices.slice());
            let options = if is_within { options.within_segment() } else { options };
            gpu()
                .run(|rec| {
                    sort.record(rec, input.slice(), cutting.segments(), sorted.slice(), options)
                })
                .unwrap();

            let mut expected = indices.original().to_vec();
            for (first, order) in cutting.orders(keys, direction) {
                let origin = if is_within { 0 } else { first as u32 };
                expected.splice(first..first + order.len(), order.iter().map(|at| origin + at));
            }
            indices.assert_holds(&expected, (case, is_within));
        }
    }
}

#[test]
fn offsets_that_are_not_sorted_touch_nothing_outside_the_outputs() {
    let ([[kernels], _], rng) = (first_and_last_rig(), &mut Rng::with_seed(4));
    let sort = SegmentedSort::<f32, u32>::new(&kernels).unwrap();
    let top = TopK::<f32>::new(&kernels).unwrap();
    for count in [2, 9, 500] {
        let offsets = gpu().upload(&Vec::from_iter((0..count).map(|_| rng.u32(..3300)))).unwrap();
        let (segments, keys) =
            (Segments::offsets(&offsets), gpu().upload(&random_vec(rng, 3000)).unwrap());
        let (sorted, indices) = (Placed::output(rng, 3000), Placed::output(rng, 3000));
        let both = |rec: &mut Recorder<'_>| {
            let options = SortOptions::ascending().indices(indices.slice());
            sort.record(rec, &keys, segments, sorted.slice(), options)?;
            let options = TopOptions::largest().segments(segments).indices(indices.slice());
            top.record(rec, &keys, 6, sorted.slice(), options).map(drop)
        };
        gpu().run(both).unwrap();
        sorted.assert_holds(&read(sorted.slice()), count);
        indices.assert_holds(&read(indices.slice()), count);
    }
}
