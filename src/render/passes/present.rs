//! Reads the picture and writes the swapchain's image, with the viewer's panel on top.

use std::sync::Arc;

use ash::vk;

use crate::Result;
use crate::gpu::{Attachment, GraphicsState, ImageView, Load, RasterState, Recorder, choose};
use crate::render::constants::SET_MAPS;
use crate::render::frame::Picture;
use crate::render::kit::Kit;
use crate::render::pipelines::PipelineKey;
use crate::render::shaders;
use crate::render::variant::Variant;

/// What draws over the picture in a window.
pub trait Overlay {
    /// Called before the frame is recorded, while the queue is free for uploads. Two frames are in
    /// flight: all but the latest one have finished.
    fn prepare(&mut self, format: vk::Format) -> Result<()>;

    /// Records draws inside dynamic rendering to the swapchain image, which has no depth.
    fn record(&mut self, commands: vk::CommandBuffer, extent: vk::Extent2D) -> Result<()>;
}

pub fn record(
    recorder: &mut Recorder,
    kit: &mut Kit,
    picture: &Picture,
    window: &Arc<ImageView>,
    overlay: Option<&mut dyn Overlay>,
) -> Result<()> {
    let pipeline = kit.pipelines.graphics(&PipelineKey {
        vertex: shaders::FULLSCREEN_VERT.with(&[]),
        fragment: Some(shaders::PRESENT_FRAG.with(&[])),
        variant: Variant {
            gamma: (!choose::encodes_srgb(window.format)).into(),
            see_through: picture.see_through.into(),
            ..Variant::default()
        },
        state: GraphicsState { colors: vec![window.format], ..GraphicsState::default() },
    })?;
    let inputs = kit.inputs(&[&picture.image])?;
    recorder.pass("present", |recorder| {
        recorder.rendering(window.area(), &[Attachment::stored(window, Load::Nothing)], None, |recorder| {
            recorder.bind_pipeline(&pipeline);
            recorder.bind_set(SET_MAPS, &inputs, &[]);
            recorder.set_raster_state(RasterState::default());
            recorder.draw_triangle();
            overlay.map_or(Ok(()), |overlay| {
                recorder.lend(|commands| overlay.record(commands, window.area().extent))
            })
        })
    })
}
