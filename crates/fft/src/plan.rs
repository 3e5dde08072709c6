use std::marker::PhantomData;

use lanework_fft_recipes::{Direction, Fused, Problem};

use crate::authoring::element_type;
use crate::{Complex, Element, Error, Fragment, Result, Scalar};

/// The most points in a transform. Indices into what stands for it must fit a `u32`.
const MOST_POINTS: u64 = 1 << 29;

/// What a transform computes in: `f32`, or `f64` on a device with `SHADER_F64`.
///
/// ```
/// # use lanework_fft::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// fn rows_of<F: Real>(kernels: &KernelCache, len: usize) -> Result<Fft<Complex<F>>> {
///     Fft::new(kernels, Plan::forward([len]))
/// }
/// rows_of::<f32>(&kernels, 4)?;
/// # Ok::<(), Error>(())
/// ```
pub trait Real: Scalar + sealed::Sealed {}

impl Real for f32 {}
impl Real for f64 {}

mod sealed {
    pub trait Sealed {}

    impl Sealed for f32 {}
    impl Sealed for f64 {}
}

/// What an [`Fft`](crate::Fft) does: from a buffer of `In` to one of `Out`.
///
/// A transform has one to three `sides`, slowest first, as numpy has them: an image is `[height, width]`. Forward, bin k is
/// the sum of x\[n\] e^(-2πi n k / N). Nothing is divided by N unless you [ask](Self::normalised).
///
/// ```
/// # use lanework_fft::*;
/// # let gpu = Gpu::new_blocking()?;
/// // The power in each bin of overlapping frames of 16-bit audio, behind a Hann window.
/// let plan = Plan::<f32, _>::real_forward([1024])
///     .hop(256)
///     .load::<i16>("f32(item) * (0.5 - 0.5 * cos(radians(360.0) * f32(index) / 1024.0))")
///     .store::<f32>("dot(value, value)");
/// let spectrogram = Fft::new(&KernelCache::new(&gpu), plan)?;
/// let (samples, power) = (gpu.upload(&[1; 2048])?, gpu.zeroed(5 * 513)?);
/// gpu.run(|rec| spectrogram.record(rec, &samples, &power))?;
/// assert_eq!(gpu.read(&power)?.wait()?[513].sqrt().round(), 512.0);
/// # Ok::<(), Error>(())
/// ```
///
/// Your WGSL is an expression, or declarations among which is the function that each method names. In it:
///
/// | Name | Is |
/// |---|---|
/// | `index` | The point's place in its transform, counted row by row, with any padding |
/// | `batch` | Which transform of the call it is in |
/// | `Real`, `Complex` | `f32` or `f64`, and a `vec2` of that |
/// | `complex_mul(a, b)`, `conjugate(a)` | What they say |
///
/// All the pieces are one module, which may declare `struct Params` and buffers in `@group(1)`; see
/// [`Signals`](crate::Signals). They may run more than once for a point, so they must have no side effects.
#[derive(Clone, Debug)]
#[must_use]
pub struct Plan<In, Out = In> {
    /// An error waits here until it is built.
    pub(crate) problem: Result<Problem>,
    dimensions: usize,
    types: PhantomData<fn(In) -> Out>,
}

impl<F: Real> Plan<Complex<F>> {
    /// From complex numbers to their spectrum.
    pub fn forward(sides: impl AsRef<[usize]>) -> Self {
        Self::new::<F>(sides.as_ref(), Direction::Forward, false)
    }

    /// From a spectrum to complex numbers.
    pub fn inverse(sides: impl AsRef<[usize]>) -> Self {
        Self::new::<F>(sides.as_ref(), Direction::Inverse, false)
    }

    /// Forward, through `fn filtered(value: Complex, index: u32, batch: u32) -> Complex`, and back: a circular convolution. The
    /// two transforms share a pass, so a short one with no prime over 31 is a single dispatch.
    pub fn filter(sides: impl AsRef<[usize]>, filtered: impl Into<Fragment>) -> Self {
        Self::new::<F>(sides.as_ref(), Direction::Filter(filtered.into()), false)
    }
}

impl<F: Real> Plan<F, Complex<F>> {
    /// From reals to the half of their spectrum that says it all: a last side of N has N / 2 + 1 bins.
    pub fn real_forward(sides: impl AsRef<[usize]>) -> Self {
        Self::new::<F>(sides.as_ref(), Direction::Forward, true)
    }
}

impl<F: Real> Plan<Complex<F>, F> {
    /// From such a half to reals, whose `sides` these are. What no real signal's spectrum could have is ignored, as in numpy.
    pub fn real_inverse(sides: impl AsRef<[usize]>) -> Self {
        Self::new::<F>(sides.as_ref(), Direction::Inverse, true)
    }
}

impl<F: Real> Plan<F> {
    /// A [`filter`](Self::filter) of reals. It sees the bins that [`real_forward`](Self::real_forward) gives.
    pub fn real_filter(sides: impl AsRef<[usize]>, filtered: impl Into<Fragment>) -> Self {
        Self::new::<F>(sides.as_ref(), Direction::Filter(filtered.into()), true)
    }
}

impl<In, Out> Plan<In, Out> {
    fn new<F: Real>(sides: &[usize], direction: Direction, is_real: bool) -> Self {
        let problem = three_sides("sides", sides)
            .map(|sides| Problem::new(sides, direction, is_real, F::KIND));
        Self { problem, dimensions: sides.len(), types: PhantomData }
    }

    fn changed<NewIn, NewOut>(
        self,
        change: impl FnOnce(&mut Problem) -> Result<()>,
    ) -> Plan<NewIn, NewOut> {
        let problem = self.problem.and_then(|mut problem| change(&mut problem).map(|()| problem));
        Plan { problem, dimensions: self.dimensions, types: PhantomData }
    }

    /// Divides each result by the number of points, as numpy's inverse does.
    pub fn normalised(self) -> Self {
        let points = self.problem.as_ref().map_or(1, |problem| problem.sides.iter().product());
        self.scaled(1.0 / f64::from(points))
    }

    /// Multiplies each result by `factor`, before any [`store`](Self::store).
    pub fn scaled(self, factor: f64) -> Self {
        self.changed(|problem| {
            problem.scale *= factor;
            let is_finite = if problem.precision.size() == 4 {
                (problem.scale as f32).is_finite()
            } else {
                problem.scale.is_finite()
            };
            is_finite.then_some(()).ok_or_else(|| {
                Error::invalid("factor", format!("{factor:e} does not give a finite scale"))
            })
        })
    }

    /// Reads items of another type, through `fn load(item: T, index: u32, batch: u32)`, which gives a `Real` or a `Complex`. To
    /// read your own buffers or textures in any way, take [`Index`](crate::Index) and pass `gpu.indices(n)`.
    pub fn load<T: Element>(self, load: impl Into<Fragment>) -> Plan<T, Out> {
        self.changed(|problem| {
            problem.load = fused::<T>("load", load.into(), true)?;
            Ok(())
        })
    }

    /// Writes results of another type, through `fn store(value, index: u32, batch: u32) -> T`, which takes a `Real` or a `Complex`.
    pub fn store<T: Element>(self, store: impl Into<Fragment>) -> Plan<In, T> {
        self.changed(|problem| {
            problem.store = fused::<T>("store", store.into(), false)?;
            Ok(())
        })
    }

    /// Starts each transform's input so many `items` after the last one's, so that frames overlap or skip. Items after the last
    /// whole frame are not read.
    pub fn hop(self, items: usize) -> Self {
        self.changed(|problem| {
            problem.hop = Some(three_sides("hop", &[items])?[2]);
            Ok(())
        })
    }

    /// The input has only these `sides`, and the rest of each transform's is zeros.
    pub fn padded_from(self, sides: impl AsRef<[usize]>) -> Self {
        let dimensions = self.dimensions;
        self.changed(|problem| {
            problem.padded_from =
                Some(corner("padded_from", sides.as_ref(), &problem.ends()[0][3 - dimensions..])?);
            Ok(())
        })
    }

    /// The output has only these `sides`, and the rest of each transform's is not written.
    pub fn cropped_to(self, sides: impl AsRef<[usize]>) -> Self {
        let dimensions = self.dimensions;
        self.changed(|problem| {
            problem.cropped_to =
                Some(corner("cropped_to", sides.as_ref(), &problem.ends()[1][3 - dimensions..])?);
            Ok(())
        })
    }
}

fn three_sides(name: &str, sides: &[usize]) -> Result<[u32; 3]> {
    if !(1..=3).contains(&sides.len()) || sides.contains(&0) {
        return Err(Error::invalid(
            name,
            format!("{sides:?} is not one to three numbers from 1 up"),
        ));
    }
    let points = sides.iter().fold(1u64, |points, &side| points.saturating_mul(side as u64));
    Error::check_limit(
        format_args!("the size of `{name}`"),
        points,
        MOST_POINTS,
        "2^29 points a transform",
    )?;
    Ok(std::array::from_fn(|at| (at + sides.len()).checked_sub(3).map_or(1, |at| sides[at] as u32)))
}

fn corner(name: &str, sides: &[usize], whole: &[u32]) -> Result<[u32; 3]> {
    if sides.len() != whole.len()
        || sides.iter().zip(whole).any(|(&side, &whole)| side > whole as usize)
    {
        return Err(Error::invalid(name, format!("{sides:?} does not lie within {whole:?}")));
    }
    three_sides(name, sides)
}

fn fused<T: Element>(name: &str, source: Fragment, takes_indices: bool) -> Result<Fused> {
    let ty = element_type::<T>()?;
    let is_index = std::any::TypeId::of::<T>() == std::any::TypeId::of::<crate::Index>();
    if !(ty.is_stored() || (takes_indices && is_index)) {
        return Err(Error::invalid(
            name,
            "its type is in no one buffer; bind what it is in, and load by `Index`",
        ));
    }
    Ok(Some((ty, source)))
}
