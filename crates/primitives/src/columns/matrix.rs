use crate::{Error, Result};

/// How an input is laid out as the rows of a matrix. A row that a GPU length cuts short is left out.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let sum = ColumnReduce::new(&kernels, Operator::sum())?;
/// let (padded, totals) = (gpu.upload(&[1u32, 2, 99, 3, 4, 99])?, gpu.zeroed(2)?);
/// gpu.run(|rec| sum.record(rec, &padded, Matrix::of_width(2).pitch(3), &totals))?;
/// assert_eq!(gpu.read(&totals)?.wait()?, [4, 6]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Matrix {
    pub(super) width: u32,
    pub(super) pitch: u32,
}

impl Matrix {
    /// Rows of `width` items, with nothing between them.
    pub fn of_width(width: u32) -> Self {
        Self { width, pitch: width }
    }

    /// Each row begins so many items after the one before, as in a copy of a texture. The last needs no padding.
    pub fn pitch(self, pitch: u32) -> Self {
        Self { pitch, ..self }
    }

    /// The rows in so many `items`, if those are whole rows.
    pub(super) fn rows(self, items: usize) -> Result<usize> {
        let (width, pitch) = (self.width as usize, self.pitch as usize);
        Error::check_limit("the pitch of `matrix`", pitch as u64, i32::MAX as u64, "2^31 - 1")?;
        let reason = if width == 0 {
            "its width is 0".to_owned()
        } else if pitch < width {
            format!("its pitch of {pitch} is less than its width of {width}")
        } else if (1..width).contains(&(items % pitch)) {
            format!("{items} items are not whole rows of {width}, {pitch} apart")
        } else {
            return Ok(items.div_ceil(pitch));
        };
        Err(Error::invalid("matrix", reason))
    }
}
