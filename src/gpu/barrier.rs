//! A barrier names two usages: what came before it and what comes after.

use std::ops::{BitOr, Range};
use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};

use super::{Image, ImageView};

/// What commands do with an image or a buffer. `a | b` is both at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// A new image, which nothing has touched.
    Nothing,
    /// A swapchain image. The submission waits for its semaphore at this usage's stage.
    Acquired,
    CopySource,
    CopyDestination,
    BlitSource,
    BlitDestination,
    /// Written by `vkCmdFillBuffer`.
    Filled,
    /// Read as vertices or indices, or by vertex shaders.
    Geometry,
    ColorAttachment,
    DepthAttachment,
    VertexSampled,
    FragmentSampled,
    ComputeSampled,
    /// Read and written by fragment shaders.
    FragmentStorage,
    ComputeStorage,
    /// Read as the size of a dispatch.
    IndirectCommand,
    /// The fence says that the device is done; this makes its writes visible to the host.
    HostRead,
    /// The submission signals the present semaphore at this usage's stage.
    Present,
}

/// One side of a barrier, in Vulkan's terms.
#[derive(Clone, Copy)]
pub struct Scope {
    pub(super) stages: Stage,
    access: Access,
    pub(super) layout: Layout,
}

impl From<Usage> for Scope {
    /// The one table from which every barrier is made.
    fn from(usage: Usage) -> Self {
        let (stages, access, layout) = match usage {
            Usage::Nothing => (Stage::NONE, Access::NONE, Layout::UNDEFINED),
            Usage::Acquired => (Stage::COLOR_ATTACHMENT_OUTPUT, Access::NONE, Layout::UNDEFINED),
            Usage::CopySource => (Stage::COPY, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL),
            Usage::CopyDestination => (Stage::COPY, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL),
            Usage::BlitSource => (Stage::BLIT, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL),
            Usage::BlitDestination => (Stage::BLIT, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL),
            // The specification counts it as a clear, and older validation layers as a copy.
            Usage::Filled => (Stage::CLEAR | Stage::COPY, Access::TRANSFER_WRITE, Layout::UNDEFINED),
            Usage::Geometry => (
                Stage::VERTEX_INPUT | Stage::VERTEX_SHADER,
                Access::VERTEX_ATTRIBUTE_READ | Access::INDEX_READ | Access::SHADER_READ,
                Layout::UNDEFINED,
            ),
            Usage::ColorAttachment => (
                Stage::COLOR_ATTACHMENT_OUTPUT,
                Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE,
                Layout::COLOR_ATTACHMENT_OPTIMAL,
            ),
            Usage::DepthAttachment => (
                Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
                Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ),
            Usage::VertexSampled => {
                (Stage::VERTEX_SHADER, Access::SHADER_READ, Layout::SHADER_READ_ONLY_OPTIMAL)
            }
            Usage::FragmentSampled => {
                (Stage::FRAGMENT_SHADER, Access::SHADER_READ, Layout::SHADER_READ_ONLY_OPTIMAL)
            }
            Usage::ComputeSampled => {
                (Stage::COMPUTE_SHADER, Access::SHADER_READ, Layout::SHADER_READ_ONLY_OPTIMAL)
            }
            Usage::FragmentStorage => {
                (Stage::FRAGMENT_SHADER, Access::SHADER_READ | Access::SHADER_WRITE, Layout::GENERAL)
            }
            Usage::ComputeStorage => {
                (Stage::COMPUTE_SHADER, Access::SHADER_READ | Access::SHADER_WRITE, Layout::GENERAL)
            }
            Usage::IndirectCommand => {
                (Stage::DRAW_INDIRECT, Access::INDIRECT_COMMAND_READ, Layout::UNDEFINED)
            }
            Usage::HostRead => (Stage::HOST, Access::HOST_READ, Layout::UNDEFINED),
            Usage::Present => (Stage::COLOR_ATTACHMENT_OUTPUT, Access::NONE, Layout::PRESENT_SRC_KHR),
        };
        Self { stages, access, layout }
    }
}

impl<Other: Into<Scope>> BitOr<Other> for Usage {
    type Output = Scope;

    /// An image has one layout at a time: the first usage's.
    fn bitor(self, other: Other) -> Scope {
        let (first, other) = (Scope::from(self), other.into());
        Scope { stages: first.stages | other.stages, access: first.access | other.access, ..first }
    }
}

pub struct Barrier<'a> {
    from: Scope,
    to: Scope,
    pub(super) image: Option<(&'a Arc<Image>, Range<u32>)>,
}

impl<'a> Barrier<'a> {
    /// A global memory barrier. Buffers have no layout, and drivers gain nothing from per-buffer barriers.
    pub fn buffers(from: impl Into<Scope>, to: impl Into<Scope>) -> Self {
        Self { from: from.into(), to: to.into(), image: None }
    }

    pub fn image(view: &'a ImageView, from: impl Into<Scope>, to: impl Into<Scope>) -> Self {
        Self::levels(view, 0..view.image.description.levels, from, to)
    }

    pub fn levels(
        view: &'a ImageView,
        levels: Range<u32>,
        from: impl Into<Scope>,
        to: impl Into<Scope>,
    ) -> Self {
        Self { from: from.into(), to: to.into(), image: Some((&view.image, levels)) }
    }

    /// Discards an image's contents, so its old layout does not matter. The barrier still waits for the
    /// `last` use that an earlier frame or view may be making of the image.
    pub fn reuse(view: &'a ImageView, last: impl Into<Scope>, to: impl Into<Scope>) -> Self {
        Self::image(view, Scope { layout: Layout::UNDEFINED, ..last.into() }, to)
    }

    pub(super) fn for_buffers(&self) -> Option<vk::MemoryBarrier2<'static>> {
        #[cfg(test)]
        if super::faults::skips_memory_barriers() {
            return None;
        }
        self.image.is_none().then(|| vk::MemoryBarrier2 {
            src_stage_mask: self.from.stages,
            src_access_mask: self.from.access,
            dst_stage_mask: self.to.stages,
            dst_access_mask: self.to.access,
            ..Default::default()
        })
    }

    pub(super) fn for_image(&self) -> Option<vk::ImageMemoryBarrier2<'static>> {
        let (image, levels) = self.image.clone()?;
        Some(vk::ImageMemoryBarrier2 {
            src_stage_mask: self.from.stages,
            src_access_mask: self.from.access,
            dst_stage_mask: self.to.stages,
            dst_access_mask: self.to.access,
            old_layout: self.from.layout,
            new_layout: self.to.layout,
            src_queue_family_index: vk::QUEUE_FAMILY_IGNORED,
            dst_queue_family_index: vk::QUEUE_FAMILY_IGNORED,
            image: image.handle,
            subresource_range: image.description.range(levels),
            ..Default::default()
        })
    }
}
