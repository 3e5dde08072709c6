use std::fmt;

use bytemuck::{Pod, Zeroable};

use super::{Element, Kind, Scalar, WgslType};
use crate::authoring::ElementType;

/// An element and where it was: the result of argmin and argmax.
///
/// In WGSL it is a struct of `value: T` and `index: u32`.
///
/// ```
/// # use lanework_kernel::*;
/// let greatest = Indexed::new(2.5f32, 7);
/// assert_eq!((greatest.value(), greatest.index()), (2.5, Some(7)));
/// ```
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Indexed<T>
where
    T: Scalar,
{
    value: T::Word,
    index: T::Word,
}

/// The index that the operator's identity has.
const NO_INDEX: u32 = u32::MAX;

impl<T: Scalar> Indexed<T> {
    /// `value` at `index`, as the initial value of a scan.
    pub fn new(value: T, index: u32) -> Self {
        let mut indexed = Self::zeroed();
        let (value_bytes, index_bytes) =
            bytemuck::bytes_of_mut(&mut indexed).split_at_mut(size_of::<T::Word>());
        let bytes = bytemuck::bytes_of(&value);
        // WGSL reads a narrow integer as all of its word.
        if T::KIND.is_signed() && !T::KIND.is_float() && bytes[bytes.len() - 1] >= 0x80 {
            value_bytes.fill(0xff);
        }
        value_bytes[..bytes.len()].copy_from_slice(bytes);
        index_bytes[..4].copy_from_slice(&index.to_ne_bytes());
        indexed
    }

    /// The element. Where there was none, the identity of min or max.
    pub fn value(&self) -> T {
        bytemuck::pod_read_unaligned(&bytemuck::bytes_of(self)[..size_of::<T>()])
    }

    /// Its index in the input, or `None` if there was no element.
    pub fn index(&self) -> Option<u32> {
        let index =
            bytemuck::pod_read_unaligned(&bytemuck::bytes_of(self)[size_of::<T::Word>()..][..4]);
        (index != NO_INDEX).then_some(index)
    }
}

impl<T: Scalar> Element for Indexed<T> {
    fn wgsl_type() -> WgslType {
        WgslType(Kind::BuiltIn(ElementType::indexed(T::KIND)))
    }
}

impl<T: Scalar + PartialEq> PartialEq for Indexed<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.value(), self.index()) == (other.value(), other.index())
    }
}

impl<T: Scalar + Eq> Eq for Indexed<T> {}

impl<T: Scalar + fmt::Debug> fmt::Debug for Indexed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Indexed")
            .field("value", &self.value())
            .field("index", &self.index())
            .finish()
    }
}
