//! Reads the scene's colour and any sums or lists, and writes the picture's bytes or a target's texels.

use std::sync::Arc;

use crate::Result;
use crate::gpu::{
    Attachment, DescriptorSet, GraphicsState, ImageView, Load, Pipeline, RasterState, Recorder,
};
use crate::render::canvas::Canvas;
use crate::render::constants::{SET_FRAGMENTS, SET_MAPS};
use crate::render::fragments::Lists;
use crate::render::kit::Kit;
use crate::render::pipelines::PipelineKey;
use crate::render::shaders;
use crate::render::variant::Variant;
use crate::render::view::View;

/// Made once, and recorded for each tile.
pub struct Output<'a> {
    pipeline: Arc<Pipeline>,
    inputs: Arc<DescriptorSet>,
    lists: Option<&'a Lists>,
    image: &'a Arc<ImageView>,
}

impl<'a> Output<'a> {
    pub fn new(kit: &mut Kit, view: &View, canvas: &'a Canvas, lists: Option<&'a Lists>) -> Result<Self> {
        let plan = &view.plan;
        let key = PipelineKey {
            vertex: shaders::FULLSCREEN_VERT.with(&[]),
            fragment: Some(
                shaders::OUTPUT_FRAG.with(&[("MULTISAMPLED", plan.samples > 1), ("EXACT", lists.is_some())]),
            ),
            variant: Variant {
                gamma: plan.gamma.into(),
                samples: plan.samples,
                dither: plan.dither.into(),
                layers: plan.layers.constant(),
                tone_map: plan.tone_map.into(),
                see_through: plan.see_through.into(),
                to_texture: plan.is_target.into(),
                long_lists: lists.is_some_and(|lists| lists.tiling.long_lists).into(),
                ..Variant::default()
            },
            state: GraphicsState { colors: vec![canvas.output.format], ..GraphicsState::default() },
        };
        let images: Vec<_> =
            [canvas.color(plan)].into_iter().chain(canvas.sums(plan).into_iter().flatten()).collect();
        Ok(Self {
            pipeline: kit.pipelines.graphics(&key)?,
            inputs: kit.inputs(&images)?,
            lists,
            image: &canvas.output,
        })
    }

    /// Without lists there is one tile.
    pub fn record(&self, recorder: &mut Recorder, tile: usize) {
        let area = self.lists.map_or(self.image.area(), |lists| lists.tiling.tiles[tile].area());
        recorder.pass("output", |recorder| {
            recorder.rendering(area, &[Attachment::stored(self.image, Load::Nothing)], None, |recorder| {
                recorder.bind_pipeline(&self.pipeline);
                recorder.bind_set(SET_MAPS, &self.inputs, &[]);
                if let Some(lists) = self.lists {
                    recorder.bind_set(SET_FRAGMENTS, &lists.set, &[]);
                    recorder.push_constants(&lists.pushed(tile, 0));
                }
                recorder.set_raster_state(RasterState::default());
                recorder.draw_triangle();
            });
        });
    }
}
