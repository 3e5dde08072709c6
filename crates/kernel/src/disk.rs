//! The driver's compiled pipelines, kept in a file.
//!
//! The file is `MAGIC`, then as little-endian `u32`s the format's version and the CRC-32 of the
//! payload, then the payload: the identity of the driver that wrote it, a zero byte, and wgpu's data.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::internal::WGPU_VERSION;
use crate::{Gpu, wgpu};

const MAGIC: &[u8; 8] = b"lanework";
const FORMAT_VERSION: u32 = 1;

pub(crate) struct DiskCache {
    pub cache: wgpu::PipelineCache,
    pub was_loaded: bool,
    folder: PathBuf,
    file_name: String,
    identity: String,
}

impl DiskCache {
    /// `None` if the device keeps no pipeline cache.
    pub fn open(gpu: &Gpu, folder: &Path) -> Option<Self> {
        gpu.features().contains(wgpu::Features::PIPELINE_CACHE).then_some(())?;
        let info = gpu.info();
        let file_name = format!("{}.lanework", wgpu::util::pipeline_cache_key(info)?);
        let identity =
            format!("wgpu {WGPU_VERSION}, {}, {} {}\0", info.name, info.driver, info.driver_info);

        let file = std::fs::read(folder.join(&file_name)).unwrap_or_default();
        let loaded = verified(&file, &identity).and_then(|data| create(gpu, Some(data)));
        let was_loaded = loaded.is_some();
        let cache = loaded.or_else(|| create(gpu, None))?;
        Some(Self { cache, was_loaded, folder: folder.to_owned(), file_name, identity })
    }

    pub fn save(&self) -> io::Result<()> {
        let data = self.cache.get_data().ok_or(io::ErrorKind::Unsupported)?;
        let payload = [self.identity.as_bytes(), &data].concat();
        std::fs::create_dir_all(&self.folder)?;
        // Readers see the old file or the new one, and never part of one.
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(&header(&payload))?;
        draft.write_all(&payload)?;
        draft.persist(self.folder.join(&self.file_name))?;
        Ok(())
    }
}

fn header(payload: &[u8]) -> Vec<u8> {
    [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &crc32fast::hash(payload).to_le_bytes()].concat()
}

fn verified<'a>(file: &'a [u8], identity: &str) -> Option<&'a [u8]> {
    let (found, payload) = file.split_at_checked(MAGIC.len() + 8)?;
    payload.strip_prefix(identity.as_bytes()).filter(|_| found == header(payload))
}

#[expect(unsafe_code, reason = "wgpu cannot check a driver's data")]
fn create(gpu: &Gpu, data: Option<&[u8]>) -> Option<wgpu::PipelineCache> {
    let descriptor =
        wgpu::PipelineCacheDescriptor { label: Some("lanework"), data, fallback: false };
    // SAFETY: wgpu asks that the data came from `PipelineCache::get_data`. `verified` has checked
    // that these are the very bytes that `save` took from there, on this driver.
    gpu.catch(|| unsafe { gpu.device().create_pipeline_cache(&descriptor) }).ok()
}
