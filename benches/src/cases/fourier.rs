//! Fourier transforms, of as many signals as the words make. Each word is a float.

use anyhow::{Result, ensure};
use lanework_fft::num_complex::{Complex32, Complex64};
use lanework_fft::{Fft, Gpu, KernelCache, Plan, Signals, Slice};
use lanework_testkit::fourier;

use super::{Case, Kind, case, read};
use crate::Data;
use crate::data::unit;

macro_rules! complex {
    ($name:literal: $($side:literal),+) => {
        case("fft", $name, |kernels, data| forward(kernels, data, &[$($side),+])).at_least(2 $(* $side)+)
    };
}

pub const CASES: &[Kind] = &[
    complex!("fft_256": 256),
    complex!("fft_1024": 1024),
    complex!("fft_4096": 4096),
    complex!("fft_1000": 1000),
    complex!("fft_1009": 1009),
    complex!("fft_65536": 65_536),
    complex!("fft_1048576": 1_048_576),
    complex!("fft_4096x4096": 4096, 4096),
    complex!("fft_256x256x256": 256, 256, 256),
    complex!("fft_1080x1920": 1080, 1920),
    case("fft", "fft_real_4096", real).at_least(2 * LEN),
    case("fft", "fft_convolve_4096", convolve).at_least(2 * LEN),
];

const LEN: usize = 4096;

const RESPONSE: &str = "@group(1) @binding(0) var<storage> response: array<Complex>;
    fn filtered(value: Complex, index: u32, batch: u32) -> Complex { return complex_mul(value, response[index]); }";

fn float(word: u32) -> f32 {
    unit(word) - 0.5
}

fn points(words: &[u32]) -> Vec<Complex32> {
    words.chunks_exact(2).map(|pair| Complex32::new(float(pair[0]), float(pair[1]))).collect()
}

fn exact(points: &[Complex32]) -> Vec<Complex64> {
    points.iter().map(|point| Complex64::new(point.re.into(), point.im.into())).collect()
}

/// `sides`, with the longest halved until one signal fits the words.
fn fitted(sides: &[usize], data: &Data) -> Vec<usize> {
    let mut sides = sides.to_vec();
    while 2 * sides.iter().product::<usize>() > data.words.len().max(2) {
        sides.iter_mut().max().into_iter().for_each(|longest| *longest /= 2);
    }
    sides
}

/// Checks the first, the middle and the last of the transforms in `output`, which have `size` results each. `expected` is given its number.
fn check_sample(
    gpu: &Gpu,
    output: Slice<'_, Complex32>,
    size: usize,
    expected: impl Fn(usize) -> Vec<Complex64>,
) -> Result<()> {
    let transforms = output.capacity() / size;
    // A large one's reference takes seconds, so only the last is checked.
    for own in [0, transforms / 2].into_iter().filter(|_| size <= 1 << 20).chain([transforms - 1]) {
        let found = read(gpu, output.slice(own * size..(own + 1) * size)?)?;
        let error = fourier::relative_error(&exact(&found), &expected(own));
        ensure!(error <= 1e-6, "transform {own} has an error of {error:e}");
    }
    Ok(())
}

fn signal(data: &Data, own: usize, size: usize) -> Vec<Complex64> {
    exact(&points(&data.words[2 * own * size..][..2 * size]))
}

fn forward(kernels: &KernelCache, data: &Data, sides: &[usize]) -> Result<Case> {
    let (gpu, sides) = (kernels.gpu(), fitted(sides, data));
    let size: usize = sides.iter().product();
    let input = gpu.upload(&points(&data.words[..data.words.len() / (2 * size) * 2 * size]))?;
    let fft = Fft::new(kernels, Plan::forward(&sides))?;
    Case::new(
        gpu.zeroed(input.len())?,
        move |rec, output| fft.record(rec, &input, output).map(drop),
        move |gpu, data, output| {
            check_sample(gpu, output.as_slice(), size, |own| {
                fourier::forward(&signal(data, own, size), &sides)
            })
        },
    )
}

/// Half of the words, so that there are as many points as in the others.
fn real(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (gpu, len) = (kernels.gpu(), fitted(&[LEN], data)[0]);
    let (transforms, fft) =
        (data.words.len() / 2 / len, Fft::new(kernels, Plan::real_forward([len]))?);
    let input =
        gpu.upload(&Vec::from_iter(data.words[..transforms * len].iter().copied().map(float)))?;
    Case::new(
        gpu.zeroed(transforms * (len / 2 + 1))?,
        move |rec, output| fft.record(rec, &input, output).map(drop),
        move |gpu, data, output| {
            check_sample(gpu, output.as_slice(), len / 2 + 1, |own| {
                let signal = Vec::from_iter(
                    data.words[own * len..][..len]
                        .iter()
                        .map(|&word| f64::from(float(word)).into()),
                );
                fourier::halved(&fourier::forward(&signal, &[len]), &[len])
            })
        },
    )
}

/// Each spectrum is multiplied by the first signal.
fn convolve(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (gpu, len) = (kernels.gpu(), fitted(&[LEN], data)[0]);
    let signals = points(&data.words[..data.words.len() / (2 * len) * 2 * len]);
    let (input, response) = (gpu.upload(&signals)?, gpu.upload(&signals[..len])?);
    let fft = Fft::new(kernels, Plan::filter([len], RESPONSE))?;
    Case::new(
        gpu.zeroed(input.len())?,
        move |rec, output| {
            fft.record(rec, Signals::new(&input).bind("response", &response), output).map(drop)
        },
        move |gpu, data, output| {
            check_sample(gpu, output.as_slice(), len, |own| {
                let bins = fourier::forward(&signal(data, own, len), &[len])
                    .into_iter()
                    .zip(signal(data, 0, len));
                fourier::inverse(&Vec::from_iter(bins.map(|(bin, gain)| bin * gain)), &[len])
            })
        },
    )
}
