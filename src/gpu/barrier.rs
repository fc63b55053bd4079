//! A barrier names two usages: what came before it and what comes after.

use std::ops::Range;
use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};

use super::{Image, ImageView};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// A new image, which nothing has touched.
    Nothing,
    /// Whatever earlier frames, which may still be running, did with it. An image's contents are dropped.
    EarlierFrame,
    /// A swapchain image. The submission waits for its semaphore at this usage's stage.
    Acquired,
    CopySource,
    CopyDestination,
    /// As vertices or indices.
    Geometry,
    ColorAttachment,
    DepthAttachment,
    /// By fragment or compute shaders.
    Sampled,
    /// Read and written by fragment shaders.
    FragmentStorage,
    ComputeStorage,
    /// The fence says that the device is done; this makes its writes visible to the host.
    HostRead,
    /// The present semaphore, signalled after all commands, does the waiting.
    Present,
}

impl Usage {
    /// The one table from which every barrier is made.
    pub(super) fn scope(self) -> (Stage, Access, Layout) {
        match self {
            Self::Nothing => (Stage::NONE, Access::NONE, Layout::UNDEFINED),
            Self::EarlierFrame => (Stage::ALL_COMMANDS, Access::MEMORY_WRITE, Layout::UNDEFINED),
            Self::Acquired => (Stage::COLOR_ATTACHMENT_OUTPUT, Access::NONE, Layout::UNDEFINED),
            Self::CopySource => (Stage::ALL_TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL),
            Self::CopyDestination => {
                (Stage::ALL_TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL)
            }
            Self::Geometry => {
                (Stage::VERTEX_INPUT, Access::VERTEX_ATTRIBUTE_READ | Access::INDEX_READ, Layout::UNDEFINED)
            }
            Self::ColorAttachment => (
                Stage::COLOR_ATTACHMENT_OUTPUT,
                Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE,
                Layout::COLOR_ATTACHMENT_OPTIMAL,
            ),
            Self::DepthAttachment => (
                Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
                Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ),
            Self::Sampled => (
                Stage::FRAGMENT_SHADER | Stage::COMPUTE_SHADER,
                Access::SHADER_READ,
                Layout::SHADER_READ_ONLY_OPTIMAL,
            ),
            Self::FragmentStorage => {
                (Stage::FRAGMENT_SHADER, Access::SHADER_READ | Access::SHADER_WRITE, Layout::GENERAL)
            }
            Self::ComputeStorage => (Stage::COMPUTE_SHADER, Access::SHADER_WRITE, Layout::GENERAL),
            Self::HostRead => (Stage::HOST, Access::HOST_READ, Layout::UNDEFINED),
            Self::Present => (Stage::ALL_COMMANDS, Access::NONE, Layout::PRESENT_SRC_KHR),
        }
    }
}

pub struct Barrier<'a> {
    from: Usage,
    to: Usage,
    pub(super) image: Option<(&'a Arc<Image>, Range<u32>)>,
}

impl<'a> Barrier<'a> {
    /// For all buffers at once. They have no layout, and no driver gains from hearing which.
    pub fn buffers(from: Usage, to: Usage) -> Self {
        Self { from, to, image: None }
    }

    pub fn image(view: &'a ImageView, from: Usage, to: Usage) -> Self {
        Self::levels(&view.image, 0..view.image.description.levels, from, to)
    }

    pub fn levels(image: &'a Arc<Image>, levels: Range<u32>, from: Usage, to: Usage) -> Self {
        Self { from, to, image: Some((image, levels)) }
    }

    pub(super) fn for_buffers(&self) -> Option<vk::MemoryBarrier2<'static>> {
        let ((src_stage_mask, src_access_mask, _), (dst_stage_mask, dst_access_mask, _)) =
            (self.from.scope(), self.to.scope());
        #[cfg(test)]
        if super::faults::skips_memory_barriers() {
            return None;
        }
        let barrier = vk::MemoryBarrier2 {
            src_stage_mask,
            src_access_mask,
            dst_stage_mask,
            dst_access_mask,
            ..Default::default()
        };
        self.image.is_none().then_some(barrier)
    }

    pub(super) fn for_image(&self) -> Option<vk::ImageMemoryBarrier2<'static>> {
        let (image, levels) = self.image.clone()?;
        let (src_stage_mask, src_access_mask, old_layout) = self.from.scope();
        let (dst_stage_mask, dst_access_mask, new_layout) = self.to.scope();
        Some(vk::ImageMemoryBarrier2 {
            src_stage_mask,
            src_access_mask,
            dst_stage_mask,
            dst_access_mask,
            old_layout,
            new_layout,
            src_queue_family_index: vk::QUEUE_FAMILY_IGNORED,
            dst_queue_family_index: vk::QUEUE_FAMILY_IGNORED,
            image: image.handle,
            subresource_range: image.description.range(levels),
            ..Default::default()
        })
    }
}
