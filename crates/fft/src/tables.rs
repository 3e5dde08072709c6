//! Complex numbers on the GPU, in a transform's own precision.

use lanework_fft_recipes::Root;
use lanework_fft_recipes::chirp::Chirp;

use crate::authoring::{ScalarType, UntypedSlice};
use crate::{Buffer, Complex, Fft, Gpu, KernelCache, Lease, Plan, Real, Recorder, Result};

#[derive(Clone, Debug)]
pub(crate) enum Table {
    Single(Buffer<Complex<f32>>),
    Double(Buffer<Complex<f64>>),
}

impl Table {
    pub fn new(
        gpu: &Gpu,
        precision: ScalarType,
        roots: impl Iterator<Item = Root>,
    ) -> Result<Self> {
        Ok(match precision {
            ScalarType::F64 => {
                Self::Double(gpu.upload(&Vec::from_iter(roots.map(|[re, im]| Complex { re, im })))?)
            }
            _ => Self::Single(gpu.upload(&Vec::from_iter(
                roots.map(|[re, im]| Complex::new(re as f32, im as f32)),
            ))?),
        })
    }

    fn transformed(&self, kernels: &KernelCache) -> Result<Self> {
        match self {
            Self::Single(own) => spectrum_of(kernels, own).map(Self::Single),
            Self::Double(own) => spectrum_of(kernels, own).map(Self::Double),
        }
    }

    pub fn untyped(&self) -> UntypedSlice<'_> {
        match self {
            Self::Single(own) => own.as_slice().untyped(),
            Self::Double(own) => own.as_slice().untyped(),
        }
    }
}

/// Submits a transform. In place it could take a second kernel, which nothing else would use.
fn spectrum_of<F: Real>(
    kernels: &KernelCache,
    points: &Buffer<Complex<F>>,
) -> Result<Buffer<Complex<F>>> {
    let (fft, spectrum) =
        (Fft::new(kernels, Plan::forward([points.len()]))?, kernels.gpu().zeroed(points.len())?);
    kernels.gpu().run(|rec| fft.record(rec, points, &spectrum).map(drop))?;
    Ok(spectrum)
}

/// What links/chirp.wgsl binds.
#[derive(Clone, Debug)]
pub(crate) struct ChirpTables {
    pub of: Chirp,
    pub points: Table,
    /// That of the whole convolution, or those of its even and its odd half.
    pub spectra: Vec<Table>,
}

impl ChirpTables {
    pub fn new(kernels: &KernelCache, precision: ScalarType, of: Chirp) -> Result<Self> {
        let (gpu, points) = (kernels.gpu(), Vec::from_iter(of.points()));
        let spectrum = |half: u8| {
            Table::new(gpu, precision, of.kernel(&points, half == 1))?.transformed(kernels)
        };
        let spectra = (0..=of.is_halved.into()).map(spectrum).collect::<Result<_>>()?;
        Ok(Self { of, points: Table::new(gpu, precision, points.iter().copied())?, spectra })
    }
}

/// Scratch between two passes.
pub(crate) enum Scratch {
    Single(Lease<Complex<f32>>),
    Double(Lease<Complex<f64>>),
}

impl Scratch {
    pub fn new(rec: &Recorder<'_>, precision: ScalarType, points: usize) -> Result<Self> {
        if precision == ScalarType::F64 {
            rec.scratch(points).map(Self::Double)
        } else {
            rec.scratch(points).map(Self::Single)
        }
    }

    pub fn untyped(&self) -> UntypedSlice<'_> {
        match self {
            Self::Single(own) => own.as_slice().untyped(),
            Self::Double(own) => own.as_slice().untyped(),
        }
    }
}
