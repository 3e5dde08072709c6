use std::fmt::Debug;

use fastrand::Rng;
use lanework_primitives::*;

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
        for (len, count) in
            lengths(kernels, rng, 4).into_iter().zip(bin_counts().into_iter().cycle())
        {
            let mut keys: Vec<_> = (0..len).map(|_| sample(rng, count)).collect();
            if rng.u8(..4) == 0 {
                keys.fill(sample(rng, count));
            }
            let mut expected = vec![0; count];
            keys.iter().filter_map(|&key| bin_of(key, count)).for_each(|bin| expected[bin] += 1);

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
fn floats_follow_the_documented_formula() {
    let edges =
        [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.5, 3.25, 3.25f32.next_down()];
    let sample = |rng: &mut Rng, _| *edges.get(rng.usize(..50)).unwrap_or(&(rng.f32() * 6.0 - 2.0));
    let bin_of = |key: f32, count: usize| {
        (-1.5..3.25)
            .contains(&key)
            .then(|| (((key + 1.5) * (count as f32 / 4.75)) as usize).min(count - 1))
    };
    check(&small_rigs(), Bins::even(-1.5..3.25), sample, bin_of);
}

#[test]
fn a_map_makes_the_keys() {
    let histogram = Histogram::mapped(&kernels(), Map::<[u32; 2], u32>::wgsl("item.y")).unwrap();
    let (edges, degrees) =
        (gpu().upload(&[[9, 0], [9, 2], [9, 2]]).unwrap(), gpu().zeroed(3).unwrap());
    gpu().run(|rec| histogram.record(rec, &edges, &degrees, Bins::starting_at(0))).unwrap();
    assert_eq!(read(&degrees), [1, 0, 2]);
}
