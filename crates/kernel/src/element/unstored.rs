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
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let heights = gpu.upload_texture(wgpu::TextureFormat::R32Float, [2, 1], &[1.5f32, 4.0])?;
/// let highest = Reduce::new(&kernels, Map::<Texel<f32>, f32>::wgsl("item.r").then(Operator::max()))?;
/// let (view, found) = (heights.create_view(&Default::default()), gpu.zeroed(1)?);
/// gpu.run(|rec| highest.record(rec, Input::texels(&gpu, &view, [2, 1])?, &found))?;
/// assert_eq!(gpu.read(&found)?.one().wait()?, 4.0);
/// # Ok::<(), Error>(())
/// ```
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
