//! The user's WGSL, padding and cropping.

use fastrand::Rng;
use lanework_fft::num_complex::Complex64;
use lanework_fft::*;

use crate::support::*;

type C = Complex<f32>;

const RESPONSE: &str = "@group(1) @binding(0) var<storage> response: array<Complex>;
    fn filtered(value: Complex, index: u32, batch: u32) -> Complex { return complex_mul(value, response[index]) * f32(batch + 1u); }";

/// The circular convolution of each signal with `taps`, by its definition, times its number from 1.
fn convolved(
    signals: &[Complex64],
    taps: &[Complex64],
    [height, width]: [usize; 2],
) -> Vec<Complex64> {
    let one = |(batch, signal): (usize, &[Complex64])| {
        let shifted = |at: usize, by: usize| {
            (at / width + height - by / width) % height * width
                + (at % width + width - by % width) % width
        };
        let sum = |at| {
            (0..taps.len()).map(|by| signal[shifted(at, by)] * taps[by]).sum::<Complex64>()
                * (batch + 1) as f64
        };
        Vec::from_iter((0..signal.len()).map(sum))
    };
    signals.chunks(taps.len()).enumerate().flat_map(one).collect()
}

fn check_filter<T: Point>(
    plan: fn([usize; 2]) -> Plan<T>,
    bins: fn(Vec<Complex64>, &[usize]) -> Vec<Complex64>,
) {
    let (usual, small) = (kernels(), small_tiles(&kernels()));
    for (kernels, sides) in [
        (&usual, [1, 96]),
        (&usual, [1, 37]),
        (&usual, [9, 10]),
        (&usual, [37, 5]),
        (&small, [1, 600]),
        (&small, [50, 4]),
    ] {
        let (rng, points) = (&mut Rng::with_seed(1), sides[0] * sides[1]);
        let (signals, taps) = (noise::<T>(rng, 3 * points), exact(&noise::<T>(rng, points)));
        let response = gpu()
            .upload(&Vec::from_iter(
                bins(fourier::forward(&taps, &sides), &sides).into_iter().map(C::of),
            ))
            .unwrap();
        let (fft, data) = (
            Fft::new(kernels, plan(sides).normalised()).unwrap(),
            Placed::new(gpu(), rng, &signals),
        );
        gpu()
            .run(|rec| {
                fft.record(
                    rec,
                    Signals::new(data.slice()).bind("response", &response),
                    data.slice(),
                )
            })
            .unwrap();
        assert_near(
            &data.written(gpu(), signals.len()),
            &convolved(&exact(&signals), &taps, sides),
            1e-6,
            sides,
        );
    }
}

#[test]
fn a_filter_is_a_circular_convolution() {
    check_filter::<C>(|sides| Plan::filter(sides, RESPONSE), |bins, _| bins);
}

#[test]
fn so_is_a_filter_of_reals() {
    check_filter::<f32>(
        |sides| Plan::real_filter(sides, RESPONSE),
        |bins, sides| fourier::halved(&bins, sides),
    );
}

#[test]
fn a_window_on_overlapping_frames_and_a_magnitude() {
    let load = "struct Params { gain: f32 }
        fn load(item: i32, index: u32, batch: u32) -> f32 { return f32(item) * f32(index + 1u) * params().gain; }";
    let plan = Plan::<f32, _>::real_forward([64])
        .padded_from([50])
        .hop(7)
        .cropped_to([20])
        .load::<i16>(load)
        .store::<f32>("length(value)");
    for kernels in [kernels(), small_tiles(&kernels())] {
        let rng = &mut Rng::with_seed(1);
        let (fft, samples) = (
            Fft::new(&kernels, plan.clone()).unwrap(),
            Vec::from_iter((0..333).map(|_| rng.i16(..))),
        );
        let frames = samples.windows(50).step_by(7).flat_map(|frame| {
            (0..64).map(|at| frame.get(at).map_or(0.0, |&it| f64::from(it) * (at + 1) as f64 / 4.0))
        });
        let spectra = fourier::forward(&exact(&Vec::from_iter(frames)), &[64]);
        let expected = Vec::from_iter(
            spectra.chunks(64).flat_map(|bins| &bins[..20]).map(|bin| bin.norm().into()),
        );
        let (input, output) = (Placed::new(gpu(), rng, &samples), Placed::junk(gpu(), rng, 900));
        gpu()
            .run(|rec| {
                fft.record(rec, Signals::new(input.slice()).params(&0.25f32), output.slice())
            })
            .unwrap();
        assert_near(&output.written(gpu(), 41 * 20), &expected, 1e-6, "magnitudes");
    }
}

#[test]
fn padding_and_cropping_in_three_dimensions() {
    let (sides, given, kept) = ([4, 5, 6], [3, 2, 5], [2, 5, 1]);
    let place = |at: usize, corner: [usize; 3]| {
        let own = at % corner.iter().product::<usize>();
        at / corner.iter().product::<usize>() * 120
            + own / corner[2] / corner[1] * 30
            + own / corner[2] % corner[1] * 6
            + own % corner[2]
    };
    let (items, mut padded) =
        (noise::<C>(&mut Rng::with_seed(1), 2 * 30), vec![Complex64::default(); 2 * 120]);
    items.iter().enumerate().for_each(|(at, item)| padded[place(at, given)] = item.exact());
    let all = fourier::inverse(&padded, &sides);
    let found = run(
        &kernels(),
        Plan::inverse(sides).padded_from(given).cropped_to(kept).scaled(-2.0),
        &items,
        20,
    );
    assert_near(
        &found,
        &Vec::from_iter((0..20).map(|at| -2.0 * all[place(at, kept)])),
        3e-7,
        "corners",
    );
}

#[test]
fn bytes_go_there_and_back_in_place() {
    let plan = Plan::<f32>::real_filter([30], "value")
        .normalised()
        .load::<u8>("f32(item)")
        .store::<u8>("255u - u32(round(value))");
    let (fft, rng) = (Fft::new(&kernels(), plan).unwrap(), &mut Rng::with_seed(1));
    let bytes = Vec::from_iter((0..90).map(|_| rng.u8(..)));
    let data = Placed::new(gpu(), rng, &bytes);
    gpu().run(|rec| fft.record(rec, data.slice(), data.slice())).unwrap();
    assert_eq!(data.written(gpu(), 90), Vec::from_iter(bytes.iter().map(|byte| !byte)));
}

#[test]
fn the_users_names_clash_with_none_of_ours() {
    let mut names = Vec::from_iter(lanework_testkit::census::library_names());
    names.retain(|name| !["", "load", "Complex", "complex_mul"].contains(name));
    names.sort_unstable();
    names.dedup();
    let declarations = String::from_iter(names.iter().map(|name| format!("const {name} = 1u;\n")));
    let load = format!(
        "{declarations} fn load(item: Complex, index: u32, batch: u32) -> Complex {{ return complex_mul(item, item); }}"
    );
    let found = run(
        &kernels(),
        Plan::<C>::forward([2]).load::<C>(load),
        &[C::new(0.0, 2.0), C::new(3.0, 0.0)],
        2,
    );
    assert_eq!(found, [5.0, -13.0].map(C::from));
}
