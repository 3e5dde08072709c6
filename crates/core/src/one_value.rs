use std::pin::Pin;
use std::task::{Context, Poll};

use bytemuck::Pod;

use crate::{Error, Readback, Result};

/// A [`Readback`] of one element, from [`Readback::one`]. Any other number of them is an [`Error::Length`].
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// let total = gpu.upload(&[42u32])?;
/// assert_eq!(gpu.read(&total)?.one().wait()?, 42);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
#[must_use = "the value is dropped unless it is awaited, waited for or taken"]
pub struct OneValue<T>(Readback<T>);

impl<T: Pod> Readback<T> {
    /// For a read of one element, such as a total or a count: gives that, and not a `Vec`.
    pub fn one(self) -> OneValue<T> {
        OneValue(self)
    }
}

impl<T: Pod> OneValue<T> {
    /// As [`Readback::wait`].
    ///
    /// # Errors
    ///
    /// As that has, and [`Error::Length`] unless there is just one element.
    pub fn wait(self) -> Result<T> {
        self.0.wait().and_then(only)
    }

    /// As [`Readback::try_take`].
    ///
    /// # Errors
    ///
    /// As that has, and [`Error::Length`] unless there is just one element.
    pub fn try_take(&mut self) -> Result<Option<T>> {
        self.0.try_take()?.map(only).transpose()
    }
}

impl<T: Pod> Future for OneValue<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.0).poll(context).map(|read| read.and_then(only))
    }
}

fn only<T: Pod>(data: Vec<T>) -> Result<T> {
    match data[..] {
        [value] => Ok(value),
        _ => Err(Error::Length { argument: "input".into(), len: data.len(), needed: 1 }),
    }
}
