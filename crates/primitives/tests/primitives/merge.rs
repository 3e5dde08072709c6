use std::fmt::Debug;

use bytemuck::Pod;
use fastrand::Rng;
use lanework_primitives::*;
use lanework_recipes::merge_sort::Comparison;

use crate::keys::*;
use crate::support::*;

fn options_for<'a>(direction: Direction) -> MergeOptions<'a> {
    let options = match direction.is_descending {
        true => MergeOptions::descending(),
        false => MergeOptions::ascending(),
    };
    if direction.has_nan_last { options.nan_last() } else { options }
}

fn check_merge<K: TestKey, V: Pod + Debug>(rigs: &[KernelCache]) {
    for (seed, kernels) in (0..).zip(rigs) {
        let (merge, rng) = (Merge::<K, V>::new(kernels).unwrap(), &mut Rng::with_seed(seed));
        let numbers = Comparison::Numbers(K::key_type());
        let variant =
            lanework_recipes::merge::variant(kernels.tuning(), &numbers, size_of::<V>() as u32);
        let size = 2 * size_of::<K>().max(size_of::<V>());
        for (shape, len) in lengths(kernels, rng, size, &[variant]).into_iter().enumerate() {
            let (mut keys, values) = (keys_shaped::<K>(rng, len, shape), random_vec::<V>(rng, len));
            let (middle, direction) =
                ([0, len, rng.usize(..=len), len / 2][shape % 4], Direction::random(rng));
            let (left, right) = keys.split_at_mut(middle);
            [left, right].into_iter().for_each(|side| side.sort_by(|a, b| direction.compare(a, b)));

            let sides = [0..middle, middle..len].map(|range| {
                let keys = Placed::keys(rng, &keys[range.clone()]);
                let values = Placed::anywhere(rng, &values[range], keys.capacity);
                (keys, values)
            });
            let [(left, left_values), (right, right_values)] = &sides;
            let capacity = left.capacity + right.capacity;
            let (merged, merged_values) =
                (Placed::anywhere(rng, &[], capacity), Placed::anywhere(rng, &[], capacity));
            let (count, are_counted) = (
                Placed::output(rng, 1),
                [left, right].map(|it| it.slice().length().count().is_some()),
            );
            let mut options = options_for(direction).values(
                left_values.slice(),
                right_values.slice(),
                merged_values.slice(),
            );
            if are_counted == [true; 2] || rng.bool() {
                options = options.count(count.slice());
            }
            let written = gpu()
                .run(|rec| merge.record(rec, left.slice(), right.slice(), merged.slice(), options));

            let (order, context) = (direction.order(&keys), (len, middle, shape, direction));
            assert_eq!(read(written.unwrap()).len(), len, "{context:?}");
            merged.assert_holds(&reference::gather(&keys, &order), context);
            merged_values.assert_holds(&reference::gather(&values, &order), context);
        }
    }
}

#[test]
fn keys_and_pairs_are_merged_stably() {
    let [portable, best] = first_and_last_rig();
    check_merge::<f32, u32>(&sort_rigs());
    check_merge::<u32, ()>(&[kernels()]);
    check_merge::<i8, [u32; 3]>(&portable);
    check_merge::<f64, ()>(&best);
}

#[test]
fn by_a_comparison_with_parameters_and_indices() {
    const LESS: &str = "struct Params { modulus: u32 }
        fn less(a: u32, b: u32) -> bool { return a % params().modulus < b % params().modulus; }";
    let (merge, rng) =
        (Merge::<u32, u32>::by(&sort_rigs()[0], LESS).unwrap(), &mut Rng::with_seed(1));
    for (options, sign) in [(MergeOptions::ascending(), 1), (MergeOptions::descending(), -1)] {
        let rank = |key: &u32| sign * (key % 50) as i32;
        let [left, right] = [700, 450].map(|len| {
            let mut keys = random_vec(rng, len);
            keys.sort_by_key(rank);
            keys
        });
        let order =
            reference::stable_order(&[&left[..], &right].concat(), |a, b| rank(a).cmp(&rank(b)));
        let [left, right, merged, indices] =
            [&left, &right, &order, &order].map(|it| gpu().upload(it).unwrap());
        gpu()
            .run(|rec| {
                rec.clear(&indices)?;
                merge.record(
                    rec,
                    Input::new(&left).params(&50u32),
                    &right,
                    &merged,
                    options.indices(&indices),
                )
            })
            .unwrap();
        assert_same(&read(&indices), &order, sign);
    }
}

#[test]
fn the_count_may_be_an_inputs_length_and_is_needed_where_both_have_one() {
    let merge = Merge::<u32>::new(&kernels()).unwrap();
    let [left, right, counts] =
        [&[1, 4, 9][..], &[2, 3, 9], &[2, 1]].map(|it| gpu().upload(it).unwrap());
    let (first, merged) = (counts.slice(..1).unwrap(), gpu().zeroed(6).unwrap());
    let (left, right) =
        (left.counted(first).unwrap(), right.counted(counts.slice(1..).unwrap()).unwrap());
    let run = |options| gpu().run(|rec| merge.record(rec, left, right, &merged, options));
    assert!(run(MergeOptions::ascending()).unwrap_err().to_string().contains("give a `count`"));
    assert_eq!(read(run(MergeOptions::ascending().count(first)).unwrap()), [1, 2, 4]);
    assert_eq!(read(&counts), [3, 1]);
}

#[test]
fn inputs_that_are_not_sorted_give_only_their_own_pairs() {
    let (merge, rng) = (Merge::<u32, u32>::new(&sort_rigs()[0]).unwrap(), &mut Rng::with_seed(2));
    let keys = random_vec::<u32>(rng, 3000);
    let (on_gpu, merged, indices) =
        (gpu().upload(&keys).unwrap(), Placed::output(rng, 3000), Placed::output(rng, 3000));
    let (left, right) = (on_gpu.slice(..1100).unwrap(), on_gpu.slice(1100..).unwrap());
    let options = MergeOptions::ascending().indices(indices.slice());
    gpu().run(|rec| merge.record(rec, left, right, merged.slice(), options)).unwrap();
    let sources = read(indices.slice());
    indices.assert_holds(&sources, "indices");
    merged.assert_holds(&reference::gather(&keys, &sources), "keys");
}

#[test]
fn misuse_is_refused_by_name() {
    let (kernels, [keys, short, merged]) =
        (kernels(), [4, 3, 8].map(|len| gpu().zeroed::<u32>(len).unwrap()));
    let merge = Merge::<u32, u32>::new(&kernels).unwrap();
    let refusal = |right: &Buffer<u32>, merged: &Buffer<u32>, options: MergeOptions<'_, u32>| {
        gpu()
            .rehearse(|rec| merge.record(rec, &keys, right, merged, options).map(drop))
            .unwrap_err()
            .to_string()
    };
    let (spare, plain) = (gpu().zeroed(8).unwrap(), MergeOptions::ascending());
    assert_eq!(
        refusal(&keys, &short, plain.indices(&spare)),
        "`merged` has a length of 3, where 8 is needed"
    );
    assert!(
        refusal(&keys, &merged, plain.values(&keys, &short, &spare)).contains("`right_values`")
    );
    assert!(refusal(&keys, &merged, plain.indices(&merged)).contains("two outputs overlap"));
    assert!(Merge::<u32, u16>::new(&kernels).unwrap_err().to_string().contains("not whole words"));
}
