use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use lanework_primitives::*;

use crate::keys::*;
use crate::support::*;

const LENGTHS: [usize; 10] = [0, 1, 192, 193, 700, 701, 1000, 2000, 3001, 5000];

#[test]
fn a_map_with_parameters_and_a_buffer_makes_the_key() {
    const DEPTH: &str = "
        struct Params { eye: f32 }
        @group(1) @binding(0) var<storage> places: array<f32>;
        fn map(item: u32, index: u32) -> f32 { return abs(places[item] - params().eye); }";
    for (seed, kernels) in (0..).zip(sort_rigs()) {
        let sort = SortBy::<u32>::new(&kernels, [By::map(Map::<_, f32>::wgsl(DEPTH)).descending()]);
        let (sort, rng) = (sort.unwrap(), &mut Rng::with_seed(seed));
        let places = Vec::from_iter((0..500).map(|_| f32::from(rng.i8(..))));
        let on_gpu = gpu().upload(&places).unwrap();
        for (shape, len) in LENGTHS.into_iter().enumerate() {
            let ids =
                Vec::from_iter(keys_shaped::<u32>(rng, len, shape).iter().map(|it| it / 8_600_000));
            let depths = Vec::from_iter(ids.iter().map(|&id| (places[id as usize] - 9.0).abs()));
            let order = reference::stable_order(&depths, |a, b| b.total_cmp(a));

            let items = Placed::input(rng, &ids);
            let (apart, keys) =
                (Placed::output(rng, items.capacity), Placed::output(rng, items.capacity));
            let (output, wants_keys) = (if rng.bool() { &items } else { &apart }, rng.bool());
            let sorted = Sorted::new(output.slice());
            let sorted = if wants_keys { sorted.keys(keys.slice()) } else { sorted };
            let input = Input::new(items.slice()).params(&9.0f32).bind("places", &on_gpu);
            let returned = gpu().run(|rec| sort.record(rec, input, sorted)).unwrap();
            assert_eq!(returned.length(), items.slice().length());
            output.assert_holds(&reference::gather(&ids, &order), len);
            keys.assert_holds(
                &reference::gather(&depths, &order)[..if wants_keys { len } else { 0 }],
                len,
            );
        }
    }
}

#[test]
fn each_column_has_its_own_type_and_direction() {
    let [up, down, numeric] = [(false, false), (true, false), (true, true)]
        .map(|(is_descending, has_nan_last)| Direction { is_descending, has_nan_last });
    for (seed, kernels) in (0..).zip(sort_rigs()) {
        let keys = [
            By::item().descending(),
            By::column::<f16>("price").descending().nan_last(),
            By::column::<u64>("day"),
        ];
        let (sort, rng) =
            (SortBy::<i8, u32>::indices(&kernels, keys).unwrap(), &mut Rng::with_seed(seed));
        for (shape, len) in LENGTHS.into_iter().enumerate() {
            let (cities, prices) =
                (keys_shaped::<i8>(rng, len, 4), keys_shaped::<f16>(rng, len, 5));
            let days = keys_shaped::<u64>(rng, len, shape);
            let order = reference::stable_order(&Vec::from_iter(0..len), |&a, &b| {
                (down.compare(&cities[a], &cities[b]).then(numeric.compare(&prices[a], &prices[b])))
                    .then(up.compare(&days[a], &days[b]))
            });

            let first = Placed::keys(rng, &cities);
            let rest = (
                Placed::anywhere(rng, &prices, first.capacity),
                Placed::anywhere(rng, &days, first.capacity),
            );
            let (indices, keys) =
                (Placed::output(rng, first.capacity), Placed::anywhere(rng, &[], first.capacity));
            let input = Input::new(first.slice())
                .column("price", rest.0.slice())
                .column("day", rest.1.slice());
            gpu()
                .run(|rec| sort.record(rec, input, Sorted::new(indices.slice()).keys(keys.slice())))
                .unwrap();
            indices.assert_holds(&order, len);
            keys.assert_holds(&reference::gather(&cities, &order), len);
            rest.1.assert_holds(&[], "a column is left as it was");
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
struct Version {
    major: i32,
    minor: u32,
    build: u32,
}

element!(Version { major, minor, build } = "struct Version { major: i32, minor: u32, build: u32 }");

#[test]
fn a_key_type_of_ones_own_is_sorted_field_by_field() {
    const SCALED: &str = "struct Params { by: u32 }
        fn map(item: Version, index: u32) -> u32 { return item.minor * params().by; }";
    let ([_, [kernels]], rng) = (first_and_last_rig(), &mut Rng::with_seed(2));
    let keys = [
        By::map(Map::<_, i32>::wgsl("item.major")),
        By::map(Map::<_, u32>::wgsl(SCALED)).bits(0..7),
    ];
    let sort = SortBy::<Version>::new(&kernels, keys).unwrap();
    for len in LENGTHS {
        let version = |build| Version { major: rng.i32(-2..3), minor: rng.u32(..40), build };
        let mut versions = Vec::from_iter((0..len as u32).map(version));
        let items = Placed::input(rng, &versions);
        let apart = Placed::output(rng, items.capacity);
        let output = if rng.bool() { &items } else { &apart };
        gpu()
            .run(|rec| sort.record(rec, Input::new(items.slice()).params(&3u32), output.slice()))
            .unwrap();
        versions.sort();
        output.assert_holds(&versions, len);
    }
}

#[test]
fn items_may_be_their_own_key_in_place() {
    let sort = SortBy::<i8>::new(&sort_rigs()[0], [By::item().descending()]).unwrap();
    let items = gpu().upload(&[3, -4, 9]).unwrap();
    assert_eq!(read(gpu().run(|rec| sort.record(rec, &items, &items)).unwrap()), [9, 3, -4]);
}

#[test]
fn narrow_items_may_end_inside_a_word() {
    let sort = SortBy::<u16>::new(&sort_rigs()[0], [By::column::<i16>("rank")]).unwrap();
    let (items, ranks) = (gpu().upload(&[7, 8, 9]).unwrap(), gpu().upload(&[1i16, -1, 0]).unwrap());
    let output = gpu().zeroed(6).unwrap();
    gpu()
        .run(|rec| sort.record(rec, Input::new(&items).column("rank", &ranks), output.slice(1..)?))
        .unwrap();
    assert_eq!(read(&output), [0, 8, 9, 7, 0, 0]);
}

#[test]
fn what_does_not_match_the_keys_is_refused_by_name() {
    let [[kernels], _] = first_and_last_rig();
    assert!(matches!(SortBy::<u32>::new(&kernels, []), Err(Error::Invalid { .. })));
    assert!(matches!(
        SortBy::<u32>::new(&kernels, [By::item().bits(0..33)]),
        Err(Error::Invalid { .. })
    ));

    let sort = SortBy::<u32>::new(&kernels, [By::column::<f32>("price")]).unwrap();
    let [items, words] = [(); 2].map(|()| gpu().upload(&[1u32, 2]).unwrap());
    let prices = gpu().upload(&[2.0f32, 1.0]).unwrap();
    let priced = || Input::new(&items).column("price", &prices);
    for (input, output, name) in [
        (Input::new(&items), Sorted::new(&items), "`price`"),
        (Input::new(&items).column("price", &words), Sorted::new(&items), "`price`"),
        (
            Input::new(&items).column("price", prices.slice(1..).unwrap()),
            Sorted::new(&items),
            "`price`",
        ),
        (priced().column("prize", &prices), Sorted::new(&items), "`prize`"),
        (priced().column("price", &prices), Sorted::new(&items), "`price`"),
        (priced(), Sorted::new(&items).keys(items.as_slice().cast::<f32>().unwrap()), "`keys`"),
        (priced(), Sorted::new(&items).keys(&words), "`keys`"),
        (priced(), Sorted::new(&items).keys(&prices), "`keys`"),
        (priced(), Sorted::new(words.slice(1..).unwrap()), "`output`"),
    ] {
        let refusal = gpu().run(|rec| sort.record(rec, input, output)).unwrap_err().to_string();
        assert!(refusal.contains(name), "{refusal}");
    }
    gpu().run(|rec| sort.record(rec, priced(), &items)).unwrap();
    assert_eq!(read(&items), [2, 1]);
}
