use bytemuck::{Pod, Zeroable};

use super::{Element, Kind, WgslType};
use crate::authoring::ElementType;

/// How many numbers there were, with their mean and their spread: the result of
/// [`Operator::moments`](crate::Operator::moments).
///
/// In WGSL it is a struct of `count: u32` and the floats `origin`, `offset` and `squares`. The mean is `origin + offset`,
/// and the variance `squares / f32(count)`.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let summarise = Reduce::new(&kernels, Operator::moments())?;
/// let (values, found) = (gpu.upload(&[1.0, 3.0])?, gpu.zeroed(1)?);
/// gpu.run(|rec| summarise.record(rec, &values, &found))?;
/// let found = gpu.read(&found)?.one().wait()?;
/// assert_eq!((found.count(), found.mean(), found.variance()), (2, 2.0, 1.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Moments {
    count: u32,
    origin: f32,
    offset: f32,
    squares: f32,
}

impl Moments {
    /// How many there were.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Their mean, or NaN if there were none.
    pub fn mean(&self) -> f64 {
        if self.count == 0 { f64::NAN } else { f64::from(self.origin) + f64::from(self.offset) }
    }

    /// The mean of their squared distances from the mean, or NaN if there were none.
    pub fn variance(&self) -> f64 {
        f64::from(self.squares) / f64::from(self.count)
    }

    /// The same over one less than their count, or NaN if there were under two.
    pub fn sample_variance(&self) -> f64 {
        f64::from(self.squares) / f64::from(self.count.saturating_sub(1))
    }
}

impl Element for Moments {
    fn wgsl_type() -> WgslType {
        WgslType(Kind::BuiltIn(ElementType::moments()))
    }
}
