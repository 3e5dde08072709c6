//! Moving 2-D textures to and from the host, with no padding between the rows there.

use bytemuck::Pod;

use crate::upload::PIECE_BYTES;
use crate::{Error, Gpu, Readback, Recorder, Result, version, wgpu};

/// The bytes in a texel of `format`, which must be a whole number of `T`s.
fn texel_bytes<T>(format: wgpu::TextureFormat) -> Result<usize> {
    let is_plain = format.block_dimensions() == (1, 1) && format.has_color_aspect();
    let Some(bytes) = format.block_copy_size(None).filter(|_| is_plain) else {
        return Err(Error::invalid(
            "format",
            format!("{format:?} is not one plane of uncompressed colours"),
        ));
    };
    match (bytes as usize).checked_rem(size_of::<T>()) {
        Some(0) => Ok(bytes as usize),
        _ => Err(Error::invalid(
            "format",
            format!("a texel of {format:?} is {bytes} bytes, and an element is {}", size_of::<T>()),
        )),
    }
}

impl Gpu {
    /// Creates a texture of `size` texels across and down from `data`, which has them row by row, each as one element or
    /// several. It can be sampled and copied, and where its format allows, stored to. It arrives as a [write](Self::write) does.
    ///
    /// ```
    /// # use lanework_core::*;
    /// # let gpu = Gpu::new_blocking()?;
    /// let heights = gpu.upload_texture(wgpu::TextureFormat::R32Float, [3, 2], &[0.0f32, 1.0, 2.0, 3.0, 4.0, 5.0])?;
    /// assert_eq!(gpu.read_texture::<f32>(&heights)?.wait()?[3], 3.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for a compressed or a depth format or an empty size, [`Error::Length`] if `data` is not so many texels,
    /// [`Error::Unsupported`] if the format needs a feature, and [`Error::Limit`] for a side that is too long.
    pub fn upload_texture<T: Pod>(
        &self,
        format: wgpu::TextureFormat,
        size: [u32; 2],
        data: &[T],
    ) -> Result<wgpu::Texture> {
        use wgpu::TextureUsages as U;
        let ([width, height], texel) = (size, texel_bytes::<T>(format)?);
        self.require(format.required_features(), "this format")?;
        let (side, limit) =
            (width.max(height).into(), self.limits().max_texture_dimension_2d.into());
        Error::check_limit("the longer side of `size`", side, limit, "max_texture_dimension_2d")?;
        let row = width as usize * texel;
        match (row / size_of::<T>()).saturating_mul(height as usize) {
            0 => return Err(Error::invalid("size", "a texture has at least one texel")),
            needed if needed != data.len() => {
                return Err(Error::Length { argument: "data".into(), len: data.len(), needed });
            }
            _ => {}
        }
        let storage =
            format.guaranteed_format_features(self.features()).allowed_usages & U::STORAGE_BINDING;
        let usage = U::TEXTURE_BINDING | U::COPY_SRC | U::COPY_DST | storage;
        let texture = self.catch(|| version::create_texture(self.device(), format, size, usage))?;

        let (bytes, rows) = (bytemuck::cast_slice::<T, u8>(data), (PIECE_BYTES / row).max(1));
        let mut in_flight = None;
        for (first, piece) in (0..).step_by(rows).zip(bytes.chunks(rows * row)) {
            let to = wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: first, z: 0 },
                ..texture.as_image_copy()
            };
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(row as u32),
                ..Default::default()
            };
            let extent = wgpu::Extent3d {
                width,
                height: (piece.len() / row) as u32,
                depth_or_array_layers: 1,
            };
            self.catch(|| self.queue().write_texture(to, piece, layout, extent))?;
            if bytes.len() > PIECE_BYTES {
                self.flush_piece(&mut in_flight)?;
            }
        }
        Ok(texture)
    }

    /// Submits a [read](Recorder::read_texture) of `texture`.
    ///
    /// # Errors
    ///
    /// As that has, or [`Error::Device`] if the submit fails.
    pub fn read_texture<T: Pod>(&self, texture: &wgpu::Texture) -> Result<Readback<T>> {
        self.run(|rec| rec.read_texture(texture))
    }
}

impl Recorder<'_> {
    /// Records a read of the first mip level of `texture`: row by row and layer by layer, with no padding. A texel is one `T`
    /// or several.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for a texture that is compressed, of depths, multisampled or without `COPY_SRC`, and [`Error::Limit`]
    /// if it is larger than a buffer.
    pub fn read_texture<T: Pod>(&mut self, texture: &wgpu::Texture) -> Result<Readback<T>> {
        let used = texture.width() as usize * texel_bytes::<T>(texture.format())?;
        if !texture.usage().contains(wgpu::TextureUsages::COPY_SRC) || texture.sample_count() > 1 {
            return Err(Error::invalid(
                "texture",
                "it needs the usage COPY_SRC, and one sample a texel",
            ));
        }
        let (pitch, size) =
            (used.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize), texture.size());
        let rows = size.height as usize * size.depth_or_array_layers as usize;
        let padded = self.scratch::<T>(rows.saturating_mul(pitch / size_of::<T>()))?;
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(pitch as u32),
            rows_per_image: Some(size.height),
        };
        let to = wgpu::TexelCopyBufferInfo { buffer: padded.as_slice().raw(), layout };
        self.encoder().copy_texture_to_buffer(texture.as_image_copy(), to, size);
        let mut readback = self.read(&padded)?;
        readback.rows = Some((used, pitch));
        Ok(readback)
    }
}
