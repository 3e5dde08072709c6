//! Softmax against the CPU's: on both paths, for both elements, in chunks and with a GPU length.

use fastrand::Rng;
use lanework_kernel::{CodePath, Error, Gpu, KernelCache, f16, wgpu};
use softmax::{BadRows, Logit, Softmax, exact};

/// The last row and a half are past the GPU length, and must be left as zeros.
fn check<T: Logit + Into<f64>>(kernels: &KernelCache, narrow: fn(f32) -> T, tolerance: f64) {
    let (gpu, softmax, rng) =
        (kernels.gpu(), Softmax::<T>::new(kernels).unwrap(), &mut Rng::with_seed(1));
    for (rows, width) in [(300, 1), (70, 2), (9, 31), (5, 128), (12, 333)] {
        let logits: Vec<_> = (0..rows * width).map(|_| narrow(200.0 + 6.0 * rng.f32())).collect();
        let (input, output) = (gpu.upload(&logits).unwrap(), gpu.zeroed(logits.len()).unwrap());
        let count = gpu.upload(&[(rows - 2) * width + width / 2]).unwrap();
        gpu.run(|rec| softmax.record(rec, input.counted(&count)?, width, &output)).unwrap();

        let mut expected = exact(&logits.into_iter().map(Into::into).collect::<Vec<_>>(), width);
        expected[((rows - 2) * width) as usize..].fill(0.0);
        for (found, exact) in gpu.read(&output).unwrap().wait().unwrap().into_iter().zip(expected) {
            let found: f64 = found.into();
            assert!((found - exact).abs() <= tolerance * (exact + 1e-4), "{found} is not {exact}");
        }
    }
}

#[test]
fn rows_match_the_cpu_on_each_path() {
    let own = KernelCache::new(&Gpu::new_blocking().unwrap());
    for kernels in [own.with_code_path(CodePath::Portable).unwrap(), own] {
        check(&kernels, |logit| logit, 1e-5);
        match kernels.gpu().features().contains(wgpu::Features::SHADER_F16) {
            true => check(&kernels, f16::from_f32, 2e-3),
            false => {
                assert!(matches!(Softmax::<f16>::new(&kernels), Err(Error::Unsupported { .. })))
            }
        }
    }
}

#[test]
fn an_input_larger_than_a_binding_goes_in_whole_rows() {
    let limits = wgpu::Limits { max_storage_buffer_binding_size: 4096, ..Default::default() };
    let gpu = Gpu::builder().limits(limits).open_blocking().unwrap();
    let kernels = KernelCache::new(&gpu);
    check(&kernels, |logit| logit, 1e-5);

    let softmax = Softmax::<f32>::new(&kernels).unwrap();
    let [input, output] = [(); 2].map(|()| gpu.zeroed(4000).unwrap());
    let refusal = |width| gpu.run(|rec| softmax.record(rec, &input, width, &output)).unwrap_err();
    assert!(matches!(refusal(2000).downcast_ref(), Some(BadRows::TooWide { width: 2000, .. })));
    assert_eq!(refusal(7).downcast_ref(), Some(&BadRows::Ragged { len: 4000, width: 7 }));
}
