use bytemuck::Pod;
use half::f16;

use super::{Element, Kind, WgslType};
use crate::authoring::{ElementType, ScalarType};

/// A scalar, or a vector of 2 to 4 32-bit scalars: what the built-in arithmetic operators take.
///
/// ```
/// # use lanework_kernel::*;
/// fn bounds<T: Number>() -> [Operator<T>; 2] {
///     [Operator::min(), Operator::max()]
/// }
/// let (of_integers, of_points) = (bounds::<i64>(), bounds::<[f32; 3]>());
/// ```
pub trait Number: Element + sealed::Sealed {}

/// A [`Number`] made of integers: what the bitwise operators take.
///
/// ```
/// # use lanework_kernel::*;
/// fn parity<T: Integer>() -> Operator<T> {
///     Operator::xor()
/// }
/// let of_bytes = parity::<u8>();
/// ```
pub trait Integer: Number {}

/// A [`Number`] that is not a vector: what argmin and argmax take.
///
/// ```
/// # use lanework_kernel::*;
/// fn winner<T: Scalar>() -> Operator<T, Indexed<T>> {
///     Operator::argmax()
/// }
/// let of_floats = winner::<f32>();
/// ```
pub trait Scalar: Number {
    /// Which it is.
    const KIND: ScalarType;
    /// The unsigned integer that the scalar is padded to in an `Indexed`.
    #[doc(hidden)]
    type Word: Pod;
}

pub(super) mod sealed {
    pub trait Sealed {}
}

macro_rules! number {
    ($($ty:ty: $kind:ident x $components:literal),+) => {$(
        impl Element for $ty {
            fn wgsl_type() -> WgslType {
                WgslType(Kind::BuiltIn(ElementType::number(ScalarType::$kind, $components)))
            }
        }
        impl sealed::Sealed for $ty {}
        impl Number for $ty {}
    )+};
}

macro_rules! scalar {
    ($($ty:ty: $kind:ident in $word:ty),+) => {$(
        number!($ty: $kind x 1);
        impl Scalar for $ty {
            const KIND: ScalarType = ScalarType::$kind;
            type Word = $word;
        }
    )+};
}

scalar!(u32: U32 in u32, i32: I32 in u32, f32: F32 in u32, f16: F16 in u32);
scalar!(u64: U64 in u64, i64: I64 in u64, f64: F64 in u64);
scalar!(u8: U8 in u32, i8: I8 in u32, u16: U16 in u32, i16: I16 in u32);
number!([u32; 2]: U32 x 2, [i32; 2]: I32 x 2, [f32; 2]: F32 x 2);
number!([u32; 3]: U32 x 3, [i32; 3]: I32 x 3, [f32; 3]: F32 x 3);
number!([u32; 4]: U32 x 4, [i32; 4]: I32 x 4, [f32; 4]: F32 x 4);

impl Integer for u8 {}
impl Integer for i8 {}
impl Integer for u16 {}
impl Integer for i16 {}
impl Integer for u32 {}
impl Integer for i32 {}
impl Integer for u64 {}
impl Integer for i64 {}
impl Integer for [u32; 2] {}
impl Integer for [i32; 2] {}
impl Integer for [u32; 3] {}
impl Integer for [i32; 3] {}
impl Integer for [u32; 4] {}
impl Integer for [i32; 4] {}
