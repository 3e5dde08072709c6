//! Reduction into bins, and bins by a list of edges.

use std::fmt::Debug;

use fastrand::Rng;
use lanework_primitives::*;

use crate::small_bindings::{self, download, small_gpu, upload};
use crate::support::*;

/// Keys for `bins` from 5 on, with some on either side: even, mostly in one bin, or in runs.
fn keys(rng: &mut Rng, len: usize, bins: usize) -> Vec<u32> {
    let (shape, end) = (rng.u8(..3), bins as u32 + 8);
    let mut key = |at: u32| match shape {
        0 => rng.u32(3..end),
        1 if rng.u8(..10) > 0 => end / 2,
        1 => rng.u32(3..end),
        _ => at / 70 % end,
    };
    (0..len as u32).map(&mut key).collect()
}

/// The items of each of so many `bins` from the key 5 on, in order.
fn binned<T: Copy>(keys: &[u32], items: &[T], bins: usize) -> Vec<Vec<T>> {
    let mut all = vec![Vec::new(); bins];
    for (key, &item) in keys.iter().zip(items) {
        all.get_mut(key.wrapping_sub(5) as usize).into_iter().for_each(|bin| bin.push(item));
    }
    all
}

fn check<In: Element + Debug, Out: Element + Debug>(
    rigs: Vec<KernelCache>,
    fold: impl Into<Fold<In, Out>>,
    most_bins: usize,
    mut items: impl FnMut(&mut Rng, usize) -> Vec<In>,
    total: impl Fn(&[In]) -> Out,
) {
    let fold = fold.into();
    for (seed, kernels) in (0..).zip(rigs) {
        let (reduce, rng) =
            (ReduceIntoBins::new(&kernels, fold.clone()).unwrap(), &mut Rng::with_seed(seed));
        for (len, bins) in
            [(0, 3), (1, 1), (511, 2), (9000, 6), (2049, 256), (20_000, 257), (30_000, most_bins)]
        {
            let (keys, items) = (keys(rng, len, bins), items(rng, len));
            let (input, output) = (Placed::keys(rng, &items), Placed::anywhere(rng, &[], bins));
            let keys_in = Placed::exact(rng, &keys, input.capacity);
            gpu()
                .run(|rec| {
                    reduce.record(
                        rec,
                        keys_in.slice(),
                        input.slice(),
                        output.slice(),
                        Bins::starting_at(5),
                    )
                })
                .unwrap();
            output.assert_holds(
                &Vec::from_iter(binned(&keys, &items, bins).iter().map(|bin| total(bin))),
                (seed, len, bins),
            );
        }
    }
}

#[test]
fn integer_sums_are_exact() {
    check(all_rigs(), Operator::sum(), most_items::<u32>().min(70_000), random_vec, reference::sum);
    let of_any_size = |rng: &mut Rng, len| (0..len).map(|_| rng.i64(..) >> rng.u32(..64)).collect();
    check(small_rigs(), Operator::sum(), 5000, of_any_size, |bin| {
        bin.iter().copied().fold(0, i64::wrapping_add)
    });
    check(vec![kernels()], Operator::sum(), 5000, random_vec, |bin| {
        bin.iter().copied().fold(0, u8::wrapping_add)
    });
}

#[test]
fn every_operator_that_has_atomics() {
    let as_float = Map::<i32, f32>::wgsl("f32(item >> 9u)").then(Operator::min());
    let unsigned = Map::<i32, [u32; 2]>::wgsl("vec2(u32(item), ~u32(item))").then(Operator::min());
    let some = Fold::count().only(Keep::wgsl("item < 0"));
    let all = (
        Operator::min(),
        Operator::max(),
        Operator::and(),
        Operator::or(),
        Operator::xor(),
        as_float,
        unsigned,
        some,
    );
    check(small_rigs(), all, 3000, random_vec::<i32>, |bin| {
        let fold = |first, join: fn(i32, i32) -> i32| bin.iter().copied().fold(first, join);
        Totals::from((
            fold(i32::MAX, i32::min),
            fold(i32::MIN, i32::max),
            fold(-1, |a, b| a & b),
            fold(0, |a, b| a | b),
            fold(0, |a, b| a ^ b),
            bin.iter().map(|item| (item >> 9) as f32).fold(f32::INFINITY, f32::min),
            [0, !0].map(|flip| bin.iter().map(|&item| item as u32 ^ flip).min().unwrap_or(!0)),
            bin.iter().filter(|&&item| item < 0).count() as u32,
        ))
    });
    check(vec![kernels()], Operator::min(), 9, random_vec, |bin| {
        bin.iter().copied().fold(i8::MAX, i8::min)
    });
}

#[test]
fn any_other_operator_keeps_the_order() {
    let affines = |rng: &mut Rng, len| (0..len).map(|_| Affine::random(rng)).collect();
    check(all_rigs(), Affine::operator(), 4096, affines, |bin| {
        bin.iter().copied().fold(Affine::IDENTITY, Affine::then)
    });
    check(small_rigs(), Operator::max(), 1000, random_vec, |bin| {
        bin.iter().copied().fold(i64::MIN, i64::max)
    });
}

#[test]
fn a_float_sum_is_the_exact_one_rounded_once() {
    // Each is a whole number of these, so an i128 holds their sum.
    for unit in [-149, -100, -40, 20] {
        let scale = 2f64.powi(unit);
        let float = move |rng: &mut Rng| {
            (f64::from(rng.i32(-(1 << 24)..1 << 24)) * 2f64.powi(rng.i32(0..84)) * scale) as f32
        };
        let exact =
            |bin: &[f32]| bin.iter().map(|&item| (f64::from(item) / scale) as i128).sum::<i128>();
        let rigs = if unit == -40 { all_rigs() } else { vec![kernels()] };
        check(
            rigs,
            Operator::sum(),
            2000,
            |rng, len| (0..len).map(|_| float(rng)).collect(),
            |bin| (f64::from(exact(bin) as f32) * scale) as f32,
        );
    }
}

#[test]
fn floats_at_the_ends_of_their_range() {
    let (tiny, half, infinity) = (f32::from_bits(1), f32::EPSILON / 2.0, f32::INFINITY);
    let bins: [(&[f32], f32); 11] = [
        (&[f32::MAX, tiny, f32::MIN], tiny),
        (&[f32::MAX, f32::MAX, f32::MIN], f32::MAX),
        (&[f32::MIN, f32::MIN], -infinity),
        (&[1.0, half], 1.0),
        (&[1.0, half, tiny], 1.0 + f32::EPSILON),
        (&[-1.0 - f32::EPSILON, -half], -1.0 - 2.0 * f32::EPSILON),
        (&[2.0, -tiny], 2.0),
        (&[3.0, -3.0], 0.0),
        (&[infinity, f32::MIN, infinity], infinity),
        (&[infinity, -infinity], f32::NAN),
        (&[1.0, -f32::NAN], f32::NAN),
    ];
    let (keys, items): (Vec<u8>, Vec<f32>) = (0..)
        .zip(bins)
        .flat_map(|(key, (items, _))| items.iter().map(move |&item| (key, item)))
        .unzip();
    let (keys, items, sums) =
        (gpu().upload(&keys).unwrap(), gpu().upload(&items).unwrap(), gpu().zeroed(11).unwrap());
    let sum = ReduceIntoBins::new(&kernels(), Operator::sum()).unwrap();
    gpu().run(|rec| sum.record(rec, &keys, &items, &sums, Bins::starting_at(0))).unwrap();
    assert_same(&read(&sums), &bins.map(|(_, sum)| sum), "sums");
}

#[test]
fn floats_in_any_order_lose_no_item() {
    let whole_numbers = |rng: &mut Rng, len| (0..len).map(|_| [rng.i8(..).into(), 1.0]).collect();
    check(
        all_rigs(),
        Fold::from(Operator::sum()).unrepeatable(),
        5000,
        whole_numbers,
        |bin: &[[f32; 2]]| [0, 1].map(|at| bin.iter().fold(0.0, |sum, item| sum + item[at])),
    );
}

#[test]
fn moments_are_the_same_bits_on_every_run() {
    let rng = &mut Rng::with_seed(1);
    let items = Vec::from_iter((0..50_000).map(|_| 1e6 + 40.0 * rng.f32()));
    let (input, found) = (gpu().upload(&items).unwrap(), gpu().zeroed(4).unwrap());
    let reduce =
        ReduceIntoBins::mapped(&kernels(), Map::<f32, f32>::wgsl("item"), Operator::moments())
            .unwrap();
    let run = || {
        gpu()
            .run(|rec| reduce.record_mapped(rec, &input, &found, Bins::even(1e6..1e6 + 40.0)))
            .map(|()| read(&found))
            .unwrap()
    };
    let first = run();
    (0..5).for_each(|_| assert_same(&run(), &first, "again"));
    for (bin, moments) in first.iter().enumerate() {
        let own = Vec::from_iter(
            items
                .iter()
                .map(|&item| f64::from(item))
                .filter(|item| ((item - 1e6) / 10.0) as usize == bin),
        );
        assert_eq!(moments.count() as usize, own.len());
        assert!((moments.mean() - own.iter().sum::<f64>() / own.len() as f64).abs() < 1e-3);
    }
}

#[test]
fn inputs_and_totals_larger_than_a_binding() {
    for (seed, kernels) in (0..).zip(small_bindings::rigs()) {
        let rng = &mut Rng::with_seed(seed);
        let (sum, compose) = (
            ReduceIntoBins::new(&kernels, Operator::sum()).unwrap(),
            ReduceIntoBins::new(&kernels, Affine::operator()).unwrap(),
        );
        for (len, bins) in [(5000, 3), (3000, 400), (0, 400)] {
            let (keys, count) = (keys(rng, 5000, bins), upload(&[len as u32]));
            let floats = Vec::from_iter((0..5000).map(|_| f32::from(rng.i8(..))));
            let affines = Vec::from_iter((0..5000).map(|_| Affine::random(rng)));
            let (keys_in, sums, composed) =
                (upload(&keys), upload(&floats[..bins]), upload(&affines[..bins]));
            let (floats_in, affines_in, keys_in) =
                (upload(&floats), upload(&affines), keys_in.counted(&count).unwrap());
            small_gpu()
                .run(|rec| sum.record(rec, keys_in, &floats_in, &sums, Bins::starting_at(5)))
                .unwrap();
            small_gpu()
                .run(|rec| {
                    compose.record(rec, keys_in, &affines_in, &composed, Bins::starting_at(5))
                })
                .unwrap();
            let expected = binned(&keys[..len], &floats, bins)
                .into_iter()
                .map(|bin| bin.into_iter().fold(0.0, |a, b| a + b));
            assert_same(&download(&sums), &Vec::from_iter(expected), (seed, len));
            let expected = binned(&keys[..len], &affines, bins)
                .into_iter()
                .map(|bin| bin.into_iter().fold(Affine::IDENTITY, Affine::then));
            assert_same(&download(&composed), &Vec::from_iter(expected), (seed, len));
        }
    }
}

fn check_edges<K: BinKey + PartialOrd + Debug>(pool: impl Fn(&mut Rng) -> K) {
    for (seed, kernels) in (0..).zip(small_rigs()) {
        let (histogram, count) = (
            Histogram::new(&kernels).unwrap(),
            ReduceIntoBins::new(&kernels, Fold::count()).unwrap(),
        );
        let rng = &mut Rng::with_seed(seed);
        for (bins, includes_end) in [(1, true), (2, false), (7, true), (64, false), (9000, true)] {
            let mut edges = Vec::from_iter(
                std::iter::repeat_with(|| pool(rng))
                    .filter(|edge| edge.partial_cmp(edge).is_some())
                    .take(bins + 1),
            );
            edges.sort_by(|a, b| a.partial_cmp(b).unwrap());
            let keys = Vec::from_iter((0..1500).map(|at| {
                if at % 3 == 0 { edges[rng.usize(..=bins).max(at % 2 * bins)] } else { pool(rng) }
            }));
            let bin_of =
                |key: &K| match edges.windows(2).position(|ends| ends[0] <= *key && *key < ends[1])
                {
                    None if includes_end && *key == edges[bins] => Some(bins - 1),
                    bin => bin,
                };
            let expected = reference::histogram(bins, keys.iter().filter_map(bin_of));
            let (input, listed) =
                (Placed::keys(rng, &keys), Placed::anywhere(rng, &edges, bins + 1));
            let listed = if includes_end {
                Edges::listed_inclusive(listed.slice())
            } else {
                Edges::listed(listed.slice())
            };
            let counts = [(); 2].map(|()| Placed::output(rng, bins));
            gpu()
                .run(|rec| histogram.record_between(rec, input.slice(), counts[0].slice(), listed))
                .unwrap();
            gpu()
                .run(|rec| {
                    count.record(
                        rec,
                        input.slice(),
                        gpu().indices(input.capacity)?,
                        counts[1].slice(),
                        listed,
                    )
                })
                .unwrap();
            counts.iter().for_each(|counts| counts.assert_holds(&expected, (seed, bins)));
        }
    }
}

#[test]
fn listed_edges_of_every_kind_of_key() {
    check_edges(random::<u32>);
    check_edges(random::<i8>);
    let special = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0, -0.0, f32::from_bits(1)];
    check_edges(|rng| special.get(rng.usize(..60)).copied().unwrap_or_else(|| random(rng)));
}

#[test]
fn edges_out_of_order_count_no_key_twice() {
    let rng = &mut Rng::with_seed(1);
    let edges = [&[0][..], &random_vec::<u32>(rng, 99), &[u32::MAX]].concat();
    let (keys, edges, counts) = (
        gpu().upload(&random_vec(rng, 5000)).unwrap(),
        gpu().upload(&edges).unwrap(),
        Placed::output(rng, 100),
    );
    let histogram = Histogram::new(&kernels()).unwrap();
    gpu()
        .run(|rec| {
            histogram.record_between(rec, &keys, counts.slice(), Edges::listed_inclusive(&edges))
        })
        .unwrap();
    let found = read(counts.slice());
    counts.assert_holds(&found, "nothing outside");
    assert_eq!(reference::sum(&found), 5000);
}

#[test]
fn misuse_is_refused() {
    let kernels = kernels();
    let [keys, items, output] = [4, 4, 5000].map(|len| gpu().zeroed::<u32>(len).unwrap());
    let (sum, product) = (
        ReduceIntoBins::new(&kernels, Operator::sum()).unwrap(),
        ReduceIntoBins::new(&kernels, Operator::product()).unwrap(),
    );
    let run = |reduce: &ReduceIntoBins<u32, u32>, keys, output, edges| {
        gpu().run(|rec| reduce.record(rec, keys, &items, output, edges)).unwrap_err()
    };
    let (all, bins, three) =
        (keys.as_slice(), Edges::from(Bins::starting_at(0)), keys.slice(..3).unwrap());
    let length =
        |argument: &str, len, needed| Error::Length { argument: argument.into(), len, needed };
    assert_eq!(run(&sum, three, output.as_slice(), bins), length("keys", 3, 4));
    assert_eq!(run(&sum, all, output.slice(..0).unwrap(), bins), length("output", 0, 1));
    assert_eq!(
        run(&sum, all, output.slice(..3).unwrap(), Edges::listed(three)),
        length("edges", 3, 4)
    );
    assert!(matches!(run(&sum, all, all, bins), Error::Aliased { first, .. } if first == "keys"));
    assert!(run(&product, all, output.as_slice(), bins).to_string().contains("ReduceByKey"));
    assert!(
        gpu()
            .run(|rec| sum.record_mapped(rec, &items, &output, bins))
            .unwrap_err()
            .to_string()
            .contains("`record`")
    );
}
