use fastrand::Rng;
use lanework_primitives::*;
use lanework_recipes::top_k::{self, Wanted};

use crate::keys::*;
use crate::support::*;

/// The longest short segment, and the longest that one workgroup takes.
fn sizes<K: TestKey>(kernels: &KernelCache) -> [usize; 2] {
    let selection = top_k::selection(kernels.tuning(), K::key_type(), Wanted::First);
    [selection.short.shape.tile() as usize, selection.block as usize]
}

fn whole_lengths<K: TestKey>(kernels: &KernelCache) -> Vec<usize> {
    let ([tile, block], binding) =
        (sizes::<K>(kernels), gpu().limits().max_storage_buffer_binding_size);
    let lengths =
        [0, 1, 50, tile, tile + 1, block, block + 1].into_iter().chain([2 * block + 99; SHAPES]);
    // The last is long enough for the groups to be grouped.
    lengths.chain([35 * block]).map(|len| len.min(binding as usize / 16)).collect()
}

/// Asks for up to `capacity` keys in a random way, and checks every place.
fn check_top<K: TestKey>(
    (top, rng): (&TopK<K>, &mut Rng),
    (keys, input, cutting): (&[K], &Placed<K>, Option<&Cutting>),
    capacity: usize,
) {
    let (direction, is_sorted, is_within) = (Direction::random(rng), rng.bool(), rng.bool());
    let k = if rng.bool() { capacity } else { rng.usize(..=capacity) };
    let count = gpu().upload(&[9, k as u32]).unwrap();
    let on_gpu = Length::counted(count.slice(1..).unwrap(), capacity).unwrap();
    let (orders, segments, stride) = match cutting {
        Some(cutting) => {
            (cutting.orders(keys, direction), cutting.capacity(input.capacity), capacity)
        }
        None => (vec![(0, direction.order(keys))], 1, capacity.min(input.capacity)),
    };
    let (values, indices) =
        (Placed::anywhere(rng, &[], segments * stride), Placed::output(rng, segments * stride));

    let mut options =
        if direction.is_descending { TopOptions::largest() } else { TopOptions::smallest() };
    options = options.indices(indices.slice());
    options = cutting.iter().fold(options, |options, cutting| options.segments(cutting.segments()));
    options = if direction.has_nan_last { options.nan_last() } else { options };
    options = if is_sorted { options } else { options.unsorted() };
    options = if is_within { options.within_segment() } else { options };
    let length = if k == capacity { k.into() } else { on_gpu };
    let found =
        gpu().run(|rec| top.record(rec, input.slice(), length, values.slice(), options)).unwrap();

    let context = (
        keys.len(),
        (k, capacity),
        direction,
        is_sorted,
        is_within,
        cutting.map(Cutting::segments),
    );
    let (mut expected, written) =
        (vec![(direction.last_key(), u32::MAX); segments * stride], read(indices.slice()));
    for (segment, (first, mut order)) in orders.into_iter().enumerate() {
        let origin = if is_within { 0 } else { first as u32 };
        order.truncate(k);
        if !is_sorted {
            let written = &written[segment * stride..][..order.len()];
            order.sort_by_cached_key(|at| written.iter().position(|&index| index == origin + at));
        }
        for (place, at) in order.into_iter().enumerate() {
            expected[segment * stride + place] = (keys[first + at as usize], origin + at);
        }
    }
    indices.assert_holds(&Vec::from_iter(expected.iter().map(|it| it.1)), context);
    values.assert_holds(&Vec::from_iter(expected.iter().map(|it| it.0)), context);
    if cutting.is_none() && (k == capacity || input.slice().length().count().is_none()) {
        let counted = indices.slice().with_length(found.length()).unwrap();
        assert_eq!(read(counted).len(), k.min(keys.len()), "{context:?}");
    }
}

fn check_top_k<K: TestKey>(rigs: &[KernelCache]) {
    for (seed, kernels) in (0..).zip(rigs) {
        let (top, rng) = (TopK::<K>::new(kernels).unwrap(), &mut Rng::with_seed(seed));
        for (shape, len) in whole_lengths::<K>(kernels).into_iter().enumerate() {
            let keys = keys_shaped::<K>(rng, len, shape);
            let input = Placed::keys(rng, &keys);
            for k in [rng.usize(..3), len / 400, rng.usize(..=len.min(3000)), (len + 5).min(3000)] {
                check_top((&top, rng), (&keys, &input, None), k);
            }
        }
        for (keys, input, cutting) in cut_keys::<K>(rng, &sizes::<K>(kernels)) {
            for k in [
                rng.usize(1..3),
                rng.usize(..(6000 / cutting.capacity(input.capacity).max(1)).clamp(1, 300)),
            ] {
                check_top((&top, rng), (&keys, &input, Some(&cutting)), k);
            }
        }
    }
}

#[test]
fn the_best_are_what_a_stable_sort_puts_first() {
    check_top_k::<f32>(&sort_rigs());
}

#[test]
fn with_the_default_tuning() {
    check_top_k::<u32>(&[kernels()]);
}

#[test]
fn of_narrow_and_wide_keys() {
    let [portable, best] = first_and_last_rig();
    check_top_k::<f16>(&portable);
    check_top_k::<u64>(&best);
}

#[test]
fn a_k_of_zero_finds_nothing_and_one_past_the_length_finds_all() {
    let top = TopK::<f32>::new(&sort_rigs()[0]).unwrap();
    let (keys, output) =
        (gpu().upload(&[2.0, 7.0, 2.0]).unwrap(), gpu().upload(&[5.0; 3]).unwrap());
    let best = |k| {
        read(gpu().run(|rec| top.record(rec, &keys, k, &output, TopOptions::largest())).unwrap())
    };
    assert_eq!((best(0), read(&output)), (vec![], vec![5.0; 3]));
    assert_eq!(best(usize::MAX), [7.0, 2.0, 2.0]);
}

#[test]
fn top_k_takes_no_copy_of_its_input() {
    let gpu = &crate::device::open(crate::device::plainest());
    let (top, keys) =
        (TopK::<u32>::new(&KernelCache::new(gpu)).unwrap(), gpu.zeroed(3_200_000).unwrap());
    let output = gpu.zeroed(10_000).unwrap();
    gpu.rehearse(|rec| top.record(rec, &keys, 10_000, &output, TopOptions::largest())).unwrap();
    assert!(gpu.scratch_stats().bytes < 12_800_000 * 15 / 100, "{:?}", gpu.scratch_stats());
}

fn check_ranks<K: TestKey>(rigs: &[KernelCache]) {
    for (seed, kernels) in (0..).zip(rigs) {
        let (kth, rng) = (KthValue::<K>::new(kernels).unwrap(), &mut Rng::with_seed(seed));
        let mut cases = Vec::new();
        for (shape, len) in whole_lengths::<K>(kernels).into_iter().enumerate() {
            let keys = keys_shaped::<K>(rng, len, shape);
            cases.push((Placed::keys(rng, &keys), keys, None));
        }
        cases.extend(
            cut_keys(rng, &sizes::<K>(kernels))
                .into_iter()
                .map(|(keys, input, cut)| (input, keys, Some(cut))),
        );

        for (case, (input, keys, cutting)) in cases.iter().enumerate() {
            let (direction, parts) = (Direction::random(rng), rng.u32(1..));
            let list = match case % 3 {
                0 => [0, rng.u32(..parts), parts],
                _ => [rng.u32(..4), rng.u32(..=keys.len() as u32), u32::MAX],
            };
            let on_gpu = Placed::exact(rng, &list, 3);
            let mut ranks =
                [Ranks::quantiles(&list, parts), Ranks::at(&list), Ranks::on_gpu(on_gpu.slice())]
                    [case % 3];
            ranks = cutting.iter().fold(ranks, |ranks, cutting| ranks.segments(cutting.segments()));
            ranks = if direction.is_descending { ranks.descending() } else { ranks };
            ranks = if direction.has_nan_last { ranks.nan_last() } else { ranks };
            let segments = cutting.as_ref().map_or(1, |cutting| cutting.capacity(input.capacity));
            let output = Placed::anywhere(rng, &[], 3 * segments);
            let found = read_bits(
                gpu().run(|rec| kth.record(rec, input.slice(), ranks, output.slice())).unwrap(),
            );

            let whole = || vec![(0, direction.order(keys))];
            let orders =
                cutting.as_ref().map_or_else(whole, |cutting| cutting.orders(keys, direction));
            for (at, found) in found.iter().enumerate() {
                let key = orders.get(at / 3).and_then(|(first, order)| {
                    let (step, last) =
                        (u128::from(list[at % 3]), order.len().checked_sub(1)? as u128);
                    let rank = if case % 3 == 0 { step * last / u128::from(parts) } else { step };
                    Some(keys[first + *order.get(rank as usize)? as usize])
                });
                let expected = key.unwrap_or(direction.last_key());
                assert!(
                    direction.compare(found, &expected).is_eq(),
                    "{found:?}, {expected:?} at {at} in {case}"
                );
            }
            output.assert_holds(&found, case);
        }
    }
}

/// Reads keys that may begin inside a word.
fn read_bits<K: TestKey>(keys: Slice<'_, K>) -> Vec<K> {
    let (bytes, words) = (keys.byte_range(), keys.raw().size() as usize / 4);
    let all = read(Slice::<u32>::from_raw(keys.raw(), 0, words).unwrap());
    bytemuck::pod_collect_to_vec(
        &bytemuck::cast_slice::<_, u8>(&all)[bytes.start as usize..bytes.end as usize],
    )
}

#[test]
fn the_key_of_a_rank_is_where_a_sort_puts_it() {
    let [portable, best] = first_and_last_rig();
    check_ranks::<f32>(&sort_rigs());
    check_ranks::<i8>(&portable);
    check_ranks::<f64>(&best);
}

#[test]
fn ranks_that_mean_nothing_are_refused() {
    let kth = KthValue::<f32>::new(&sort_rigs()[0]).unwrap();
    let (keys, output) =
        (gpu().upload(&[4.0, 1.0, 3.0, 2.0]).unwrap(), gpu().zeroed(1025).unwrap());
    let find = |ranks| gpu().run(|rec| kth.record(rec, &keys, ranks, &output)).map(read);
    assert_eq!(find(Ranks::median()), Ok(vec![2.0]));
    let (ranks, two) = (gpu().upload(&[3, 0, 1]).unwrap(), gpu().upload(&[2]).unwrap());
    assert_eq!(find(Ranks::on_gpu(ranks.counted(&two).unwrap())), Ok(vec![4.0, 1.0]));
    assert!(matches!(find(Ranks::quantiles(&[5], 4)), Err(Error::Invalid { .. })));
    assert!(matches!(find(Ranks::quantiles(&[0], 0)), Err(Error::Invalid { .. })));
    assert!(matches!(find(Ranks::at(&[0; 1025])), Err(Error::Limit { limit: 1024, .. })));
}
