//! Reads the picture and writes the swapchain's image, with the viewer's panel beside it.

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
use crate::scene::decode_srgb;

/// The sRGB grey of the window where the picture is not. The panel has no other background.
const SURROUND: f32 = 27.0 / 255.0;

/// What draws over the picture in a window.
pub trait Overlay {
    /// The part of a window of this size that the picture gets; never empty.
    fn picture_area(&self, window: [u32; 2]) -> vk::Rect2D;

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
    let encodes = choose::encodes_srgb(window.format);
    let pipeline = kit.pipelines.graphics(&PipelineKey {
        vertex: shaders::FULLSCREEN_VERT.with(&[]),
        fragment: Some(shaders::PRESENT_FRAG.with(&[])),
        variant: Variant {
            gamma: (!encodes).into(),
            see_through: picture.see_through.into(),
            ..Variant::default()
        },
        state: GraphicsState { colors: vec![window.format], ..GraphicsState::default() },
    })?;
    let inputs = kit.inputs(&[&picture.image])?;
    let area = overlay.as_ref().map_or(window.area(), |overlay| overlay.picture_area(window.size()));
    let grey = if encodes { decode_srgb(SURROUND) } else { SURROUND };
    let load = if area == window.area() { Load::Nothing } else { Load::Clear([grey, grey, grey, 1.0]) };
    recorder.pass("present", |recorder| {
        recorder.rendering(window.area(), &[Attachment::stored(window, load)], None, |recorder| {
            recorder.bind_pipeline(&pipeline);
            recorder.bind_set(SET_MAPS, &inputs, &[]);
            recorder.set_raster_state(RasterState::default());
            recorder.set_viewport(area, area);
            recorder.push_constants(&[area.offset.x, area.offset.y]);
            recorder.draw_triangle();
            overlay.map_or(Ok(()), |overlay| {
                recorder.lend(|commands| overlay.record(commands, window.area().extent))
            })
        })
    })
}
