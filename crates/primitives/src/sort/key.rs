use bytemuck::Pod;
use lanework_recipes::sort::KeyType;

use crate::{Scalar, f16};

/// A [`RadixKey`] that is a [`Scalar`] too, so that a [`Map`](crate::Map) can make it.
///
/// ```
/// # use lanework_primitives::*;
/// fn least_first<T: Element, K: SortKey>(key: &str) -> By<T> {
///     By::map(Map::<T, K>::wgsl(key))
/// }
/// let by_length = least_first::<[f32; 3], f32>("length(item)");
/// ```
pub trait SortKey: Scalar {}

impl SortKey for u8 {}
impl SortKey for i8 {}
impl SortKey for u16 {}
impl SortKey for i16 {}
impl SortKey for u32 {}
impl SortKey for i32 {}
impl SortKey for f32 {}
impl SortKey for u64 {}
impl SortKey for i64 {}
impl SortKey for f64 {}
impl SortKey for f16 {}

/// What is sorted and selected by its bits: integers of 8 to 64 bits, and floats of 16 to 64. None needs a
/// feature of the device. Floats follow [`f32::total_cmp`], unless a call asks for NaN last.
///
/// For a key type of your own, see [`SortBy`](crate::SortBy).
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// fn sort_in_place<K: RadixKey>(kernels: &KernelCache, keys: &Buffer<K>) -> Result<()> {
///     let sort = Sort::new(kernels)?;
///     kernels.gpu().run(|rec| sort.record(rec, keys, keys, SortOptions::ascending()).map(drop))
/// }
/// let keys = gpu.upload(&[4i16, -2])?;
/// sort_in_place(&kernels, &keys)?;
/// assert_eq!(gpu.read(&keys)?.wait()?, [-2, 4]);
/// # Ok::<(), Error>(())
/// ```
pub trait RadixKey: Pod + sealed::Sealed {}

impl<K: SortKey> RadixKey for K {}

pub(crate) mod sealed {
    pub trait Sealed {
        fn key_type() -> super::KeyType;
    }
}

impl<K: SortKey> sealed::Sealed for K {
    fn key_type() -> KeyType {
        KeyType::of(K::KIND)
    }
}
