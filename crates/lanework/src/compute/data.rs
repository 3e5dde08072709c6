use crate::bytemuck::Pod;
use crate::{Buffer, Gpu, Result, Slice};

/// What [`Compute`](crate::Compute) works on. A host slice, array or `Vec` gives `Vec`s, and a [`Buffer`] or a [`Slice`] gives
/// `Buffer`s, which stay on the GPU for the next call.
///
/// ```
/// let gpu = lanework::Compute::new()?;
/// let sorted: lanework::Buffer<i32> = gpu.sort(&gpu.upload(&[3, -1, 2])?)?;
/// assert_eq!(gpu.sum(sorted.slice(1..)?)?, 5);
/// # Ok::<(), lanework::Error>(())
/// ```
pub trait Data<T>: sealed::Data<T> {
    /// What a result of `U`s is.
    type Many<U: Pod>;

    #[doc(hidden)]
    fn many<U: Pod>(gpu: &Gpu, buffer: Buffer<U>) -> Result<Self::Many<U>>;
}

pub(super) mod sealed {
    use crate::{Gpu, Result, Slice};

    pub trait Data<T> {
        /// What `work` makes of it on the GPU.
        fn on_gpu<R>(self, gpu: &Gpu, work: impl FnOnce(Slice<'_, T>) -> Result<R>) -> Result<R>;
    }
}

macro_rules! on_the_host {
    ($([$($generics:tt)*] $data:ty),+) => {$(
        impl<T: Pod, $($generics)*> Data<T> for $data {
            type Many<U: Pod> = Vec<U>;

            fn many<U: Pod>(gpu: &Gpu, buffer: Buffer<U>) -> Result<Vec<U>> {
                gpu.read(&buffer)?.wait()
            }
        }

        impl<T: Pod, $($generics)*> sealed::Data<T> for $data {
            fn on_gpu<R>(self, gpu: &Gpu, work: impl FnOnce(Slice<'_, T>) -> Result<R>) -> Result<R> {
                work(gpu.upload(&self[..])?.as_slice())
            }
        }
    )+};
}

on_the_host!([] &[T], [] &Vec<T>, [const N: usize] &[T; N]);

macro_rules! on_the_gpu {
    ($($data:ty),+) => {$(
        impl<T: Pod> Data<T> for $data {
            type Many<U: Pod> = Buffer<U>;

            fn many<U: Pod>(_: &Gpu, buffer: Buffer<U>) -> Result<Buffer<U>> {
                Ok(buffer)
            }
        }

        impl<T: Pod> sealed::Data<T> for $data {
            fn on_gpu<R>(self, _: &Gpu, work: impl FnOnce(Slice<'_, T>) -> Result<R>) -> Result<R> {
                work(self.into())
            }
        }
    )+};
}

on_the_gpu!(&Buffer<T>, Slice<'_, T>);
