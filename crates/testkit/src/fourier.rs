//! Fourier transforms on the CPU, by rustfft in `f64`. Each takes a batch of them, back to back.

use rustfft::num_complex::Complex64;
use rustfft::{FftDirection, FftPlanner};

/// The spectra of `points`.
pub fn forward(points: &[Complex64], sides: &[usize]) -> Vec<Complex64> {
    transformed(points, sides, FftDirection::Forward)
}

/// The points of `spectra`, times their number.
pub fn inverse(spectra: &[Complex64], sides: &[usize]) -> Vec<Complex64> {
    transformed(spectra, sides, FftDirection::Inverse)
}

fn transformed(points: &[Complex64], sides: &[usize], direction: FftDirection) -> Vec<Complex64> {
    let (mut points, mut planner) = (points.to_vec(), FftPlanner::new());
    for (axis, &len) in sides.iter().enumerate() {
        let (fft, columns) =
            (planner.plan_fft(len, direction), sides[axis + 1..].iter().product::<usize>());
        for block in points.chunks_mut(len * columns) {
            let mut lines =
                Vec::from_iter((0..block.len()).map(|at| block[at % len * columns + at / len]));
            fft.process(&mut lines);
            (0..block.len()).for_each(|at| block[at % len * columns + at / len] = lines[at]);
        }
    }
    points
}

/// The first N / 2 + 1 bins of each row of N.
pub fn halved(spectra: &[Complex64], sides: &[usize]) -> Vec<Complex64> {
    let len = sides[sides.len() - 1];
    spectra.chunks(len).flat_map(|row| &row[..=len / 2]).copied().collect()
}

/// The length of the difference over that of `exact`.
pub fn relative_error(found: &[Complex64], exact: &[Complex64]) -> f64 {
    assert_eq!(found.len(), exact.len(), "the lengths differ");
    let error: f64 = found.iter().zip(exact).map(|(found, exact)| (found - exact).norm_sqr()).sum();
    (error / exact.iter().map(Complex64::norm_sqr).sum::<f64>().max(f64::MIN_POSITIVE)).sqrt()
}
