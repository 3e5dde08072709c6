use std::fmt::Debug;

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use lanework_primitives::authoring::element_type;
use lanework_primitives::*;
use lanework_recipes::merge_sort;

use crate::keys::*;
use crate::support::*;

/// Sorts what `wrap` makes of each shape of words by `less`, which must order them as `rank` does.
fn check<K: Element + Debug, V: Pod + Debug, R: Ord>(
    rigs: &[KernelCache],
    less: &str,
    wrap: impl Fn(u32, &mut Rng) -> K,
    rank: impl Fn(&K) -> R,
) {
    for (seed, kernels) in (0..).zip(rigs) {
        let (sort, rng) =
            (MergeSort::<K, V>::new(kernels, less).unwrap(), &mut Rng::with_seed(seed));
        let item = element_type::<K>().unwrap();
        let variant = merge_sort::by_comparison(
            kernels.tuning(),
            &merge_sort::Comparison::Less { item, less: less.into(), is_descending: false },
            0,
        );
        let lengths = lengths(kernels, rng, size_of::<K>().max(size_of::<V>()), &[variant]);
        // The longest is known to fit a binding.
        let most = lengths.iter().copied().max().unwrap().min(40_000);
        let lengths = lengths.into_iter().chain([1500; SHAPES]).map(|len| len.min(most));
        for (shape, len) in lengths.enumerate() {
            let keys =
                Vec::from_iter(keys_shaped(rng, len, shape).into_iter().map(|it| wrap(it, rng)));
            let (values, is_descending) = (random_vec::<V>(rng, len), rng.bool());
            let order = reference::stable_order(&keys, |a, b| match is_descending {
                true => rank(b).cmp(&rank(a)),
                false => rank(a).cmp(&rank(b)),
            });

            let keys_in = Placed::keys(rng, &keys);
            let values_in = Placed::exact(rng, &values, keys_in.capacity);
            let spares =
                (Placed::output(rng, keys_in.capacity), Placed::output(rng, keys_in.capacity));
            let keys_out = if rng.bool() { &keys_in } else { &spares.0 };
            let values_out = if rng.bool() { &values_in } else { &spares.1 };
            let options = Direction { is_descending, has_nan_last: false }.options();
            let options = options.values(values_in.slice(), values_out.slice());
            gpu().run(|rec| sort.record(rec, keys_in.slice(), keys_out.slice(), options)).unwrap();
            keys_out.assert_holds(&reference::gather(&keys, &order), (len, shape));
            values_out.assert_holds(&reference::gather(&values, &order), (len, shape));
        }
    }
}

#[test]
fn keys_that_tie_keep_their_order() {
    let rigs = [sort_rigs(), vec![kernels()]].concat();
    check::<u32, (), _>(&rigs, "a >> 20u < b >> 20u", |word, _| word, |key| key >> 20);
    check::<u32, u32, _>(&rigs[..1], "a < b", |word, _| word, |key| *key);
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Person {
    name: [u32; 3],
    padding: u32,
}

element!(Person { name } = "struct Person { name: vec3u }");

#[test]
fn a_struct_moves_whole_with_values_of_any_size() {
    const BY_NAME: &str = "fn less(a: Person, b: Person) -> bool {
        for (var at = 0; at < 3; at++) {
            if a.name[at] != b.name[at] { return a.name[at] < b.name[at]; }
        }
        return false;
    }";
    let person = |word: u32, rng: &mut Rng| Person {
        name: [word >> 30, word, rng.u32(..2)],
        padding: rng.u32(..),
    };
    check::<Person, u64, _>(&sort_rigs()[..1], BY_NAME, person, |person| person.name);
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Largest {
    words: [u32; 64],
}

element!(Largest { words } = "struct Largest { words: array<u32, 64> }");

#[test]
fn large_keys_go_by_their_indices() {
    let largest = |word, rng: &mut Rng| Largest {
        words: std::array::from_fn(|at| if at == 63 { word } else { rng.u32(..) }),
    };
    check::<Largest, u32, _>(&sort_rigs()[..1], "a.words[63] < b.words[63]", largest, |key| {
        key.words[63]
    });
}

#[test]
fn the_comparison_reads_parameters_and_buffers() {
    const NEARER: &str = "
        struct Params { goal: i32 }
        @group(1) @binding(0) var<storage> heights: array<i32>;
        fn less(a: u32, b: u32) -> bool { return abs(heights[a] - params().goal) < abs(heights[b] - params().goal); }";
    let sort = MergeSort::<u32, u32>::new(&sort_rigs()[0], NEARER).unwrap();
    let (heights, ids) =
        (gpu().upload(&[0, 10, 20, 30]).unwrap(), gpu().upload(&[3, 0, 2, 1]).unwrap());
    let order = gpu().zeroed(4).unwrap();
    let input = Input::new(&ids).params(&15).bind("heights", &heights);
    gpu()
        .run(|rec| sort.record(rec, input, &ids, SortOptions::ascending().indices(&order)))
        .unwrap();
    assert_eq!((read(&ids), read(&order)), (vec![2, 1, 3, 0], vec![2, 3, 0, 1]));

    let unbound =
        MergeSort::<u32>::new(&sort_rigs()[0], NEARER.replace("heights", "input")).unwrap();
    let refusal = gpu().run(|rec| {
        unbound.record(rec, Input::new(&ids).params(&0), &ids, SortOptions::ascending())
    });
    assert!(matches!(refusal, Err(Error::Binding { variable, .. }) if variable == "input"));

    let numeric = SortOptions::ascending().nan_last().indices(&order);
    let refusal = gpu().run(|rec| sort.record(rec, &ids, &ids, numeric)).unwrap_err();
    assert!(matches!(refusal, Error::Invalid { .. }), "{refusal}");
}

#[test]
fn a_comparison_that_contradicts_itself_gives_only_pairs_of_the_input() {
    let sort = MergeSort::<u32, u32>::new(&sort_rigs()[0], "((a * 31u + b) & 64u) != 0u").unwrap();
    let (rng, len) = (&mut Rng::with_seed(1), 5000);
    let keys = random_vec::<u32>(rng, len);
    let (input, sorted, order) =
        (Placed::exact(rng, &keys, len), Placed::output(rng, len), Placed::output(rng, len));
    let options = SortOptions::ascending().indices(order.slice());
    gpu().run(|rec| sort.record(rec, input.slice(), sorted.slice(), options)).unwrap();
    sorted.assert_holds(&reference::gather(&keys, &read(order.slice())), "keys");
    order.assert_holds(&read(order.slice()), "indices");
}
