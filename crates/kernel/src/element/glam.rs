//! glam's vectors as elements and as fields, for each version that has a feature.

use super::mirror::Mirrored;
use super::{Element, Integer, Kind, Number, WgslType};
use crate::authoring::ElementType;

macro_rules! twins {
    ($glam:ident) => {
        twins!($glam: Vec2 [f32; 2], Vec3 [f32; 3], Vec4 [f32; 4], Quat [f32; 4]);
        twins!($glam: UVec2 [u32; 2], UVec3 [u32; 3], UVec4 [u32; 4], IVec2 [i32; 2], IVec3 [i32; 3], IVec4 [i32; 4]);
        twins!(Number for $glam: Vec2, Vec3, Vec4, UVec2, UVec3, UVec4, IVec2, IVec3, IVec4);
        twins!(Integer for $glam: UVec2, UVec3, UVec4, IVec2, IVec3, IVec4);
        twins!(@twin $glam::Mat4, 16, <[f32; 4]>::twin().mirrored_array(4, true));
    };
    ($glam:ident: $($name:ident $array:ty),+) => {
        $(twins!(@twin $glam::$name, <$array>::ALIGN, <$array>::twin());)+
    };
    (Number for $glam:ident: $($name:ident),+) => {
        $(impl super::number::sealed::Sealed for $glam::$name {} impl Number for $glam::$name {})+
    };
    (Integer for $glam:ident: $($name:ident),+) => {
        $(impl Integer for $glam::$name {})+
    };
    (@twin $ty:ty, $align:expr, $twin:expr) => {
        impl Mirrored for $ty {
            const ALIGN: usize = $align;

            fn twin() -> ElementType {
                $twin
            }
        }

        impl Element for $ty {
            fn wgsl_type() -> WgslType {
                WgslType(Kind::BuiltIn(Self::twin()))
            }
        }
    };
}

#[cfg(feature = "glam033")]
twins!(glam033);
#[cfg(feature = "glam034")]
twins!(glam034);
