//! The attachments and the dynamic state of a draw.

use std::sync::Arc;

use ash::vk;

use crate::gpu::{ImageView, Pipeline, Scope, Usage};

/// What an attachment holds when rendering begins.
#[derive(Clone, Copy)]
pub enum Load {
    /// A depth attachment is cleared to the first component.
    Clear([f32; 4]),
    Keep,
    /// The old contents are discarded, because every pixel will be written.
    Nothing,
}

pub struct Attachment<'a> {
    pub view: &'a Arc<ImageView>,
    pub load: Load,
    /// False lets a tile-based GPU skip writing the attachment to memory.
    pub store: bool,
}

impl<'a> Attachment<'a> {
    pub fn stored(view: &'a Arc<ImageView>, load: Load) -> Self {
        Self { view, load, store: true }
    }

    pub(super) fn info(&self, usage: Usage) -> vk::RenderingAttachmentInfo<'static> {
        let info = vk::RenderingAttachmentInfo::default()
            .image_view(self.view.handle())
            .image_layout(Scope::from(usage).layout)
            .store_op(if self.store {
                vk::AttachmentStoreOp::STORE
            } else {
                vk::AttachmentStoreOp::DONT_CARE
            });
        match self.load {
            // The value is a union, in which the depth lies where red does.
            Load::Clear(float32) => info
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32 } }),
            Load::Keep => info.load_op(vk::AttachmentLoadOp::LOAD),
            Load::Nothing => info.load_op(vk::AttachmentLoadOp::DONT_CARE),
        }
    }
}

/// The state that is dynamic in Vulkan 1.3, so a draw call can change it without another pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RasterState {
    pub cull: vk::CullModeFlags,
    /// Clockwise faces are the front ones.
    pub mirrored: bool,
    /// Depth is reversed: larger is nearer, and a tie goes to the later fragment.
    pub depth_test: bool,
    pub depth_write: bool,
    /// The slope-scaled depth bias, in pixels. A positive bias brings a triangle nearer.
    pub slope_bias: f32,
    pub blend_constant: [f32; 4],
}

#[derive(Default)]
pub(super) struct Bound {
    pub pipeline: Option<Arc<Pipeline>>,
    /// The bound descriptor sets, each with its dynamic offset.
    pub sets: [(vk::DescriptorSet, Option<u32>); 4],
    pub raster: Option<RasterState>,
    pub streams: Vec<(vk::Buffer, u64)>,
    pub indices: (vk::Buffer, u64),
}
