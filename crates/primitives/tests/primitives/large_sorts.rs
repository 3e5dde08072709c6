//! Sorts and selections of inputs that are larger than one binding.

use std::sync::OnceLock;

use bytemuck::Pod;
use fastrand::Rng;
use lanework_primitives::*;

use crate::keys::*;
use crate::support::*;

/// Two chunks of words, of 4,064 each, fit a binding.
fn small_gpu() -> &'static Gpu {
    static GPU: OnceLock<Gpu> = OnceLock::new();
    let limits = wgpu::Limits { max_storage_buffer_binding_size: 32 << 10, ..Default::default() };
    GPU.get_or_init(|| crate::device::open(Gpu::builder().limits(limits)))
}

fn rigs() -> Vec<KernelCache> {
    static RIGS: OnceLock<Vec<KernelCache>> = OnceLock::new();
    RIGS.get_or_init(|| sort_rigs_on(small_gpu())).clone()
}

fn upload<T: Pod>(items: &[T]) -> Buffer<T> {
    small_gpu().upload(items).unwrap()
}

fn download<'a, T: Pod>(slice: impl Into<Slice<'a, T>>) -> Vec<T> {
    small_gpu().read(slice).unwrap().wait().unwrap()
}

/// Capacities of 3 to 6 chunks, with lengths that end on one, in one and before the first has ended.
const SIZES: [(usize, usize); 7] = [
    (8200, 8200),
    (12_192, 12_192),
    (12_193, 12_193),
    (16_300, 16_300),
    (20_000, 8128),
    (21_000, 20_999),
    (17_000, 9),
];

/// `keys` after 3 others, in room for `capacity`, with their length on the GPU.
struct Counted<K>(Buffer<K>, Buffer<u32>);

impl<K: TestKey> Counted<K> {
    fn new(rng: &mut Rng, keys: &[K], capacity: usize) -> Self {
        let all = [random_vec(rng, 3), keys.to_vec(), random_vec(rng, capacity - keys.len())];
        Self(upload(&all.concat()), upload(&[keys.len() as u32]))
    }

    fn slice(&self) -> Slice<'_, K> {
        self.0.slice(3..).unwrap().counted(&self.1).unwrap()
    }
}

#[test]
fn sorts_join_their_chunks_stably() {
    let (rigs, rng) = (rigs(), &mut Rng::with_seed(1));
    let radix = Vec::from_iter(rigs.iter().map(|kernels| Sort::<u32, u32>::new(kernels).unwrap()));
    let merge = MergeSort::<u32, u32>::new(&rigs[0], "a < b").unwrap();
    for (shape, (capacity, len)) in SIZES.into_iter().enumerate() {
        for way in 0..=radix.len() {
            let keys = keys_shaped::<u32>(rng, len, shape + way);
            let direction = Direction { has_nan_last: false, ..Direction::random(rng) };
            let (input, [apart, order]) =
                (Counted::new(rng, &keys, capacity), [(); 2].map(|()| upload(&vec![7; capacity])));
            let output = if rng.bool() { input.slice() } else { apart.as_slice() };
            let options = direction.options().indices(&order);
            let sorted = small_gpu().run(|rec| match radix.get(way) {
                Some(radix) => radix.record(rec, input.slice(), output, options),
                None => merge.record(rec, input.slice(), output, options),
            });
            let expected = direction.order(&keys);
            assert_same(
                &download(sorted.unwrap()),
                &reference::gather(&keys, &expected),
                (len, way),
            );
            assert_same(
                &download(&order),
                &[expected, vec![7; capacity - len]].concat(),
                (len, way),
            );
        }
    }
}

#[test]
fn several_keys_of_other_sizes() {
    let rng = &mut Rng::with_seed(2);
    let keys = [By::column::<u8>("group"), By::map(Map::<u64, u32>::wgsl("item.y ^ (index & 1u)"))];
    let sort = SortBy::<u64>::new(&rigs()[0], keys).unwrap();
    let (mut items, groups) = (keys_shaped::<u64>(rng, 9001, 5), keys_shaped::<u8>(rng, 9001, 4));
    let (on_gpu, column) = (upload(&items), upload(&groups));
    small_gpu()
        .run(|rec| sort.record(rec, Input::new(&on_gpu).column("group", &column), &on_gpu))
        .unwrap();
    let key = |at: usize| (groups[at], (items[at] >> 32) ^ (at as u64 % 2));
    items = reference::gather(
        &items,
        &reference::stable_order(&Vec::from_iter((0..9001).map(key)), Ord::cmp),
    );
    assert_same(&download(&on_gpu), &items, "items");

    // Values of an odd size may end inside a word, at the end of their buffer.
    let (sort, values) =
        (Sort::<u8, [u8; 7]>::new(&rigs()[0]).unwrap(), random_vec::<[u8; 7]>(rng, 9001));
    let on_gpu = upload(&values);
    let options = SortOptions::ascending().values(&on_gpu, &on_gpu);
    small_gpu().run(|rec| sort.record(rec, &column, &column, options)).unwrap();
    assert_same(
        &download(&on_gpu),
        &reference::gather(&values, &reference::stable_order(&groups, u8::cmp)),
        "values",
    );
}

#[test]
fn selections_take_a_chunk_at_a_time() {
    let (kernels, rng) = (rigs().pop().unwrap(), &mut Rng::with_seed(3));
    let (top, kth) = (TopK::<u32>::new(&kernels).unwrap(), KthValue::<u32>::new(&kernels).unwrap());
    for (shape, (capacity, len)) in SIZES.into_iter().enumerate() {
        let keys = keys_shaped::<u32>(rng, len, shape);
        let (input, order) =
            (Counted::new(rng, &keys, capacity), reference::stable_order(&keys, u32::cmp));
        let [values, indices] = [(); 2].map(|()| upload(&[7; 3000]));
        for k in [1, 20, 3000] {
            let options = TopOptions::smallest().indices(&indices);
            let found =
                small_gpu().run(|rec| top.record(rec, input.slice(), k, &values, options)).unwrap();
            let best = &order[..k.min(len)];
            assert_same(&download(found), &reference::gather(&keys, best), (len, k));
            assert_same(&download(&indices)[..best.len()], best, (len, k));
        }
        let median =
            small_gpu().run(|rec| kth.record(rec, input.slice(), Ranks::median(), &values));
        assert_eq!(download(median.unwrap()), [keys[order[(len - 1) / 2] as usize]]);
    }
}

#[test]
fn rows_go_a_binding_at_a_time_and_a_top_k_refuses_offsets() {
    let (kernels, rng) = (rigs().pop().unwrap(), &mut Rng::with_seed(4));
    let (sort, top) =
        (SegmentedSort::<u32, u32>::new(&kernels).unwrap(), TopK::<u32>::new(&kernels).unwrap());
    let keys = keys_shaped::<u32>(rng, 21_000, 5);
    let [input, sorted, order, best, indices] = [(); 5].map(|()| upload(&keys));
    let both = |segments: Segments<'_>| {
        small_gpu().run(|rec| {
            sort.record(rec, &input, segments, &sorted, SortOptions::ascending().indices(&order))?;
            top.record(
                rec,
                &input,
                2,
                &best,
                TopOptions::smallest().segments(segments).indices(&indices),
            )
        })
    };
    for width in [7, 1000, 7000] {
        both(Segments::rows(width as u32)).unwrap();
        let expected = reference::stable_order(
            &Vec::from_iter((0..21_000).map(|at| (at / width, keys[at]))),
            Ord::cmp,
        );
        let firsts = Vec::from_iter(expected.chunks(width).flat_map(|row| [row[0], row[1]]));
        assert_same(&download(&order), &expected, width);
        assert_same(&download(&indices)[..firsts.len()], &firsts, width);
    }
    for segments in [Segments::rows(10_500), Segments::offsets(&upload(&[0, 5]))] {
        let refusal = both(segments).unwrap_err();
        assert!(
            matches!(refusal, Error::Limit { limit_name: "max_storage_buffer_binding_size", .. }),
            "{refusal}"
        );
    }
}

#[test]
fn rows_may_fill_a_binding_or_have_values_that_end_inside_a_word() {
    let (sort, rng) = (SegmentedSort::<u32, u8>::new(&rigs()[0]).unwrap(), &mut Rng::with_seed(5));
    for width in [3001, 8192] {
        let (keys, values) = (random_vec::<u32>(rng, 3 * width), random_vec::<u8>(rng, 3 * width));
        let (input, moved) = (upload(&keys), upload(&values));
        let (rows, options) =
            (Segments::rows(width as u32), SortOptions::ascending().values(&moved, &moved));
        small_gpu().run(|rec| sort.record(rec, &input, rows, &input, options)).unwrap();
        let ranks = Vec::from_iter(keys.iter().enumerate().map(|(at, key)| (at / width, key)));
        assert_same(
            &download(&moved),
            &reference::gather(&values, &reference::stable_order(&ranks, Ord::cmp)),
            width,
        );
    }
}

#[test]
fn the_scratch_of_a_binding_of_bytes_fits_one_too() {
    let kernels = KernelCache::new(small_gpu());
    let (sort, top) =
        (SegmentedSort::<u8>::new(&kernels).unwrap(), TopK::<u8>::new(&rigs()[0]).unwrap());
    let (keys, offsets) = (upload(&[0; 28 << 10]), upload(&[0; 200]));
    let segments = Segments::offsets(&offsets);
    small_gpu()
        .rehearse(|rec| sort.record(rec, &keys, segments, &keys, SortOptions::ascending()))
        .unwrap();

    // But a top-k has an index for each place.
    let output = upload(&[0; 9000]);
    let refusal =
        small_gpu().rehearse(|rec| top.record(rec, &keys, 9000, &output, TopOptions::largest()));
    assert!(refusal.unwrap_err().to_string().contains("places in `output`"));
}

#[test]
fn segments_by_offsets_may_cross_bindings() {
    let (kernels, rng) = (rigs().pop().unwrap(), &mut Rng::with_seed(6));
    let (argsort, sort) = (
        SegmentedSort::<u32, u32>::new(&kernels).unwrap(),
        SegmentedSort::<u32, u8>::new(&kernels).unwrap(),
    );
    let (keys, values) = (keys_shaped::<u32>(rng, 21_000, 5), random_vec::<u8>(rng, 21_000));
    // The last offset is past its own GPU length, and the one before past the keys'.
    let (cuts, len) = ([40, 40, 41, 900, 15_000, 15_007, 20_500, 20_900], 20_000);
    let (mut sorted, mut moved, mut places) = (keys.clone(), values.clone(), vec![7; keys.len()]);
    for range in cuts[..7].windows(2).map(|ends| ends[0] as usize..len.min(ends[1] as usize)) {
        let order = reference::stable_order(&keys[range.clone()], |a, b| b.cmp(a));
        sorted[range.clone()].copy_from_slice(&reference::gather(&keys[range.clone()], &order));
        moved[range.clone()].copy_from_slice(&reference::gather(&values[range.clone()], &order));
        places[range].copy_from_slice(&order);
    }
    let ([input, output], values, indices) =
        ([&keys; 2].map(|keys| upload(keys)), upload(&values), upload(&[7; 21_000]));
    let (offsets, counts) = (upload(&cuts), [7, len as u32].map(|count| upload(&[count])));
    let (segments, counted) = (
        Segments::offsets(offsets.counted(&counts[0]).unwrap()),
        input.counted(&counts[1]).unwrap(),
    );
    small_gpu()
        .run(|rec| {
            argsort.record(
                rec,
                counted,
                segments,
                &output,
                SortOptions::descending().indices(&indices).within_segment(),
            )?;
            sort.record(
                rec,
                counted,
                segments,
                &input,
                SortOptions::descending().values(&values, &values),
            )
        })
        .unwrap();
    [input, output].iter().for_each(|found| assert_same(&download(found), &sorted, "keys"));
    assert_same(&download(&values), &moved, "values");
    assert_same(&download(&indices), &places, "indices");
}
