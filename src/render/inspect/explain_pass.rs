//! The two passes that explain a pixel. One lists its fragments. Once the host has put those in
//! order, the other blends them again, step by step.
//!
//! Shaders: `background.frag`, `ground.frag` and `explain.frag`; `replay.comp`.

use std::sync::Arc;

use ash::vk;
use bytemuck::{Pod, Zeroable};

use super::splats::InspectedSplats;
use crate::gpu::{Attachment, Buffer, DescriptorSet, ImageView, Load, Pipeline, Recorder};
use crate::render::forward::FullscreenDraw;
use crate::render::oit::{TileBlock, TileConstants};
use crate::render::pipeline::constants::{MAX_RECORDS, MAX_SAMPLES, SET_PASS};
use crate::render::view::DrawList;

/// One fragment of the explained pixel. Matches `records.glsl`, which documents the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Record {
    pub surface: [f32; 4],
    pub fog_light: [f32; 3],
    pub transmittance: f32,
    pub source: [f32; 4],
    pub constant: [f32; 4],
    pub kept: [f32; 3],
    pub distance: f32,
    pub behind: [f32; 3],
    pub z: f32,
    pub slope: [f32; 2],
    pub depth_word: u32,
    pub tolerance: u32,
    pub kind: u32,
    pub rank: u32,
    pub covered: u32,
    pub above_cutoff: u32,
    pub is_front: u32,
    pub transmittance_rgb: [f32; 3],
}

impl Record {
    /// The offset of the first record in the buffer, after the count.
    pub const START: usize = 16;
    pub const BUFFER_BYTES: usize = Self::START + MAX_RECORDS as usize * size_of::<Self>();
}

pub struct ExplainPass {
    pub pixel: [u32; 2],
    pub vertex_rank_mask: u32,
    /// The view's own depth attachment, so that the depth bias is the same as in the picture.
    pub depth: Arc<ImageView>,
    pub view_set: Arc<DescriptorSet>,
    /// The descriptor set with `records`.
    pub set: Arc<DescriptorSet>,
    pub records: Arc<Buffer>,
    pub records_on_host: Arc<Buffer>,
    pub background_and_ground: Vec<FullscreenDraw>,
    /// One list for each render phase.
    pub draws: Vec<DrawList>,
    pub splats: Option<InspectedSplats>,
}

impl ExplainPass {
    pub fn record(&self, recorder: &mut Recorder) {
        recorder.begin_pass("explain");
        let [x, y] = self.pixel;
        let area = vk::Rect2D {
            offset: vk::Offset2D { x: x as i32, y: y as i32 },
            extent: vk::Extent2D { width: 1, height: 1 },
        };
        recorder.begin_rendering(
            area,
            &[],
            Some(Attachment { view: &self.depth, load: Load::Nothing, store: false }),
        );
        recorder.push_constants(&TileConstants {
            tile: TileBlock { corner: y << 16 | x, ..Zeroable::zeroed() },
            vertex_rank_mask: self.vertex_rank_mask,
            ..Zeroable::zeroed()
        });
        self.background_and_ground
            .iter()
            .for_each(|draw| draw.record(recorder, &self.view_set, Some(&self.set)));
        self.draws.iter().for_each(|list| list.record(recorder, Some(&self.view_set), Some(&self.set)));
        self.splats.iter().for_each(|splats| splats.record(recorder, &self.view_set, Some(&self.set)));
        recorder.end_rendering();
        recorder.end_pass();
    }
}

/// One blend of the replay. Matches `replay.comp`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct BlendStep {
    pub source: [f32; 4],
    pub constant: [f32; 4],
    pub result: [f32; 4],
    pub shown: [f32; 4],
    pub kind: u32,
    pub equation: u32,
    pub padding: [u32; 2],
}

/// The start of the replay buffer, which the steps follow.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ReplayHeader {
    /// Where each sample's steps start and end.
    pub spans: [[u32; 2]; MAX_SAMPLES as usize],
    pub exposure: [f32; 4],
    pub untoned_background: [f32; 4],
}

pub struct ReplayPass {
    pub pipeline: Arc<Pipeline>,
    /// The descriptor set with `steps`, which the host writes and reads back.
    pub set: Arc<DescriptorSet>,
    pub steps: Arc<Buffer>,
    pub samples: u32,
}

impl ReplayPass {
    pub fn record(&self, recorder: &mut Recorder) {
        recorder.begin_pass("replay");
        recorder.bind_pipeline(&self.pipeline);
        recorder.bind_set(SET_PASS, &self.set);
        recorder.dispatch([self.samples, 1]);
        recorder.end_pass();
    }
}
