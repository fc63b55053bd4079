//! A `VkPipelineCache` that lives on disk, so that a GPU's driver compiles each pipeline only once.
//!
//! It only saves time: a file that is missing, damaged or unwritable changes nothing else.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ash::vk;

use super::Device;
use super::failure::Doing;
use super::owned::Owned;
use crate::Result;

/// A cache only grows, with every release and every scene. Past this size it starts again.
const MAX_BYTES: u64 = 64 << 20;

pub struct PipelineCache {
    /// `None` with `Quirks::compiles_whole_cache`.
    owned: Option<Owned<vk::PipelineCache>>,
    file: Option<PathBuf>,
    /// The checksum of the data that was loaded from the file.
    checksum: u32,
}

impl PipelineCache {
    /// Loads the cache from the user's cache folder, which has a file for each device and driver.
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        if device.capabilities.quirks.compiles_whole_cache {
            return Ok(Self { owned: None, file: None, checksum: 0 });
        }
        let name = format!("{}.bin", device.capabilities.pipeline_cache_id);
        let file = dirs::cache_dir().map(|folder| folder.join("fogbank/pipelines").join(name));
        let data = file.as_deref().and_then(read).unwrap_or_default();
        log::debug!("the pipeline cache starts with {} bytes", data.len());
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&data);
        // SAFETY: the data is empty, or just what this driver gave.
        let create = |raw: &ash::Device| unsafe { raw.create_pipeline_cache(&info, None) };
        Ok(Self {
            owned: Some(Owned::new(device, "the pipeline cache", create)?),
            file,
            checksum: crc32fast::hash(&data),
        })
    }

    pub(super) fn handle(&self) -> vk::PipelineCache {
        self.owned.as_ref().map_or(vk::PipelineCache::null(), |owned| owned.handle)
    }

    /// Starts again with an empty cache if this one has passed [`MAX_BYTES`], as it may in a long batch.
    pub fn bound_memory(&mut self) -> Result<()> {
        let Some(Owned { handle, device }) = &self.owned else { return Ok(()) };
        let (ask, mut bytes) = (device.raw.fp_v1_0().get_pipeline_cache_data, 0);
        // SAFETY: the cache is alive, and without a buffer the call only writes the size.
        let _size_or_zero = unsafe { ask(device.raw.handle(), *handle, &mut bytes, std::ptr::null_mut()) };
        if bytes as u64 > MAX_BYTES {
            // SAFETY: the default description is complete.
            let create = |raw: &ash::Device| unsafe { raw.create_pipeline_cache(&Default::default(), None) };
            self.owned = Some(Owned::new(device, "the pipeline cache", create)?);
        }
        Ok(())
    }

    fn save(&self) -> Result<(), Box<dyn std::error::Error>> {
        let (Some(owned), Some(file)) = (&self.owned, &self.file) else { return Ok(()) };
        let folder = file.parent().unwrap_or(file);
        // SAFETY: the cache is alive, and no pipeline is being made.
        let data = unsafe { owned.device.raw.get_pipeline_cache_data(owned.handle) }
            .doing("read the pipeline cache")?;
        let checksum = crc32fast::hash(&data);
        if checksum != self.checksum {
            std::fs::create_dir_all(folder)?;
            // The write is atomic, so other processes never see part of the file.
            crate::output::write_whole(file, &[&data[..], &checksum.to_le_bytes()].concat())?;
        }
        Ok(())
    }
}

/// Drivers trust this data, and some crash if it is damaged. So a checksum follows it.
fn read(file: &Path) -> Option<Vec<u8>> {
    file.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_BYTES)?;
    let bytes = std::fs::read(file).ok()?;
    let (data, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(data) == u32::from_le_bytes(*checksum)).then(|| data.to_vec())
}

impl Drop for PipelineCache {
    fn drop(&mut self) {
        if let Err(error) = self.save() {
            log::debug!("the pipeline cache was not saved: {error}");
        }
    }
}
