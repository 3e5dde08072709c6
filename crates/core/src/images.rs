//! The `image` crate's buffers as textures.

use std::ops::Deref;

use bytemuck::Pod;
use image::{ImageBuffer, Luma, LumaA, Pixel, Rgba};

use crate::wgpu::TextureFormat;
use crate::{Error, Gpu, Result, wgpu};

/// A pixel that has a texture format. None has three channels, so convert by `to_rgba8` or its kin.
///
/// Bytes are read as floats from 0 to 1, with no sRGB decoding, and 16-bit channels as integers.
///
/// ```
/// # use lanework_core::*;
/// assert_eq!(image::Rgba::<u8>::FORMAT, wgpu::TextureFormat::Rgba8Unorm);
/// ```
#[diagnostic::on_unimplemented(
    message = "no texture format has pixels of `{Self}`",
    note = "convert the image by `to_rgba8()` or `to_rgba32f()`"
)]
pub trait TexturePixel: Pixel<Subpixel: Pod> + sealed::Sealed {
    /// That format.
    const FORMAT: TextureFormat;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! pixels {
    ($($pixel:ty: $format:ident),+) => {$(
        impl sealed::Sealed for $pixel {}
        impl TexturePixel for $pixel {
            const FORMAT: TextureFormat = TextureFormat::$format;
        }
    )+};
}

pixels!(Luma<u8>: R8Unorm, LumaA<u8>: Rg8Unorm, Rgba<u8>: Rgba8Unorm);
pixels!(Luma<u16>: R16Uint, LumaA<u16>: Rg16Uint, Rgba<u16>: Rgba16Uint);
pixels!(Luma<f32>: R32Float, LumaA<f32>: Rg32Float, Rgba<f32>: Rgba32Float);

impl Gpu {
    /// [`upload_texture`](Self::upload_texture) for an image, with the feature `image`.
    ///
    /// ```
    /// # use lanework_core::*;
    /// # let gpu = Gpu::new_blocking()?;
    /// let picture = image::GrayImage::from_fn(5, 3, |x, y| image::Luma([(x * y) as u8]));
    /// assert_eq!(gpu.read_image(&gpu.upload_image(&picture)?)?, picture);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if it is empty, and [`Error::Limit`] for a side that is too long.
    pub fn upload_image<P: TexturePixel>(
        &self,
        image: &ImageBuffer<P, impl Deref<Target = [P::Subpixel]>>,
    ) -> Result<wgpu::Texture> {
        // Its container may be longer than its pixels.
        let len = image.width() as usize * image.height() as usize * usize::from(P::CHANNEL_COUNT);
        self.upload_texture(P::FORMAT, image.dimensions().into(), &image.as_raw()[..len])
    }

    /// Reads the first layer of `texture` as an image, and blocks for it. A browser cannot, and has
    /// [`read_texture`](Self::read_texture).
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] unless its format is that of `P`, in sRGB or not, and otherwise as `read_texture` and
    /// [`Readback::wait`](crate::Readback::wait).
    pub fn read_image<P: TexturePixel>(
        &self,
        texture: &wgpu::Texture,
    ) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
        if texture.format().remove_srgb_suffix() != P::FORMAT {
            return Err(Error::invalid(
                "texture",
                format!("it is {:?}, and these pixels are {:?}", texture.format(), P::FORMAT),
            ));
        }
        let mut channels = self.read_texture(texture)?.wait()?;
        channels.truncate(channels.len() / texture.depth_or_array_layers() as usize);
        Ok(ImageBuffer::from_raw(texture.width(), texture.height(), channels)
            .expect("a read has every texel"))
    }
}
