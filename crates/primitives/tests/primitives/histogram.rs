use std::fmt::Debug;
use std::ops::Range;

use fastrand::Rng;
use lanework_primitives::authoring::element_type;
use lanework_primitives::*;
use lanework_recipes::histogram::{Binning, WORKGROUPS, variant};
use num_bigint::BigInt;

use crate::support::*;

/// Each side of the limits of workgroup memory, and far past it.
fn bin_counts() -> [usize; 9] {
    let most = (gpu().limits().max_storage_buffer_binding_size as usize / 8).min(2_000_000);
    [1, 3, 256, 1000, 2048, 2049, 4096, 4097, most]
}

fn check<K: BinKey + Debug>(
    rigs: &[KernelCache],
    bins: Bins<K>,
    sample: impl Fn(&mut Rng, usize) -> K,
    bin_of: impl Fn(K, usize) -> Option<usize>,
) {
    for (seed, kernels) in (0..).zip(rigs) {
        let (histogram, rng) = (Histogram::<K>::new(kernels).unwrap(), &mut Rng::with_seed(seed));
        let key = element_type::<K>().unwrap();
        let variant = variant(
            kernels.tuning(),
            (&Binning { item: key.clone(), map: None, key, is_listed: false }, &Default::default()),
            1,
        );
        for (len, count) in
            lengths(kernels, rng, 4, &[variant]).into_iter().zip(bin_counts().into_iter().cycle())
        {
            let mut keys: Vec<_> = (0..len).map(|_| sample(rng, count)).collect();
            if rng.u8(..4) == 0 {
                keys.fill(sample(rng, count));
            }
            let expected =
                reference::histogram(count, keys.iter().filter_map(|&key| bin_of(key, count)));

            let (input, counts) = (Placed::input(rng, &keys), Placed::output(rng, count));
            gpu().run(|rec| histogram.record(rec, input.slice(), counts.slice(), bins)).unwrap();
            counts.assert_holds(&expected, (len, count, kernels.tuning()));
        }
    }
}

#[test]
fn integers_outside_the_bins_are_not_counted() {
    let inside = |bin: i64, count| usize::try_from(bin).ok().filter(|&bin| bin < count);
    let unsigned = |rng: &mut Rng, count| rng.u32(..count as u32 + 10);
    check(&all_rigs(), Bins::starting_at(5), unsigned, |key, count| {
        inside(i64::from(key) - 5, count)
    });
    let signed = |rng: &mut Rng, count| rng.i32(-12..count as i32);
    check(&small_rigs(), Bins::starting_at(-9), signed, |key, count| {
        inside(i64::from(key) + 9, count)
    });
    // Bins that run off the end of the type do not wrap round to its start.
    let near_the_end = |rng: &mut Rng, _| rng.u32(..20).wrapping_sub(10);
    let first = u32::MAX - 3;
    check(&small_rigs(), Bins::starting_at(first), near_the_end, |key, count| {
        inside(i64::from(key) - i64::from(first), count)
    });
}

#[test]
fn hot_bins_among_many_lose_no_count() {
    for (seed, kernels) in (0..).zip(all_rigs()) {
        let kernels = with_knobs(&kernels, &[(WORKGROUPS, 3)]);
        let (histogram, rng) =
            (Histogram::<u32>::new(&kernels).unwrap(), &mut Rng::with_seed(seed));
        let most = gpu().limits().max_storage_buffer_binding_size as usize / 8;
        for bins in [10_000, 100_000].map(|bins: usize| bins.min(most)) {
            // The hot bins change as the input goes on, and some keys are in no bin.
            let key = |i: u32| match rng.u8(..4) {
                0 => i / 9000 * 1024,
                1 => rng.u32(..40) << rng.u8(..12),
                _ => rng.u32(..bins as u32 + 50),
            };
            let keys: Vec<_> = (0..60_000).map(key).collect();
            let (input, counts) = (Placed::input(rng, &keys), Placed::output(rng, bins));
            let record = |rec: &mut Recorder<'_>| {
                histogram.record(rec, input.slice(), counts.slice(), Bins::starting_at(0))
            };
            gpu().run(record).unwrap();
            let hits = keys.iter().map(|&key| key as usize).filter(|&bin| bin < bins);
            counts.assert_holds(&reference::histogram(bins, hits), (bins, kernels.tuning()));
        }
    }
}

/// A finite float in units of 2^-149, which is the least.
fn exact(x: f32) -> BigInt {
    let (exponent, fraction) = (x.to_bits() >> 23 & 0xff, x.to_bits() & 0x7f_ffff);
    let size = match exponent {
        0 => BigInt::from(fraction),
        _ => BigInt::from(fraction | 1 << 23) << (exponent - 1),
    };
    if x < 0.0 { -size } else { size }
}

fn exact_bin(key: f32, range: &Range<f32>, count: usize) -> Option<usize> {
    let (start, end) = (exact(range.start), exact(range.end));
    range
        .contains(&key)
        .then(|| ((exact(key) - &start) * count / (end - &start)).try_into().unwrap())
}

fn counted(histogram: &Histogram<f32>, keys: &[f32], bins: Bins<f32>, count: usize) -> Vec<u32> {
    let (keys, counts) = (gpu().upload(keys).unwrap(), gpu().zeroed(count).unwrap());
    gpu().run(|rec| histogram.record(rec, &keys, &counts, bins)).unwrap();
    read(&counts)
}

#[test]
fn floats_outside_the_range_are_not_counted() {
    let edges =
        [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.5, 3.25, 3.25f32.next_down()];
    let sample = |rng: &mut Rng, _| *edges.get(rng.usize(..50)).unwrap_or(&(rng.f32() * 6.0 - 2.0));
    let bin_of = |key, count| exact_bin(key, &(-1.5..3.25), count);
    check(&small_rigs(), Bins::even(-1.5..3.25), sample, bin_of);
}

#[test]
fn a_key_on_an_edge_is_in_the_bin_above() {
    let (histogram, rng) = (Histogram::new(&kernels()).unwrap(), &mut Rng::with_seed(7));
    assert_eq!(counted(&histogram, &[0.0, 55.0], Bins::even(0.0..110.0), 2), [1, 1]);

    let least = f32::from_bits(1);
    let mut ranges = vec![
        0.0..1.0,
        0.1..0.7,
        -1.0..2.0,
        -7.0..-0.0,
        1e6..1e6 + 1.0,
        1e-30..1.0,
        -1.0..least,
        -5.0 * least..900.0 * least,
        1e-39..3e-38,
        f32::MIN..f32::MAX,
    ];
    let mut any_float = || f32::from_bits(rng.u32(..) & !(1 << rng.u32(23..31)));
    let wild: Vec<_> = (0..40).map(|_| [any_float(), any_float()]).collect();
    let whole = (0..40).map(|_| [rng.i8(..).into(), rng.i16(200..).into()]);
    ranges.extend(wild.into_iter().chain(whole).map(|[a, b]: [f32; 2]| a.min(b)..a.max(b)));
    for (at, range) in ranges.into_iter().enumerate() {
        for count in [2, 3, rng.usize(1..200), if at < 10 { 4099 } else { 10 }] {
            let edge = |at: usize| {
                let [start, end] = [range.start, range.end].map(f64::from);
                ((start * (count - at) as f64 + end * at as f64) / count as f64) as f32
            };
            let around = |key: f32| [key.next_down(), key, key.next_up()];
            let keys: Vec<_> = (0..=count).map(edge).chain([-0.0]).flat_map(around).collect();
            let mut expected = vec![0; count];
            let bins = keys.iter().filter_map(|&key| exact_bin(key, &range, count));
            bins.for_each(|bin| expected[bin] += 1);
            let found = counted(&histogram, &keys, Bins::even(range.clone()), count);
            assert_same(&found, &expected, (&range, count));
        }
    }
}

#[test]
fn a_range_may_be_wider_than_any_float() {
    let histogram = Histogram::new(&kernels()).unwrap();
    assert_eq!(counted(&histogram, &[-1e38, 1e38], Bins::even(-2e38..2e38), 2), [1, 1]);
}

#[test]
fn the_last_bin_can_take_the_top_edge() {
    let (histogram, keys) =
        (Histogram::new(&kernels()).unwrap(), [0.0, 8.0, 16.0, 16f32.next_up()]);
    assert_eq!(counted(&histogram, &keys, Bins::even_inclusive(0.0..=16.0), 2), [1, 2]);
    assert_eq!(counted(&histogram, &keys, Bins::even(0.0..16.0), 2), [1, 1]);
    let all = Bins::even_inclusive(f32::MIN..=f32::MAX);
    assert_eq!(counted(&histogram, &[f32::MAX, f32::INFINITY, f32::MIN], all, 3), [1, 0, 1]);
}

#[test]
fn a_map_makes_the_keys() {
    let histogram = Histogram::mapped(&kernels(), Map::<[u32; 2], u32>::wgsl("item.y")).unwrap();
    let (edges, degrees) =
        (gpu().upload(&[[9, 0], [9, 2], [9, 2]]).unwrap(), gpu().zeroed(3).unwrap());
    gpu().run(|rec| histogram.record(rec, &edges, &degrees, Bins::starting_at(0))).unwrap();
    assert_eq!(read(&degrees), [1, 0, 2]);
}

#[test]
fn narrow_keys_keep_their_signs() {
    let inside = |bin: i32, count| usize::try_from(bin).ok().filter(|&bin| bin < count);
    let (rigs, byte) = (small_rigs(), |rng: &mut Rng, _| rng.u8(..));
    check(&[kernels()], Bins::starting_at(130), byte, |key, count| {
        inside(i32::from(key) - 130, count)
    });
    let short = |rng: &mut Rng, _| rng.i16(-500..3000);
    check(&rigs[..1], Bins::starting_at(-300), short, |key, count| {
        inside(i32::from(key) + 300, count)
    });
}
