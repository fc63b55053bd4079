//! The dispatches that draw splats.
//!
//! Shaders: `project_splats.comp`, `sort_splats.comp` and `composite_splats.comp`.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::buffers::SplatUse;
use crate::gpu::{Buffer, DescriptorSet, ImageView, Pipeline, Recorder};

/// Matches `project_splats.comp`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ProjectionConstants {
    pub offset_from_capture: [[f32; 4]; 3],
    pub tint: [f32; 4],
    pub eye: [f32; 4],
    pub size: [f32; 2],
    pub first: u32,
    pub count: u32,
    pub step: u32,
    pub rank: u32,
    pub antialiasing: f32,
    pub is_linear: u32,
}

/// Matches `sort_splats.comp`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SortConstants {
    pub tiles: [u32; 2],
    pub splats: u32,
    pub capacity: u32,
    pub pass: u32,
    pub buckets: u32,
    pub level: u32,
    pub level_start: u32,
    pub next_level_start: u32,
}

/// Matches `composite_splats.comp`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct CompositeConstants {
    pub corner: [i32; 2],
    pub size: [u32; 2],
    pub round: u32,
}

pub struct Dispatch<Constants> {
    pub pipeline: Arc<Pipeline>,
    /// Each with its number.
    pub sets: Vec<(u32, Arc<DescriptorSet>)>,
    pub constants: Constants,
    pub groups: [u32; 2],
}

impl<Constants: Pod> Dispatch<Constants> {
    pub fn record(&self, recorder: &mut Recorder) {
        recorder.bind_pipeline(&self.pipeline);
        self.sets.iter().for_each(|(number, set)| recorder.bind_set(*number, set));
        recorder.push_constants(&self.constants);
        recorder.dispatch(self.groups);
    }
}

/// The splats of one frustum: a camera's, or one face of a light's map.
pub struct SortedSplats {
    pub projections: Vec<Dispatch<ProjectionConstants>>,
    pub sort: Vec<Dispatch<SortConstants>>,
    /// None for inspection, which reads the lists itself.
    pub rounds: Vec<Dispatch<CompositeConstants>>,
}

pub struct SplatPass {
    /// They use the same memory, one after another.
    pub faces: Vec<SortedSplats>,
    pub projected: Arc<ImageView>,
    pub lists: Arc<ImageView>,
    /// The composited splats.
    pub front: Option<Arc<ImageView>>,
    /// Starts with the most items that a sort has wanted, which is copied to the host.
    pub lengths: Arc<Buffer>,
    pub used: SplatUse,
    /// The side of a tile, and the descriptor set, for the passes that read the result.
    pub tile: u32,
    pub set: Arc<DescriptorSet>,
}
