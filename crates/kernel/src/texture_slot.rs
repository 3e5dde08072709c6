//! Fitting a view to a WGSL texture variable.

use crate::wgpu::naga::{ImageClass, ScalarKind, StorageAccess, StorageFormat};
use crate::wgpu::{self, TextureSampleType};
use crate::{Result, binding_error};

pub(crate) struct TextureSlot {
    pub class: ImageClass,
    /// Whether it is used with a sampler.
    pub is_sampled: bool,
}

impl TextureSlot {
    pub fn is_written(&self) -> bool {
        matches!(self.class, ImageClass::Storage { access, .. } if access.contains(StorageAccess::STORE))
    }

    pub fn samples_integers(&self) -> bool {
        self.is_sampled
            && matches!(self.class, ImageClass::Sampled { kind, .. } if kind != ScalarKind::Float)
    }

    /// Whether `view` is sampled as floats that the device may be unable to filter.
    pub fn is_unfilterable(&self, view: &wgpu::TextureView, features: wgpu::Features) -> bool {
        let sample_type = view.texture().format().sample_type(None, Some(features));
        self.is_sampled
            && matches!(self.class, ImageClass::Sampled { kind: ScalarKind::Float, .. })
            && sample_type != Some(TextureSampleType::Float { filterable: true })
    }

    /// Checks what a view shows of itself, which is its texture. wgpu checks the rest.
    pub fn check(&self, name: &str, view: &wgpu::TextureView) -> Result<()> {
        let (usage, format) = (view.texture().usage(), view.texture().format());
        let (needed, suits) = match self.class {
            ImageClass::Storage { format: wanted, .. } => (
                wgpu::TextureUsages::STORAGE_BINDING,
                texture_format(wanted) == format.remove_srgb_suffix(),
            ),
            ImageClass::Sampled { kind, .. } => (
                wgpu::TextureUsages::TEXTURE_BINDING,
                match format.sample_type(None, None) {
                    Some(TextureSampleType::Uint) => kind == ScalarKind::Uint,
                    Some(TextureSampleType::Sint) => kind == ScalarKind::Sint,
                    Some(_) => kind == ScalarKind::Float,
                    None => true,
                },
            ),
            _ => (wgpu::TextureUsages::TEXTURE_BINDING, true),
        };
        if !usage.contains(needed) {
            return Err(binding_error(name, format!("it needs a texture created with {needed:?}")));
        }
        if !suits {
            return Err(binding_error(
                name,
                format!("a {format:?} texture does not suit its WGSL type"),
            ));
        }
        Ok(())
    }
}

/// Whether two views are sure to share texels. Views of different levels or layers do not.
pub(crate) fn views_overlap(a: &wgpu::TextureView, b: &wgpu::TextureView) -> bool {
    let texture = a.texture();
    let is_one_image = texture.mip_level_count() == 1
        && (texture.depth_or_array_layers() == 1
            || texture.dimension() == wgpu::TextureDimension::D3);
    a == b || (texture == b.texture() && is_one_image)
}

pub(crate) fn texture_format(format: StorageFormat) -> wgpu::TextureFormat {
    macro_rules! of_the_same_name {
        ($($name:ident)+) => {
            match format { $(StorageFormat::$name => wgpu::TextureFormat::$name),+ }
        };
    }
    of_the_same_name!(
        R8Unorm R8Snorm R8Uint R8Sint Rg8Unorm Rg8Snorm Rg8Uint Rg8Sint
        Rgba8Unorm Rgba8Snorm Rgba8Uint Rgba8Sint Bgra8Unorm Rgb10a2Uint Rgb10a2Unorm Rg11b10Ufloat
        R16Unorm R16Snorm R16Uint R16Sint R16Float Rg16Unorm Rg16Snorm Rg16Uint Rg16Sint Rg16Float
        Rgba16Unorm Rgba16Snorm Rgba16Uint Rgba16Sint Rgba16Float R64Uint
        R32Uint R32Sint R32Float Rg32Uint Rg32Sint Rg32Float Rgba32Uint Rgba32Sint Rgba32Float
    )
}
