//! What `#[derive(Element)]` and `#[derive(Parameters)]` know of a field.

use bytemuck::Pod;
use half::f16;

use crate::authoring::{ElementType, ScalarType};

/// A type whose twin in WGSL has the same size.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a struct that WGSL sees",
    note = "use a number of 32 or 64 bits, an `f16`, an array of those, or a struct that derives `Element`",
    note = "glam's types need lanework's feature for their version: `glam033` or `glam034`",
    note = "a field whose name begins with `_` is padding, and may have any type"
)]
pub trait Mirrored: Pod {
    /// That of the twin.
    const ALIGN: usize;
    /// Whether 2 to 4 of it are a vector.
    const MAKES_VECTORS: bool = false;
    /// Whether a uniform can have it as it is.
    const SUITS_PARAMETERS: bool = true;

    /// The twin.
    fn twin() -> ElementType;
}

macro_rules! scalars {
    ($($ty:ty: $kind:ident),+) => {$(
        impl Mirrored for $ty {
            const ALIGN: usize = size_of::<Self>();
            const MAKES_VECTORS: bool = Self::ALIGN == 4;

            fn twin() -> ElementType {
                ElementType::of(ScalarType::$kind)
            }
        }
    )+};
}

scalars!(u32: U32, i32: I32, f32: F32, u64: U64, i64: I64, f64: F64, f16: F16);

const fn is_vector<T: Mirrored>(len: usize) -> bool {
    T::MAKES_VECTORS && len >= 2 && len <= 4
}

impl<T: Mirrored, const N: usize> Mirrored for [T; N] {
    const ALIGN: usize = {
        assert!(N > 0, "an array in WGSL has at least one element");
        assert!(
            size_of::<T>().is_multiple_of(T::ALIGN),
            "WGSL pads each 3-vector in an array to 16 bytes; use 4-vectors"
        );
        if is_vector::<T>(N) { 4 * N.next_power_of_two() } else { T::ALIGN }
    };
    const SUITS_PARAMETERS: bool = is_vector::<T>(N) || (T::SUITS_PARAMETERS && T::ALIGN == 16);

    fn twin() -> ElementType {
        match T::twin() {
            each if is_vector::<T>(N) => {
                ElementType::number(each.scalar().expect("it is a number"), N as u32)
            }
            each => each.mirrored_array(N as u32, false),
        }
    }
}
