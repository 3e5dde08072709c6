use fastrand::Rng;
use lanework_primitives::*;

use crate::keys::*;
use crate::support::*;

fn directed(options: SearchOptions<'_>, direction: Direction) -> SearchOptions<'_> {
    let options = if direction.is_descending { options.descending() } else { options };
    if direction.has_nan_last { options.nan_last() } else { options }
}

/// The lower and the upper bound.
fn bounds<K: TestKey>(keys: &[K], needle: &K, direction: Direction) -> [u32; 2] {
    let order = |key: &K| direction.compare(key, needle);
    [keys.partition_point(|key| order(key).is_lt()), keys.partition_point(|key| order(key).is_le())]
        .map(|at| at as u32)
}

/// Half are among the keys.
fn needles_for<K: TestKey>(rng: &mut Rng, keys: &[K], len: usize) -> Vec<K> {
    let others = keys_shaped::<K>(rng, len, 0).into_iter();
    others.map(|other| rng.choice(keys).copied().filter(|_| rng.bool()).unwrap_or(other)).collect()
}

fn check_search<K: TestKey>(rigs: &[KernelCache]) {
    const SIZES: [(usize, usize); 12] = [
        (0, 0),
        (0, 5),
        (5, 0),
        (1, 9),
        (2, 128),
        (255, 129),
        (256, 127),
        (1000, 257),
        (1601, 1),
        (1500, 1400),
        (1023, 1024),
        (90, 1500),
    ];
    for (seed, kernels) in (0..).zip(rigs) {
        let (search, rng) = (Search::<K>::new(kernels).unwrap(), &mut Rng::with_seed(seed));
        for (shape, (len, wanted)) in SIZES.into_iter().chain(SIZES).enumerate() {
            let (mut keys, direction) = (keys_shaped::<K>(rng, len, shape), Direction::random(rng));
            keys.sort_by(|a, b| direction.compare(a, b));
            let mut needles = needles_for(rng, &keys, wanted);
            // Sorted, but for a few that the corners must not hold.
            if shape >= SIZES.len() {
                needles.sort_by(|a, b| direction.compare(a, b));
                needles
                    .chunks_mut(wanted / 2 + 1)
                    .for_each(|part| part.swap(part.len() / 5, part.len() - 1));
            }
            let (keys_in, needles_in) = (Placed::keys(rng, &keys), Placed::keys(rng, &needles));
            let [lower, upper, alone] = [(); 3].map(|()| Placed::output(rng, needles_in.capacity));
            let found = gpu().run(|rec| {
                let (keys, needles) = (keys_in.slice(), needles_in.slice());
                search.record(
                    rec,
                    keys,
                    needles,
                    alone.slice(),
                    directed(SearchOptions::upper_bound(), direction),
                )?;
                search.record(
                    rec,
                    keys,
                    needles,
                    lower.slice(),
                    directed(SearchOptions::both_bounds(upper.slice()), direction),
                )
            });
            assert_eq!(read(found.unwrap()).len(), wanted);
            for (output, side) in [(lower, 0), (upper, 1), (alone, 1)] {
                let expected = needles.iter().map(|needle| bounds(&keys, needle, direction)[side]);
                output
                    .assert_holds(&Vec::from_iter(expected), (len, wanted, shape, direction, side));
            }
        }
    }
}

#[test]
fn both_bounds_of_needles_in_any_order() {
    let [portable, best] = first_and_last_rig();
    check_search::<f32>(&sort_rigs());
    check_search::<u32>(&[kernels()]);
    check_search::<i8>(&portable);
    check_search::<u64>(&best);
}

#[test]
fn within_rows_and_segments() {
    let (search, rng) = (Search::<i32>::new(&sort_rigs()[0]).unwrap(), &mut Rng::with_seed(1));
    for case in 0..12 {
        let (mut keys, direction) = (keys_shaped::<i32>(rng, 1800, case), Direction::random(rng));
        let of_keys = if case % 2 == 0 {
            Cutting::rows(rng, 300, 1800)
        } else {
            Cutting::random(rng, 1800, 500)
        };
        keys = with_segments_sorted(&keys, &of_keys.orders(&keys, direction), &keys);
        let segments = of_keys.capacity(1800);
        let needles = needles_for(rng, &keys, 3 * segments);
        let mut offsets = Vec::from_iter(
            (0..=segments as u32)
                .map(|at| if case % 4 < 2 { 3 * at } else { rng.u32(..3 * segments as u32 + 9) }),
        );
        offsets.sort_unstable();
        let placed = Placed::exact(rng, &offsets, offsets.len());
        let of_needles =
            if case % 4 < 2 { Segments::rows(3) } else { Segments::offsets(placed.slice()) };
        let is_within = rng.bool();
        let options = directed(SearchOptions::lower_bound(), direction)
            .segments(of_keys.segments(), of_needles);
        let options = if is_within { options.within_segment() } else { options };
        let (keys_in, needles_in) =
            (Placed::exact(rng, &keys, 1800), Placed::exact(rng, &needles, needles.len()));
        let output = Placed::output(rng, needles.len());
        gpu()
            .run(|rec| {
                search.record(rec, keys_in.slice(), needles_in.slice(), output.slice(), options)
            })
            .unwrap();

        // A GPU length may leave the keys fewer segments.
        let cut = |segment: usize| {
            of_keys.offsets[segment.min(of_keys.offsets.len() - 1)].min(1800) as usize
        };
        let mut expected = output.original().to_vec();
        for (segment, ends) in offsets.windows(2).enumerate() {
            let (own, origin) = (
                &keys[cut(segment)..cut(segment + 1)],
                if is_within { 0 } else { cut(segment) as u32 },
            );
            for at in (ends[0] as usize..ends[1] as usize).filter(|&at| at < needles.len()) {
                expected[at] = origin + bounds(own, &needles[at], direction)[0];
            }
        }
        output.assert_holds(&expected, case);
    }
}

#[test]
fn by_a_comparison() {
    let search = Search::<[u32; 2]>::by(&sort_rigs()[0], "a.x * b.y < b.x * a.y").unwrap();
    let fractions = gpu().upload(&[[1, 3], [2, 4], [1, 2], [2, 3]]).unwrap();
    let needles = gpu().upload(&[[5, 10], [1, 9], [3, 5]]).unwrap();
    let [lower, upper] = [(); 2].map(|()| gpu().zeroed(3).unwrap());
    let run = |options| gpu().run(|rec| search.record(rec, &fractions, &needles, &lower, options));
    run(SearchOptions::both_bounds(&upper)).unwrap();
    assert_eq!((read(&lower), read(&upper)), (vec![1, 0, 3], vec![3, 0, 3]));
    assert!(
        run(SearchOptions::lower_bound().nan_last())
            .unwrap_err()
            .to_string()
            .contains("the comparison decides")
    );
    let unequal = SearchOptions::lower_bound().segments(Segments::rows(2), Segments::rows(1));
    assert!(run(unequal).unwrap_err().to_string().contains("the keys have 2, and the needles 3"));
}

#[test]
fn keys_that_are_not_sorted_give_indices_within_them() {
    let (kernels, rng) = (&sort_rigs()[0], &mut Rng::with_seed(2));
    let (search, find) =
        (Search::<u32>::new(kernels).unwrap(), SegmentOffsets::new(kernels).unwrap());
    let keys = gpu().upload(&Vec::from_iter((0..1500).map(|_| rng.u32(..900)))).unwrap();
    let [found, offsets] = [1500, 901].map(|len| Placed::output(rng, len));
    gpu()
        .run(|rec| {
            search.record(rec, &keys, &keys, found.slice(), SearchOptions::lower_bound())?;
            find.record(rec, &keys, offsets.slice())
        })
        .unwrap();
    assert!(read(offsets.slice()).is_sorted());
    for output in [found, offsets] {
        let indices = read(output.slice());
        assert!(indices.iter().all(|&at| at <= 1500));
        output.assert_holds(&indices, "nothing else is written");
    }
}

#[test]
fn offsets_of_cells_take_in_the_empty_ones_and_suit_a_segmented_fold() {
    for (seed, kernels) in (0..).zip(all_rigs()) {
        let find = SegmentOffsets::<u64>::mapped(&kernels, Map::wgsl("item.y")).unwrap();
        let rng = &mut Rng::with_seed(seed);
        for (len, cells, spread) in
            [(0, 3, 1), (1, 0, 2), (700, 1, 2), (900, 1500, 1600), (800, 1024, 9), (600, 31, 31)]
        {
            let mut keys = Vec::from_iter((0..len).map(|_| rng.u64(..spread << 32)));
            keys.sort_unstable();
            let input = Placed::input(rng, &keys);
            let offsets = Placed::output(rng, cells + 3).counted(rng, cells as u32 + 1);
            gpu().run(|rec| find.record(rec, input.slice(), offsets.slice())).unwrap();
            let of_items = keys.iter().map(|key| (key >> 32) as usize);
            offsets.assert_holds(&reference::cell_offsets(cells, of_items), (len, cells));
        }
    }
    let (find, sum) = (
        SegmentOffsets::new(&kernels()).unwrap(),
        SegmentedReduce::new(&kernels(), Operator::sum()).unwrap(),
    );
    let (cells, [offsets, sums]) =
        (gpu().upload(&[1, 1, 3, 7]).unwrap(), [5, 4].map(|len| gpu().zeroed::<u32>(len).unwrap()));
    gpu()
        .run(|rec| {
            let offsets = find.record(rec, &cells, &offsets)?;
            sum.record(rec, &cells, Segments::offsets(offsets), &sums)
        })
        .unwrap();
    assert_eq!(read(&sums), [0, 2, 0, 3]);
}
