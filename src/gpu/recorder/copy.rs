//! Commands that move bytes. The caller records the barriers around them.

use std::sync::Arc;

use ash::vk::{self, ImageLayout as Layout};

use super::Recorder;
use crate::gpu::{Buffer, Image};

fn layers(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(level)
        .layer_count(1)
}

/// A whole mip level, with tightly packed rows.
fn level_region(image: &Image, level: u32, offset: u64) -> vk::BufferImageCopy {
    let aspect =
        if image.description.is_depth() { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
    let region = vk::BufferImageCopy::default()
        .buffer_offset(offset)
        .image_subresource(layers(level).aspect_mask(aspect));
    region.image_extent(image.description.level_extent(level))
}

impl Recorder {
    /// Fills each mip level of `image` from its place in `staging`.
    pub fn copy_buffer_to_image(&mut self, staging: &Arc<Buffer>, level_offsets: &[u64], image: &Arc<Image>) {
        let regions: Vec<_> = level_offsets
            .iter()
            .zip(0..)
            .map(|(&offset, level)| level_region(image, level, offset))
            .collect();
        let (from, layout) = (staging.handle(), Layout::TRANSFER_DST_OPTIMAL);
        // SAFETY: see `Recorder`; the caller staged as many bytes as each level has.
        unsafe { self.raw().cmd_copy_buffer_to_image(self.commands, from, image.handle, layout, &regions) };
        self.keep(staging);
        self.keep(image);
    }

    /// Copies all of `from` to the start of `to`.
    pub fn copy_buffer(&mut self, from: &Arc<Buffer>, to: &Arc<Buffer>) {
        assert!(from.size <= to.size);
        let region = [vk::BufferCopy::default().size(from.size)];
        // SAFETY: see `Recorder`; the range was checked.
        unsafe { self.raw().cmd_copy_buffer(self.commands, from.handle(), to.handle(), &region) };
        self.keep(from);
        self.keep(to);
    }

    /// Copies between two depth images of the same size and format.
    pub fn copy_depth(&mut self, from: &Arc<Image>, to: &Arc<Image>) {
        let depth = layers(0).aspect_mask(vk::ImageAspectFlags::DEPTH);
        let region = vk::ImageCopy::default().src_subresource(depth).dst_subresource(depth);
        let regions = [region.extent(from.description.level_extent(0))];
        let (source, destination) = (Layout::TRANSFER_SRC_OPTIMAL, Layout::TRANSFER_DST_OPTIMAL);
        // SAFETY: see `Recorder`.
        unsafe {
            self.raw().cmd_copy_image(self.commands, from.handle, source, to.handle, destination, &regions)
        };
        self.keep(from);
        self.keep(to);
    }

    pub fn zero_buffer(&mut self, buffer: &Arc<Buffer>) {
        // SAFETY: see `Recorder`.
        unsafe { self.raw().cmd_fill_buffer(self.commands, buffer.handle(), 0, vk::WHOLE_SIZE, 0) };
        self.keep(buffer);
    }

    pub fn copy_image_to_buffer(&mut self, image: &Arc<Image>, buffer: &Arc<Buffer>) {
        assert!(image.description.readback_bytes() <= buffer.size);
        let region = [level_region(image, 0, 0)];
        // SAFETY: see `Recorder`; the size was checked.
        unsafe {
            self.raw().cmd_copy_image_to_buffer(
                self.commands,
                image.handle,
                Layout::TRANSFER_SRC_OPTIMAL,
                buffer.handle(),
                &region,
            )
        };
        self.keep(image);
        self.keep(buffer);
    }

    /// Makes mip level `level` from the one before it.
    pub fn blit_into_level(&mut self, image: &Arc<Image>, level: u32) {
        let corners = |level| {
            let extent = image.description.level_extent(level);
            [vk::Offset3D::default(), vk::Offset3D { x: extent.width as i32, y: extent.height as i32, z: 1 }]
        };
        let blit = vk::ImageBlit {
            src_subresource: layers(level - 1),
            src_offsets: corners(level - 1),
            dst_subresource: layers(level),
            dst_offsets: corners(level),
        };
        let (from, to) = (Layout::TRANSFER_SRC_OPTIMAL, Layout::TRANSFER_DST_OPTIMAL);
        // SAFETY: see `Recorder`; callers use formats that every device can filter.
        unsafe {
            self.raw().cmd_blit_image(
                self.commands,
                image.handle,
                from,
                image.handle,
                to,
                &[blit],
                vk::Filter::LINEAR,
            )
        };
        self.keep(image);
    }
}
