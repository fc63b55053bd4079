//! The splats of a scene's captures, in device-local buffers.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::Uploader;
use crate::Result;
use crate::gpu::{Buffer, Device};
use crate::scene::Capture;

/// So many splats of degree 3 fit the 128 MiB that a storage buffer is sure to have.
pub const SPLATS_PER_BUFFER: usize = 1 << 20;

#[derive(Default)]
pub struct Captures {
    /// The weak pointer keeps the address from being reused.
    by_address: FxHashMap<usize, (Weak<Capture>, Vec<Arc<Buffer>>)>,
}

impl Captures {
    /// Stages the `wanted` captures that are new, and frees those that have been dropped.
    pub fn update<'a>(
        &mut self,
        device: &Arc<Device>,
        uploads: &mut Uploader,
        wanted: impl Iterator<Item = &'a Arc<Capture>>,
    ) -> Result<()> {
        self.by_address.retain(|_, (capture, _)| capture.strong_count() > 0);
        for capture in wanted {
            if let std::collections::hash_map::Entry::Vacant(place) =
                self.by_address.entry(Arc::as_ptr(capture).addr())
            {
                let pieces = capture.words.chunks(SPLATS_PER_BUFFER * capture.stride());
                let buffers = pieces.map(|words| uploads.mesh(device, &[bytemuck::cast_slice(words)], false));
                place.insert((Arc::downgrade(capture), buffers.collect::<Result<_>>()?));
            }
        }
        Ok(())
    }

    /// `capture` must have been wanted in the latest update.
    pub fn get(&self, capture: &Arc<Capture>) -> &[Arc<Buffer>] {
        &self.by_address[&Arc::as_ptr(capture).addr()].1
    }
}
