//! Reads the picture and writes the swapchain's image.
//!
//! Shaders: `fullscreen.vert` and `present.frag`.

use std::sync::Arc;

use ash::vk;
use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::gpu::{
    Attachment, Descriptor, DescriptorSet, GraphicsState, ImageView, Load, Pipeline, RasterState, Recorder,
    choose,
};
use crate::render::pipeline::constants::SET_PASS;
use crate::render::pipeline::{LayoutKey, PipelineKey, SetKind, Specialization, shaders};
use crate::render::resources::Resources;
use crate::render::view::fullscreen;
use crate::scene::decode_srgb;

/// The sRGB grey of the window around the picture. It is also the background of the viewer's panel.
pub const SURROUND: u8 = 27;

pub struct PresentPass {
    pipeline: Arc<Pipeline>,
    /// The descriptor set with the picture.
    set: Arc<DescriptorSet>,
    /// The picture's part of the window.
    area: vk::Rect2D,
    constants: PresentConstants,
    /// The load operation, which clears the rest of the window.
    load: Load,
}

/// Matches `present.frag`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PresentConstants {
    pub corner: [i32; 2],
    pub size: [f32; 2],
    pub see_through: u32,
}

impl PresentPass {
    /// Stretches `picture` over `area` of a swapchain with this format and size.
    pub fn new(
        resources: &mut Resources,
        picture: &Arc<ImageView>,
        see_through: bool,
        (format, window_size): (vk::Format, [u32; 2]),
        area: vk::Rect2D,
    ) -> Result<Self> {
        let (size, inputs) =
            ([area.extent.width, area.extent.height], SetKind::Pass { inputs: 1, lists: false });
        let state = GraphicsState { colors: vec![format], ..GraphicsState::default() };
        let key = PipelineKey {
            program: fullscreen(shaders::PRESENT_FRAG.with(&[]), state),
            specialization: Specialization {
                gamma: (!choose::encodes_srgb(format)).into(),
                ..Default::default()
            },
            layout: LayoutKey { pass: inputs, ..LayoutKey::NO_SETS },
        };
        let sampler =
            if picture.size() == size { &resources.samplers.fetch } else { &resources.samplers.linear }
                .clone();
        let grey = f32::from(SURROUND) / 255.0;
        let grey = if choose::encodes_srgb(format) { decode_srgb(grey) } else { grey };
        Ok(Self {
            pipeline: resources.pipelines.get(&key)?,
            set: resources.set(inputs, &[Descriptor::Sampled(picture, &sampler)])?,
            area,
            constants: PresentConstants {
                corner: [area.offset.x, area.offset.y],
                size: size.map(|side| side as f32),
                see_through: see_through.into(),
            },
            load: if size == window_size { Load::Nothing } else { Load::Clear([grey, grey, grey, 1.0]) },
        })
    }

    /// `view` is the swapchain's image. `draw_over` records further draws to it.
    pub fn record(
        &self,
        recorder: &mut Recorder,
        view: &Arc<ImageView>,
        draw_over: impl FnOnce(&mut Recorder),
    ) {
        recorder.begin_pass("present");
        recorder.begin_rendering(view.area(), &[Attachment::stored(view, self.load)], None);
        recorder.bind_pipeline(&self.pipeline);
        recorder.bind_set(SET_PASS, &self.set);
        recorder.set_raster_state(RasterState::default());
        recorder.set_viewport(self.area, self.area);
        recorder.push_constants(&self.constants);
        recorder.draw_fullscreen();
        draw_over(recorder);
        recorder.end_rendering();
        recorder.end_pass();
    }
}
