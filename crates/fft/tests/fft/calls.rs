//! Work in place, batches that the GPU counts, and batches larger than a binding.

use std::sync::OnceLock;

use fastrand::Rng;
use lanework_fft::*;

use crate::support::*;

type C = Complex<f32>;

/// On a device whose bindings hold 2,048 points, and whose grids are soon folded.
fn small_bindings() -> KernelCache {
    static KERNELS: OnceLock<KernelCache> = OnceLock::new();
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: 16 << 10,
        max_compute_workgroups_per_dimension: 8,
        ..Default::default()
    };
    KERNELS
        .get_or_init(|| {
            KernelCache::new(&crate::device::open(crate::device::plainest().limits(limits)))
        })
        .clone()
}

fn rigs() -> [KernelCache; 3] {
    [kernels(), small_bindings(), small_tiles(&small_bindings())]
}

#[test]
fn in_place_and_as_many_as_the_gpu_says() {
    for (seed, kernels) in (0..).zip(rigs()) {
        let (gpu, rng) = (kernels.gpu(), &mut Rng::with_seed(seed));
        for sides in [&[100][..], &[37], &[6, 20]] {
            let points: usize = sides.iter().product();
            let there = Fft::new(&kernels, Plan::forward(sides)).unwrap();
            let back = Fft::new(&kernels, Plan::inverse(sides).normalised()).unwrap();
            for counted in [0, 1, 47, 90, u32::MAX] {
                let (signal, len) =
                    (noise::<C>(rng, 90 * points), counted.min(90) as usize * points);
                let (data, again, count) = (
                    Placed::new(gpu, rng, &signal),
                    Placed::junk(gpu, rng, signal.len()),
                    gpu.upload(&[counted]).unwrap(),
                );
                let returned = gpu.run(|rec| {
                    let spectra = there.record(
                        rec,
                        Signals::new(data.slice()).batch(Length::counted(&count, 90)?),
                        data.slice(),
                    )?;
                    back.record(rec, spectra, again.slice())
                });
                let context = (seed, sides, counted);
                assert_eq!(gpu.read(returned.unwrap()).unwrap().wait().unwrap().len(), len);
                assert_near(
                    &data.written(gpu, len),
                    &fourier::forward(&exact(&signal[..len]), sides),
                    1e-6,
                    context,
                );
                assert_near(&again.written(gpu, len), &exact(&signal[..len]), 1e-6, context);
            }
        }
    }
}

#[test]
fn reals_and_their_spectra_may_start_at_one_byte() {
    for (seed, kernels) in (0..).zip(rigs()) {
        let (gpu, rng) = (kernels.gpu(), &mut Rng::with_seed(seed));
        for sides in [&[16][..], &[37], &[4, 6]] {
            let signal = noise::<f32>(rng, 400 * sides.iter().product::<usize>());
            let bins = fourier::halved(&fourier::forward(&exact(&signal), sides), sides);
            let data = gpu
                .upload(&[signal.clone(), vec![0.0; 2 * bins.len() - signal.len()]].concat())
                .unwrap();
            let (reals, spectra) =
                (data.slice(..signal.len()).unwrap(), data.as_slice().cast::<C>().unwrap());
            let there = Fft::new(&kernels, Plan::real_forward(sides)).unwrap();
            let back = Fft::new(&kernels, Plan::real_inverse(sides).normalised()).unwrap();
            gpu.run(|rec| there.record(rec, reals, spectra)).unwrap();
            assert_near(&gpu.read(spectra).unwrap().wait().unwrap(), &bins, 1e-6, (seed, sides));
            gpu.run(|rec| back.record(rec, spectra, reals)).unwrap();
            assert_near(
                &gpu.read(reals).unwrap().wait().unwrap(),
                &exact(&signal),
                1e-6,
                (seed, sides),
            );
        }
    }
}

#[test]
fn any_length_that_fits_a_binding() {
    for len in [2048, 2039] {
        let signal = noise::<C>(&mut Rng::with_seed(1), 2048);
        let found = run(&small_bindings(), Plan::forward([len]), &signal[..len], len);
        assert_near(&found, &fourier::forward(&exact(&signal[..len]), &[len]), 1e-6, len);
    }
    let refusal = Fft::new(&small_bindings(), Plan::<C>::forward([2049])).unwrap_err();
    assert!(matches!(refusal, Error::Limit { value: 16_392, limit: 16_384, .. }), "{refusal}");
}

#[test]
fn frames_and_their_numbers_go_on_from_piece_to_piece() {
    let plan = || Plan::<f32, _>::real_forward([4]).hop(3);
    let numbered = plan().load::<Index>("f32(item + batch)").store::<f32>("value.x + f32(batch)");
    for kernels in rigs() {
        let (gpu, fft) = (kernels.gpu(), Fft::new(&kernels, numbered.clone()).unwrap());
        let output = gpu.zeroed(3 * 3000).unwrap();
        gpu.run(|rec| fft.record(rec, gpu.indices(9003)?, &output)).unwrap();
        // A frame is 4 b, 4 b + 1, 4 b + 2 and 4 b + 3.
        let expected =
            Vec::from_iter((0..3000).flat_map(|b| [17 * b + 6, b - 2, b - 2]).map(|it| it as f32));
        assert_eq!(gpu.read(&output).unwrap().wait().unwrap(), expected);

        let signal = noise::<f32>(&mut Rng::with_seed(1), 9003);
        let frames = Vec::from_iter(signal.windows(4).step_by(3).flatten().copied());
        assert_near(
            &run(&kernels, plan(), &signal, 9000),
            &fourier::halved(&fourier::forward(&exact(&frames), &[4]), &[4]),
            3e-7,
            "frames",
        );
    }
}

#[test]
fn dirty_scratch_changes_nothing() {
    let gpu = crate::device::private_gpu();
    let kernels = small_tiles(&KernelCache::new(&gpu));
    let fft = Fft::new(&kernels, Plan::<C>::forward([67, 3])).unwrap();
    let (nans, signal) = (
        gpu.upload(&[C::new(f32::NAN, f32::NAN); 201]).unwrap(),
        noise::<C>(&mut Rng::with_seed(1), 201),
    );
    let data = gpu.upload(&signal).unwrap();
    gpu.run(|rec| fft.record(rec, &nans, &nans).and_then(|_| fft.record(rec, &data, &data)))
        .unwrap();
    assert_near(
        &gpu.read(&data).unwrap().wait().unwrap(),
        &fourier::forward(&exact(&signal), &[67, 3]),
        1e-6,
        "after NaNs",
    );
}

#[test]
fn what_no_real_signal_has_is_ignored() {
    for len in [6, 7, 74] {
        let mut bins = noise::<C>(&mut Rng::with_seed(1), len / 2 + 1);
        let with_junk = run(&kernels(), Plan::real_inverse([len]), &bins, len);
        [0, len / 2]
            .into_iter()
            .filter(|&bin| bin == 0 || len % 2 == 0)
            .for_each(|bin| bins[bin].im = 0.0);
        assert_eq!(with_junk, run(&kernels(), Plan::real_inverse([len]), &bins, len));
    }
}
