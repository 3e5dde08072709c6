use bytemuck::Pod;
use lanework_recipes::sort::KeyType;

use crate::{Scalar, f16};

/// A [`RadixKey`] that is a [`Scalar`] too, so that a [`Map`](crate::Map) can make it.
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
