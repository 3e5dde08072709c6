use std::cmp::Ordering;
use std::fmt::Debug;

use bytemuck::Pod;
use fastrand::Rng;
use lanework_primitives::*;
use lanework_recipes::{THREADS, sort as recipe};

use crate::support::*;

/// Random, sorted, reversed, all equal or few-valued, by `shape`.
fn keys_shaped<K: Pod>(
    rng: &mut Rng,
    len: usize,
    shape: usize,
    compare: fn(&K, &K) -> Ordering,
) -> Vec<K> {
    let mut keys = random_vec::<K>(rng, len);
    // The extremes are what a tile is padded with.
    let extreme = |low: u8, high: u8| {
        bytemuck::pod_read_unaligned(&[vec![low; size_of::<K>() - 1], vec![high]].concat())
    };
    let few =
        [random(rng), extreme(0, 0), extreme(0xff, 0xff), extreme(0, 0x80), extreme(0xff, 0x7f)];
    match shape % 5 {
        0 => {}
        1 => keys.sort_by(compare),
        2 => keys.sort_by(|a, b| compare(b, a)),
        3 => keys.fill(few[0]),
        _ => keys.fill_with(|| few[rng.usize(..few.len())]),
    }
    keys
}

fn check_sort<K: SortKey + Debug, V: Pod + Debug>(
    rigs: &[KernelCache],
    compare: fn(&K, &K) -> Ordering,
) {
    for (seed, kernels) in (0..).zip(rigs) {
        let (sort, rng) = (Sort::<K, V>::new(kernels).unwrap(), &mut Rng::with_seed(seed));
        let (tuning, value_size) = (kernels.tuning(), size_of::<V>() as u32);
        let variant = recipe::variant(tuning, K::KIND, value_size);
        let tile = variant.shape.tile() as usize;
        let variants = Vec::from_iter([variant].into_iter().chain(recipe::long_variant(
            tuning,
            K::KIND,
            value_size,
        )));
        let lengths = lengths(kernels, rng, size_of::<K>().max(size_of::<V>()), &variants);
        // Small tiles make many counts, which must fit a binding too.
        let most =
            kernels.gpu().limits().max_storage_buffer_binding_size as usize / 1024 * tile - 1800;
        for (shape, len) in lengths.into_iter().map(|len| len.min(most)).enumerate() {
            let (keys, values) =
                (keys_shaped(rng, len, shape + seed as usize, compare), random_vec::<V>(rng, len));
            let descending = rng.bool();
            let mut order = reference::stable_order(&keys, |a, b| {
                if descending { compare(b, a) } else { compare(a, b) }
            });

            // Values that are not whole words end on one.
            let keys_in = Placed::input(rng, &keys);
            let capacity = keys_in.capacity
                - if size_of::<V>().is_multiple_of(4) { 0 } else { keys_in.capacity % 4 };
            order.retain(|&at| (at as usize) < capacity);
            let values_in = Placed::exact(rng, &values[..len.min(capacity)], capacity);
            let (spare_keys, spare_values) =
                (Placed::output(rng, capacity), Placed::output(rng, capacity));
            let keys_out = if rng.bool() { &keys_in } else { &spare_keys };
            let values_out = if rng.bool() { &values_in } else { &spare_values };
            let options =
                if descending { SortOptions::descending() } else { SortOptions::ascending() };
            let options = options.values(values_in.slice(), values_out.slice());
            gpu()
                .run(|rec| {
                    sort.record(rec, keys_in.slice().slice(..capacity)?, keys_out.slice(), options)
                })
                .unwrap();

            let context = (len, shape, descending, kernels.tuning());
            keys_out.assert_holds(&reference::gather(&keys, &order), context);
            values_out.assert_holds(&reference::gather(&values, &order), context);
        }
    }
}

/// A sort's cost to compile grows with the digits that each thread looks after.
fn sort_rigs() -> Vec<KernelCache> {
    small_rigs().iter().map(|kernels| with_knobs(kernels, &[(THREADS, 64)])).collect()
}

#[test]
fn pairs_are_stable_with_the_default_tuning() {
    check_sort::<u32, u32>(&default_rigs(gpu()), u32::cmp);
}

#[test]
fn the_short_code_for_a_slow_compiler_sorts_too() {
    let kernels = retuned(&sort_rigs()[0], |tuning| tuning.has_slow_compiler = true);
    check_sort::<u32, u32>(&[kernels], u32::cmp);
}

#[test]
fn long_tiles_are_exchanged_in_halves() {
    let of_items = |items| {
        [with_knobs(
            &sort_rigs().pop().unwrap(),
            &[(recipe::LONG_ITEMS, items), (recipe::LONG_KEYS, 0)],
        )]
    };
    // Each half of the longest fills the stage.
    check_sort::<i32, ()>(&of_items(32), i32::cmp);
    let rigs = of_items(6);
    check_sort::<f32, u32>(&rigs, f32::total_cmp);
    check_sort::<u32, [u32; 3]>(&rigs, u32::cmp);
}

#[test]
fn keys_of_32_bits() {
    let rigs = sort_rigs();
    check_sort::<u32, ()>(&rigs, u32::cmp);
    check_sort::<i32, [u32; 3]>(&rigs[..1], i32::cmp);
    check_sort::<f32, u32>(&rigs, f32::total_cmp);
}

#[test]
fn keys_of_64_bits() {
    let rigs = sort_rigs();
    let (first, last) = (&rigs[..1], &rigs[rigs.len() - 1..]);
    check_sort::<u64, u32>(last, u64::cmp);
    check_sort::<i64, [u8; 3]>(first, i64::cmp);
    check_sort::<f64, ()>(last, f64::total_cmp);
}

#[test]
fn a_bit_range_and_indices() {
    let kernels = sort_rigs().pop().unwrap();
    let (sort, rng) = (Sort::<u64, u32>::new(&kernels).unwrap(), &mut Rng::with_seed(9));
    for bits in [0..0, 0..8, 3..7, 5..22, 28..36, 31..64, 40..64, 64..64] {
        for (len, in_place) in [(100, true), (100, false), (3000, true), (3000, false)] {
            let keys = random_vec::<u64>(rng, len);
            let mut order: Vec<_> = (0..len as u32).collect();
            order
                .sort_by_key(|&at| (u128::from(keys[at as usize]) % (1 << bits.end)) >> bits.start);

            let input = Placed::input(rng, &keys);
            let (separate, indices) =
                (Placed::output(rng, input.capacity), Placed::output(rng, input.capacity));
            let output = if in_place { &input } else { &separate };
            let options = SortOptions::ascending().bits(bits.clone()).indices(indices.slice());
            gpu().run(|rec| sort.record(rec, input.slice(), output.slice(), options)).unwrap();
            indices.assert_holds(&order, (&bits, len, in_place));
            output.assert_holds(
                &order.iter().map(|&at| keys[at as usize]).collect::<Vec<_>>(),
                &bits,
            );
            if !in_place {
                input.assert_holds(&[], "the input is left as it was");
            }
        }
    }
}

#[test]
fn scratch_is_one_copy_and_under_15_percent_more() {
    let gpu = &crate::device::open(crate::device::plainest());
    let (sort, keys) =
        (Sort::<u32>::new(&KernelCache::new(gpu)).unwrap(), gpu.zeroed::<u32>(3_000_001).unwrap());
    gpu.rehearse(|rec| sort.record(rec, &keys, &keys, SortOptions::ascending())).unwrap();
    assert!(
        (12_000_004..13_800_000).contains(&gpu.scratch_stats().bytes),
        "{:?}",
        gpu.scratch_stats()
    );
}

#[test]
fn equal_keys_keep_their_order() {
    let sort = Sort::<u32, u32>::new(&kernels()).unwrap();
    let (keys, values) =
        (gpu().upload(&[257, 256, 257, 256]).unwrap(), gpu().upload(&[0, 1, 2, 3]).unwrap());
    gpu()
        .run(|rec| {
            sort.record(rec, &keys, &keys, SortOptions::ascending().values(&values, &values))
        })
        .unwrap();
    assert_eq!(read(&values), [1, 3, 0, 2]);
}
