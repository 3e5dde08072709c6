//! The items of inputs that have no buffer.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use lanework_shaders::library::element::ItemSource;

use super::{Element, Kind, WgslType};
use crate::Index;
use crate::authoring::{ElementType, ScalarType};

impl Element for Index {
    fn wgsl_type() -> WgslType {
        WgslType(Kind::BuiltIn(ElementType::of(ScalarType::U32).from_source(ItemSource::Index)))
    }
}

/// An item that is read from a texture whose channels WGSL sees as `f32`, `u32` or `i32`. A map or a predicate gets
/// it as a 4-vector of those, as from `textureLoad`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Texel<Channel = f32>(PhantomData<Channel>);

macro_rules! texel {
    ($($channel:ty: $kind:ident),+) => {$(
        impl Element for Texel<$channel> {
            fn wgsl_type() -> WgslType {
                WgslType(Kind::BuiltIn(ElementType::number(ScalarType::$kind, 4).from_source(ItemSource::Texture)))
            }
        }
    )+};
}

texel!(f32: F32, u32: U32, i32: I32);
