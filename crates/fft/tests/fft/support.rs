//! Rigs to run on, signals of either precision, and buffers between guards.

use std::fmt::Debug;
use std::sync::OnceLock;

use bytemuck::Pod;
use fastrand::Rng;
use lanework_fft::authoring::{DeviceClass, Knob, Tuning};
use lanework_fft::num_complex::Complex64;
use lanework_fft::*;
use lanework_fft_recipes::knobs;
pub use lanework_testkit::fourier;

pub use crate::device::gpu;

/// What users get.
pub fn kernels() -> KernelCache {
    static SHARED: OnceLock<KernelCache> = OnceLock::new();
    SHARED.get_or_init(|| KernelCache::new(gpu())).clone()
}

pub fn retuned(kernels: &KernelCache, change: impl FnOnce(&mut Tuning)) -> KernelCache {
    let mut tuning = kernels.tuning().clone();
    change(&mut tuning);
    kernels.with_tuning(tuning).unwrap()
}

pub fn with_knobs(kernels: &KernelCache, values: &[(Knob, u32)]) -> KernelCache {
    retuned(kernels, |tuning| values.iter().for_each(|(knob, value)| _ = tuning.set(knob, *value)))
}

/// With tiles so small that a few hundred points take several passes.
pub fn small_tiles(kernels: &KernelCache) -> KernelCache {
    let tiles = [knobs::ROW_TILE, knobs::COLUMN_TILE, knobs::LARGEST_TILE].map(|knob| (knob, 64));
    with_knobs(
        kernels,
        &[&tiles[..], &[(knobs::RADIX, 4), (knobs::HELD, 4), (knobs::PRIME, 5)]].concat(),
    )
}

/// With the tiles and the butterflies of another class of device, on the portable path.
pub fn tuned_as(class: DeviceClass) -> KernelCache {
    retuned(&kernels().with_code_path(CodePath::Portable).unwrap(), |tuning| tuning.class = class)
}

/// A number in a signal or a spectrum.
pub trait Point: Pod + Debug {
    fn of(exact: Complex64) -> Self;
    fn exact(self) -> Complex64;
}

macro_rules! points {
    ($($real:ty),+) => {$(
        impl Point for $real {
            fn of(exact: Complex64) -> Self {
                exact.re as _
            }

            fn exact(self) -> Complex64 {
                f64::from(self).into()
            }
        }

        impl Point for Complex<$real> {
            fn of(exact: Complex64) -> Self {
                Self::new(exact.re as _, exact.im as _)
            }

            fn exact(self) -> Complex64 {
                Complex::new(self.re.into(), self.im.into())
            }
        }
    )+};
}

points!(f32, f64);

pub fn noise<T: Point>(rng: &mut Rng, len: usize) -> Vec<T> {
    (0..len).map(|_| T::of(Complex::new(rng.f64() - 0.5, rng.f64() - 0.5))).collect()
}

pub fn exact<T: Point>(points: &[T]) -> Vec<Complex64> {
    points.iter().map(|point| point.exact()).collect()
}

#[track_caller]
pub fn assert_near<T: Point>(found: &[T], expected: &[Complex64], bound: f64, context: impl Debug) {
    let error = fourier::relative_error(&exact(found), expected);
    assert!(error <= bound, "an error of {error:.2e}, over {bound:e}, in {context:?}");
}

/// A slice a few elements into a buffer of junk.
pub struct Placed<T> {
    buffer: Buffer<T>,
    before: Vec<T>,
    start: usize,
}

impl<T: Pod> Placed<T> {
    pub fn new(gpu: &Gpu, rng: &mut Rng, items: &[T]) -> Self {
        // A transform as large as a binding must start on one.
        let start =
            if size_of_val(items) as u64 + 8192 > gpu.limits().max_storage_buffer_binding_size {
                0
            } else {
                rng.usize(..40)
            };
        let mut before = vec![T::zeroed(); start + items.len() + 4];
        bytemuck::cast_slice_mut::<T, u8>(&mut before).fill(0xff);
        before[start..][..items.len()].copy_from_slice(items);
        Self { buffer: gpu.upload(&before).unwrap(), before, start }
    }

    pub fn junk(gpu: &Gpu, rng: &mut Rng, len: usize) -> Self {
        let mut junk = T::zeroed();
        bytemuck::bytes_of_mut(&mut junk).fill(0xff);
        Self::new(gpu, rng, &vec![junk; len])
    }

    pub fn slice(&self) -> Slice<'_, T> {
        self.buffer.slice(self.start..self.before.len() - 4).unwrap()
    }

    /// Its first `len` elements, once it is asserted that no other byte of the buffer has changed.
    #[track_caller]
    pub fn written(&self, gpu: &Gpu, len: usize) -> Vec<T> {
        let mut all = gpu.read(&self.buffer).unwrap().wait().unwrap();
        let own = self.start..self.start + len;
        let found = all.splice(own.clone(), self.before[own].iter().copied()).collect();
        assert!(
            bytemuck::cast_slice::<T, u8>(&all) == bytemuck::cast_slice::<T, u8>(&self.before),
            "it wrote elsewhere"
        );
        found
    }
}

/// The `len` results of `plan` on `items`, which it must leave as they were.
#[track_caller]
pub fn run<In: Pod, Out: Pod>(
    kernels: &KernelCache,
    plan: Plan<In, Out>,
    items: &[In],
    len: usize,
) -> Vec<Out> {
    let (gpu, rng) = (kernels.gpu(), &mut Rng::with_seed(len as u64));
    let (fft, input, output) = (
        Fft::new(kernels, plan).unwrap(),
        Placed::new(gpu, rng, items),
        Placed::junk(gpu, rng, len),
    );
    assert_eq!(
        gpu.run(|rec| fft.record(rec, input.slice(), output.slice())).unwrap().capacity(),
        len
    );
    input.written(gpu, 0);
    output.written(gpu, len)
}
