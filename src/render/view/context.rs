//! What a feature's `prepare` function is given: the frame, and one view of it.

use std::sync::Arc;

use super::config::PassConfig;
use super::desc::ViewDesc;
use super::pipelines::ViewPipelines;
use super::uniforms::ViewBlock;
use crate::gpu::{Arena, ImageView, Slice};
use crate::render::culling::{CullVolume, ListPool, VisibleSet};
use crate::render::frustum::Viewpoint;
use crate::render::resources::Resources;
use crate::render::snapshot::{PoseBuffer, PreparedScene};
use crate::render::software::Trimmer;

/// One frame while it is prepared.
pub struct FrameContext<'a> {
    pub scene: &'a PreparedScene<'a>,
    pub resources: &'a mut Resources,
    /// Mapped memory for this frame's uniforms and instances.
    pub arena: &'a mut Arena,
    /// Which of the frames in flight this is.
    pub slot: usize,
    pub in_window: bool,
    /// False for a subframe that only adds to the mean, and is never looked at.
    pub is_delivered: bool,
    /// The bytes that all views share for exact transparency.
    pub fragment_memory: u64,
    /// The uniform block of each primitive.
    pub materials: Vec<Slice>,
    pub poses: Option<PoseBuffer>,
    /// The render targets that have been prepared: their indices in the scene, and their images.
    pub targets: Vec<(usize, Arc<ImageView>)>,
    /// The render targets that are being prepared, which wait for the targets that they sample.
    pub unfinished_targets: Vec<usize>,
    pub lists: ListPool,
    /// Culls triangles on the host, for a CPU driver only.
    pub trimmer: Option<&'a mut Trimmer>,
    /// How many instances all culls so far have kept.
    pub instances: u64,
    /// False if a later frame of the same scene would add more occlusion rays.
    pub is_refined: bool,
    pub warnings: Vec<String>,
}

/// One camera's view, once it is known what it sees and which passes it needs.
pub struct View<'a> {
    pub desc: &'a ViewDesc,
    pub config: &'a PassConfig,
    pub viewpoint: &'a Viewpoint,
    /// The frustum, cut off where fog hides everything.
    pub seen: &'a CullVolume,
    pub visible: &'a VisibleSet,
    pub uniforms: &'a ViewBlock,
    pub pipelines: &'a ViewPipelines<'a>,
}
