//! Reads depth and writes one tile's linked lists of fragments, for exact transparency.
//!
//! Shaders: `mesh.vert` or `sprite.vert`, and `capture.frag`.

use std::sync::Arc;

use super::buffers::PreparedTile;
use crate::gpu::{Attachment, Buffer, DescriptorSet, ImageView, Load, Recorder};
use crate::render::view::DrawList;

pub struct CapturePass {
    pub depth: Arc<ImageView>,
    pub view_set: Arc<DescriptorSet>,
    /// Holds the lists' heads, their fragments and `counters`.
    pub set: Arc<DescriptorSet>,
    /// The whole list is drawn again for each tile.
    pub draws: DrawList,
    pub tiles: Vec<PreparedTile>,
    pub counters: Arc<Buffer>,
    pub counters_on_host: Arc<Buffer>,
}

impl CapturePass {
    pub fn record(&self, recorder: &mut Recorder, tile: &PreparedTile) {
        recorder.begin_pass("capture");
        // There is no colour attachment: the fragment shader writes to buffers.
        recorder.begin_rendering(tile.area, &[], Some(Attachment::stored(&self.depth, Load::Keep)));
        recorder.push_constants(&tile.constants);
        self.draws.record(recorder, Some(&self.view_set), Some(&self.set));
        recorder.end_rendering();
        recorder.end_pass();
    }
}
