//! The error of every kind of transform, over many shapes.

use std::io::Write;

use fastrand::Rng;
use lanework_fft::authoring::DeviceClass;
use lanework_fft::*;

use crate::support::*;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Forward,
    Inverse,
    RealForward,
    RealInverse,
}

const KINDS: [Kind; 4] = [Kind::Forward, Kind::Inverse, Kind::RealForward, Kind::RealInverse];

fn is_smooth(len: usize) -> bool {
    [2, 3, 5, 7].into_iter().fold(len, |rest, prime| {
        rest / (0..).map(|n| usize::pow(prime, n)).take_while(|it| rest % it == 0).last().unwrap()
    }) == 1
}

fn check<F: Real + Point>(kernels: &KernelCache, kind: Kind, sides: &[usize])
where
    Complex<F>: Point,
{
    let (points, precision) = (sides.iter().product::<usize>(), size_of::<F>());
    let has_seven = kernels.tuning().get(&lanework_fft_recipes::knobs::PRIME) >= 7;
    let is_quick = is_smooth(points) && (has_seven || points % 7 != 0);
    let bound = if precision == 8 {
        2e-15
    } else if is_quick {
        3e-7
    } else {
        1e-6
    };
    // Enough for a partial tile, and for the error to be a mean.
    let (len, rng) = ((3000 / points + 1) * points, &mut Rng::with_seed(points as u64));
    let context = (kind, sides, precision);
    match kind {
        Kind::Forward | Kind::Inverse => {
            let signal = noise::<Complex<F>>(rng, len);
            let (plan, expected) = match kind {
                Kind::Forward => (Plan::forward(sides), fourier::forward(&exact(&signal), sides)),
                _ => (Plan::inverse(sides), fourier::inverse(&exact(&signal), sides)),
            };
            assert_near(&run(kernels, plan, &signal, len), &expected, bound, context);
        }
        Kind::RealForward => {
            let signal = noise::<F>(rng, len);
            let bins = fourier::halved(&fourier::forward(&exact(&signal), sides), sides);
            assert_near(
                &run(kernels, Plan::real_forward(sides), &signal, bins.len()),
                &bins,
                bound,
                context,
            );
        }
        Kind::RealInverse => {
            let spectrum = fourier::forward(&exact(&noise::<F>(rng, len)), sides);
            let rounded = Vec::from_iter(spectrum.into_iter().map(Complex::<F>::of));
            let bins = Vec::from_iter(
                fourier::halved(&exact(&rounded), sides).into_iter().map(Complex::<F>::of),
            );
            let found = run(kernels, Plan::real_inverse(sides), &bins, len);
            assert_near(&found, &fourier::inverse(&exact(&rounded), sides), bound, context);
        }
    }
}

fn has_f64() -> bool {
    let refusal = Fft::new(&kernels(), Plan::<Complex<f64>>::forward([2])).err();
    assert_eq!(
        matches!(refusal, Some(Error::Unsupported { .. })),
        !gpu().features().contains(wgpu::Features::SHADER_F64)
    );
    refusal.is_none()
}

/// Runs `check` on each of `cases`, on as many threads as there are cores.
fn in_parallel<T: Sync>(cases: &[T], check: impl Fn(&T) + Sync) {
    let threads = if gpu().info().backend == wgpu::Backend::Gl {
        1
    } else {
        std::thread::available_parallelism().map_or(1, usize::from)
    };
    let check = &check;
    std::thread::scope(|scope| {
        (0..threads).for_each(|first| {
            _ = scope.spawn(move || cases.iter().skip(first).step_by(threads).for_each(check))
        })
    });
}

#[test]
fn every_length_to_300() {
    in_parallel(&Vec::from_iter(1..=300), |&len| check::<f32>(&kernels(), Kind::Forward, &[len]));
}

#[test]
#[ignore = "it compiles some 3,000 kernels"]
fn every_length_to_300_of_every_kind_in_both_precisions() {
    let has_f64 = has_f64();
    in_parallel(&Vec::from_iter(1..=300), |&len| {
        KINDS[1..].iter().for_each(|&kind| check::<f32>(&kernels(), kind, &[len]));
        KINDS
            .into_iter()
            .filter(|_| has_f64)
            .for_each(|kind| check::<f64>(&kernels(), kind, &[len]));
        // Past the harness's capture, since a runner takes a long silence for a hang.
        if len % 25 == 0 {
            writeln!(std::io::stderr(), "every kind of length {len} is right").unwrap();
        }
    });
}

#[test]
fn every_kind_of_short_length() {
    for len in [1, 2, 3, 4, 30, 37, 45, 74] {
        KINDS[1..].iter().for_each(|&kind| check::<f32>(&kernels(), kind, &[len]));
    }
}

#[test]
fn every_kind_in_several_passes() {
    for len in [256, 360, 375, 1030, 67] {
        KINDS.into_iter().for_each(|kind| check::<f32>(&small_tiles(&kernels()), kind, &[len]));
    }
}

#[test]
fn a_sample_of_long_lengths() {
    let (rng, most) =
        (&mut Rng::with_seed(1), gpu().limits().max_storage_buffer_binding_size as usize / 16);
    let seeded = [11, 14, 17, 20].map(|bits| rng.usize(1 << (bits - 1)..1 << bits));
    let lengths = [1 << 20, 1_048_573, 65_537, 3usize.pow(11), 1_000_000, 8192]
        .into_iter()
        .chain(seeded)
        .filter(|&len| len <= most);
    lengths
        .zip(KINDS.into_iter().cycle())
        .for_each(|(len, kind)| check::<f32>(&kernels(), kind, &[len]));
}

#[test]
fn shapes_with_odd_sides() {
    let shapes: [&[usize]; 7] =
        [&[5, 9], &[37, 6], &[1, 8], &[8, 1], &[3, 7, 10], &[4, 1, 41], &[1, 1, 1]];
    for (at, sides) in shapes.into_iter().enumerate() {
        [at % 2, 2, 3].into_iter().for_each(|kind| check::<f32>(&kernels(), KINDS[kind], sides));
    }
    for (kind, sides) in KINDS.into_iter().zip([[75, 3], [23, 5], [90, 14], [19, 22]]) {
        check::<f32>(&small_tiles(&kernels()), kind, &sides);
    }
    check::<f32>(&small_tiles(&kernels()), Kind::Inverse, &[20, 18, 3]);
    check::<f32>(&kernels(), Kind::Forward, &[2160, 5]);
}

#[test]
fn columns_that_the_rows_pass_begins() {
    // Small tiles take columns of up to 16.
    for (kind, sides) in [
        (Kind::Forward, &[32, 5][..]),
        (Kind::Inverse, &[3, 18, 70]),
        (Kind::RealForward, &[30, 6]),
        (Kind::RealForward, &[20, 1]),
        (Kind::RealForward, &[24, 37]),
    ] {
        check::<f32>(&small_tiles(&kernels()), kind, sides);
    }
}

#[test]
fn the_tiles_of_real_gpus() {
    for (class, kind, sides) in [
        (DeviceClass::Gpu, Kind::Forward, &[4096][..]),
        (DeviceClass::Gpu, Kind::Inverse, &[1000]),
        (DeviceClass::Gpu, Kind::Forward, &[1009]),
        (DeviceClass::Gpu, Kind::RealForward, &[1080, 18]),
        (DeviceClass::Gpu, Kind::Forward, &[31 * 17]),
        (DeviceClass::Nvidia, Kind::Inverse, &[1 << 14]),
        (DeviceClass::Nvidia, Kind::Forward, &[4096]),
    ] {
        check::<f32>(&tuned_as(class), kind, sides);
    }
}

#[test]
fn double_precision_where_the_device_has_it() {
    let shapes: [&[usize]; 6] = [&[1024], &[1009], &[4, 30], &[5, 3, 9], &[15_000], &[8191]];
    for (sides, kind) in shapes.into_iter().zip(KINDS.into_iter().cycle()).filter(|_| has_f64()) {
        check::<f64>(&kernels(), kind, sides);
    }
}

#[test]
#[ignore = "its reference takes minutes"]
fn the_longest_in_default_limits() {
    let gpu = crate::device::open(crate::device::plainest());
    [1 << 24, 16_777_213]
        .into_iter()
        .for_each(|len| check::<f32>(&KernelCache::new(&gpu), Kind::Forward, &[len]));
}

#[test]
fn the_same_bits_on_every_run_and_anywhere_in_a_batch() {
    for (kernels, len) in [(kernels(), 300), (small_tiles(&kernels()), 1030)] {
        let signal = noise::<Complex<f32>>(&mut Rng::with_seed(1), len);
        let first = run(&kernels, Plan::forward([len]), &signal, len);
        (0..3).for_each(|_| {
            assert_eq!(
                run(&kernels, Plan::forward([len]), &signal.repeat(9), 9 * len),
                first.repeat(9)
            )
        });
    }
}
