//! Fitting a view to a WGSL texture variable.

use crate::wgpu::naga::{ImageClass, ScalarKind, StorageAccess};
use crate::wgpu::{self, TextureSampleType};
use crate::{Result, binding_error};

pub(crate) struct TextureSlot(pub ImageClass);

impl TextureSlot {
    pub fn is_written(&self) -> bool {
        matches!(self.0, ImageClass::Storage { access, .. } if access.contains(StorageAccess::STORE))
    }

    /// Checks what a view shows of itself, which is its texture. wgpu checks the rest.
    pub fn check(&self, name: &str, view: &wgpu::TextureView) -> Result<()> {
        let (usage, format) = (view.texture().usage(), view.texture().format());
        let (needed, suits) = match self.0 {
            // naga and wgpu give their formats the same names.
            ImageClass::Storage { format: wanted, .. } => (
                wgpu::TextureUsages::STORAGE_BINDING,
                format!("{wanted:?}") == format!("{:?}", format.remove_srgb_suffix()),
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
