//! Reads the picture and writes the swapchain's image, with the viewer's panel beside it.
//!
//! Shaders: `fullscreen.vert` and `present.frag`.

use std::sync::Arc;

use ash::vk;
use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::gpu::{Attachment, DescriptorSet, ImageView, Load, Pipeline, RasterState, Recorder};
use crate::render::pipeline::constants::SET_PASS;

pub struct PresentPass {
    pub pipeline: Arc<Pipeline>,
    /// The descriptor set with the picture.
    pub set: Arc<DescriptorSet>,
    /// The picture's part of the window.
    pub area: vk::Rect2D,
    pub constants: PresentConstants,
    /// The load operation, which clears the rest of the window.
    pub load: Load,
}

/// Matches `present.frag`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PresentConstants {
    pub corner: [i32; 2],
    pub see_through: u32,
}

/// A swapchain image, which is known only once the frame has been prepared.
pub struct WindowImage<'a> {
    pub view: &'a Arc<ImageView>,
    pub overlay: Option<&'a mut dyn Overlay>,
}

/// What draws over the picture in a window.
pub trait Overlay {
    /// The part of a window of this size that the picture gets; never empty.
    fn picture_area(&self, window: [u32; 2]) -> vk::Rect2D;

    /// Called before the frame is prepared, while the queue is free for uploads. Two frames are in
    /// flight: all but the latest one have finished.
    fn prepare(&mut self, format: vk::Format) -> Result<()>;

    /// Records draws inside dynamic rendering to the swapchain image, which has no depth. An error
    /// is reported when the frame is submitted.
    fn record(&mut self, commands: vk::CommandBuffer, extent: vk::Extent2D) -> Result<()>;
}

impl PresentPass {
    pub fn record(&self, recorder: &mut Recorder, WindowImage { view, overlay }: WindowImage) {
        recorder.begin_pass("present");
        recorder.begin_rendering(view.area(), &[Attachment::stored(view, self.load)], None);
        recorder.bind_pipeline(&self.pipeline);
        recorder.bind_set(SET_PASS, &self.set);
        recorder.set_raster_state(RasterState::default());
        recorder.set_viewport(self.area, self.area);
        recorder.push_constants(&self.constants);
        recorder.draw_fullscreen();
        if let Some(overlay) = overlay {
            recorder.with_command_buffer(|commands| overlay.record(commands, view.area().extent));
        }
        recorder.end_rendering();
        recorder.end_pass();
    }
}
