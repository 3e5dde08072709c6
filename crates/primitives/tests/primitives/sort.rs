use std::fmt::Debug;

use bytemuck::Pod;
use fastrand::Rng;
use lanework_primitives::*;
use lanework_recipes::engine::STALLED_BLOCKS;
use lanework_recipes::sort::{self as recipe, Sorting, sweep};
use lanework_recipes::{Variant, merge_sort};

use crate::keys::*;
use crate::support::*;

/// One tile, and then whichever passes the rig takes.
fn variants<K: TestKey, V>(kernels: &KernelCache) -> Vec<Variant> {
    let (tuning, value_size) = (kernels.tuning(), size_of::<V>() as u32);
    let sorting = Sorting { key: K::key_type(), value_size, is_segmented: false };
    let passes = match sweep::variant(tuning, sorting) {
        Some(sweep) => sweep.variant,
        None => recipe::long_variant(tuning, sorting).unwrap_or(recipe::variant(tuning, sorting)),
    };
    vec![merge_sort::of_numbers(tuning, sorting), passes]
}

fn check_sort<K: TestKey, V: Pod + Debug>(rigs: &[KernelCache]) {
    for (seed, kernels) in (0..).zip(rigs) {
        let (sort, rng) = (Sort::<K, V>::new(kernels).unwrap(), &mut Rng::with_seed(seed));
        let variants = variants::<K, V>(kernels);
        let mut lengths =
            lengths(kernels, rng, size_of::<K>().max(size_of::<V>()).max(4), &variants);
        // Every shape of keys gets several tiles.
        lengths
            .extend([0; SHAPES].map(|_| 4 * variants[0].shape.tile() as usize + rng.usize(..999)));
        // Small tiles make many counts, which must fit a binding too.
        let binding = kernels.gpu().limits().max_storage_buffer_binding_size as usize;
        let most = (binding / 1024 * variants[1].shape.tile() as usize - 1800).min(binding / 16);
        for (shape, len) in lengths.into_iter().map(|len| len.min(most)).enumerate() {
            let (keys, values) = (keys_shaped::<K>(rng, len, shape), random_vec::<V>(rng, len));
            let direction = Direction::random(rng);
            let order = direction.order(&keys);

            let keys_in = Placed::keys(rng, &keys);
            let capacity = keys_in.capacity;
            let values_in = Placed::anywhere(rng, &values, capacity);
            let (spare_keys, spare_values) =
                (Placed::anywhere(rng, &[], capacity), Placed::anywhere(rng, &[], capacity));
            let keys_out = if rng.bool() { &keys_in } else { &spare_keys };
            let values_out = if rng.bool() { &values_in } else { &spare_values };
            let options = direction.options().values(values_in.slice(), values_out.slice());
            gpu().run(|rec| sort.record(rec, keys_in.slice(), keys_out.slice(), options)).unwrap();

            let context = (len, shape, direction, kernels.code_path());
            keys_out.assert_holds(&reference::gather(&keys, &order), context);
            values_out.assert_holds(&reference::gather(&values, &order), context);
        }
    }
}

#[test]
fn pairs_are_stable_with_the_default_tuning() {
    check_sort::<u32, u32>(&default_rigs(gpu()));
}

#[test]
fn the_short_code_for_a_slow_compiler_sorts_too() {
    let kernels = retuned(&sort_rigs()[0], |tuning| tuning.has_slow_compiler = true);
    check_sort::<u32, u32>(&[kernels]);
}

#[test]
fn long_tiles_are_exchanged_in_halves() {
    let [[portable], _] = first_and_last_rig();
    let of_items =
        |items| [with_knobs(&portable, &[(recipe::LONG_ITEMS, items), (recipe::LONG_KEYS, 0)])];
    // Each half of the longest fills the stage.
    check_sort::<i32, ()>(&of_items(32));
    check_sort::<f32, u32>(&of_items(6));
    check_sort::<u32, [u32; 3]>(&of_items(6));
}

#[test]
fn a_sweep_of_bare_keys_finds_ranks_that_were_taken_backwards() {
    // In halves, and with the first tile stalled too.
    let bare = [retuned(&first_and_last_rig()[1][0], |tuning| {
        tuning.set(&sweep::LONG_ITEMS, 12).set(&sweep::LONG_KEYS, 0).set(&STALLED_BLOCKS, 0b1101);
        tuning.workgroup_bytes = 2560;
    })];
    check_sort::<u32, ()>(&bare);
    check_sort::<f16, ()>(&bare);

    // These tie with the padding of the last tile in all but their top digit.
    let (sort, rng) = (Sort::<u32>::new(&bare[0]).unwrap(), &mut Rng::with_seed(7));
    let mut keys = Vec::from_iter((0..2000).map(|_| u32::MAX >> rng.u32(1..3)));
    let on_gpu = gpu().upload(&keys).unwrap();
    gpu().run(|rec| sort.record(rec, &on_gpu, &on_gpu, SortOptions::ascending())).unwrap();
    keys.sort_unstable();
    assert_same(&read(&on_gpu), &keys, "padding");

    // Keys that differ only in bits that are not ordered are not interchangeable.
    let mut keys = random_vec::<u32>(rng, 3000);
    let (on_gpu, low_bits) = (gpu().upload(&keys).unwrap(), SortOptions::ascending().bits(0..5));
    gpu().run(|rec| sort.record(rec, &on_gpu, &on_gpu, low_bits)).unwrap();
    keys.sort_by_key(|key| key % 32);
    assert_same(&read(&on_gpu), &keys, "low bits");
}

#[test]
fn keys_of_8_and_16_bits() {
    let ([portable, best], rigs) = (first_and_last_rig(), sort_rigs());
    check_sort::<u8, u32>(&portable);
    check_sort::<i8, ()>(&best);
    check_sort::<u16, ()>(&[retuned(&best[0], |tuning| tuning.has_u16 = false)]);
    check_sort::<i16, u16>(&portable);
    check_sort::<f16, u32>(&rigs);
}

#[test]
fn keys_of_32_bits() {
    let ([portable, best], rigs) = (first_and_last_rig(), sort_rigs());
    check_sort::<u32, ()>(&rigs);
    check_sort::<i32, [u32; 3]>(&best);
    check_sort::<u32, u64>(&best);
    check_sort::<i32, [u8; 3]>(&portable);
    check_sort::<f32, u32>(&rigs);
}

#[test]
fn keys_of_64_bits() {
    let [portable, best] = first_and_last_rig();
    check_sort::<u64, u32>(&best);
    check_sort::<i64, u64>(&portable);
    check_sort::<f64, ()>(&best);
}

#[test]
fn nan_last_is_as_numpy_sorts() {
    let sort = Sort::<f32, u32>::new(&sort_rigs()[0]).unwrap();
    let keys = gpu().upload(&[-f32::NAN, 0.0, f32::INFINITY, f32::NAN, -0.0, -1.0]).unwrap();
    let (sorted, order) = (gpu().zeroed(6).unwrap(), gpu().zeroed(6).unwrap());
    for (options, expected) in [
        (SortOptions::ascending(), [0, 5, 4, 1, 2, 3]),
        (SortOptions::ascending().nan_last(), [5, 1, 4, 2, 0, 3]),
        (SortOptions::descending().nan_last(), [2, 1, 4, 5, 0, 3]),
    ] {
        gpu().run(|rec| sort.record(rec, &keys, &sorted, options.indices(&order))).unwrap();
        assert_eq!(read(&order), expected);
    }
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
