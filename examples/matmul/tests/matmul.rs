//! The product against the CPU's, in every shape that a tile can be cut to.

use fastrand::Rng;
use lanework_kernel::{Error, Gpu, KernelCache};
use matmul::{KNOBS, Matmul, Sides, WrongShape, exact};

/// Small whole numbers, whose sums are exact in any order. Each matrix lies between NaNs.
fn check(gpu: &Gpu, matmul: &Matmul, sides @ Sides { m, n, k }: Sides, rng: &mut Rng) {
    let mut matrix = |len: u32| (0..len).map(|_| f32::from(rng.i8(-9..9))).collect::<Vec<_>>();
    let (a, b, c) = (matrix(m * k), matrix(k * n), matrix(m * n));
    let guarded =
        |values: &[f32]| gpu.upload(&[&[f32::NAN; 3], values, &[f32::NAN; 9]].concat()).unwrap();
    let buffers = [&a, &b, &c].map(|values| guarded(values));
    let [left, right, product] = buffers.each_ref().map(|it| it.slice(3..it.len() - 9).unwrap());
    gpu.run(|rec| matmul.record(rec, sides, [left, right], product)).unwrap();

    let whole = gpu.read(&buffers[2]).unwrap().wait().unwrap();
    let found: Vec<_> = whole[3..whole.len() - 9].iter().map(|&value| f64::from(value)).collect();
    assert!(found == exact(sides, &a, &b), "{sides:?}");
    assert_eq!(whole.iter().filter(|value| value.is_nan()).count(), 12, "{sides:?}");
}

#[test]
fn every_shape_is_exact() {
    let (gpu, rng) = (Gpu::new_blocking().unwrap(), &mut Rng::with_seed(1));
    let own = KernelCache::new(&gpu);
    // Strips that do not divide among the threads.
    let mut uneven = own.tuning().clone();
    for ((_, knob), value) in KNOBS.iter().zip([4, 8, 1, 2, 8]) {
        uneven.set(knob, value);
    }
    for kernels in [own.with_tuning(uneven).unwrap(), own] {
        let matmul = Matmul::new(&kernels).unwrap();
        let edges = [
            [0, 5, 5],
            [5, 0, 5],
            [5, 5, 0],
            [1, 1, 1],
            [128, 256, 64],
            [129, 127, 33],
            [1, 300, 700],
        ];
        let random: Vec<_> = (0..12).map(|_| [300, 300, 70].map(|most| rng.u32(1..most))).collect();
        for [m, n, k] in edges.into_iter().chain(random) {
            check(&gpu, &matmul, Sides { m, n, k }, rng);
        }
    }
}

#[test]
fn misuse_is_a_typed_error() {
    let gpu = Gpu::new_blocking().unwrap();
    let matmul = Matmul::new(&KernelCache::new(&gpu)).unwrap();
    let [a, b, c] = [4, 5, 4].map(|len| gpu.zeroed::<f32>(len).unwrap());
    let sides = Sides { m: 2, n: 2, k: 2 };

    let error = gpu.run(|rec| matmul.record(rec, sides, [&a, &b], &c)).unwrap_err();
    assert_eq!(
        error.downcast_ref(),
        Some(&WrongShape { matrix: "b", len: 5, rows: 2, columns: 2 })
    );
    assert_eq!(error.to_string(), "`b` has 5 elements, and not 2 by 2");
    let in_place = gpu.run(|rec| matmul.record(rec, sides, [&a, &c], &c));
    assert!(
        matches!(in_place, Err(Error::Aliased { first, second, .. }) if [&*first, &second] == ["b", "c"])
    );
}
