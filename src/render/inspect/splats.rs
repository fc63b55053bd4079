//! Adds the splats to the data layers, or to a pixel's explanation.
//!
//! Shaders: `fullscreen.vert` and `inspect_splats.frag`.

use std::sync::Arc;

use crate::Result;
use crate::gpu::{DescriptorSet, GraphicsState, RasterState, Recorder};
use crate::render::forward::{FullscreenDraw, fullscreen_draw};
use crate::render::pipeline::constants::SET_SPLATS;
use crate::render::pipeline::{LayoutKey, PipelineKey, SetKind, Specialization, shaders};
use crate::render::splats::{self, Face, SplatBuffers, SplatPass};
use crate::render::view::{FrameContext, View, fullscreen};

pub struct InspectedSplats {
    /// Inspection keeps what fog hides, so it sorts the splats again.
    pub pass: SplatPass,
    draw: FullscreenDraw,
}

impl InspectedSplats {
    /// Returns `None` if the scene has no splats. A `state` without colour attachments is that of an explanation.
    pub fn prepare(
        frame: &mut FrameContext,
        view: &View,
        (face, constants): (Face, Specialization),
        (state, raster): (GraphicsState, RasterState),
        buffers: &mut SplatBuffers,
    ) -> Result<Option<Self>> {
        if frame.scene.splats == 0 {
            return Ok(None);
        }
        let (pass, explains) = (
            splats::prepare_for_inspection(frame, view, (face, constants), buffers)?,
            state.colors.is_empty(),
        );
        let key = PipelineKey {
            program: fullscreen(shaders::INSPECT_SPLATS_FRAG.with(&[("EXPLAIN", explains)]), state),
            specialization: Specialization { splat_tile: pass.tile, splat_details: 1, ..constants },
            layout: LayoutKey {
                pass: if explains { SetKind::Records } else { SetKind::Unused },
                material: SetKind::SortedSplats,
                ..view.pipelines.layout()
            },
        };
        Ok(Some(Self { pass, draw: fullscreen_draw(frame, &key, raster)? }))
    }

    pub fn record(
        &self,
        recorder: &mut Recorder,
        view: &Arc<DescriptorSet>,
        pass: Option<&Arc<DescriptorSet>>,
    ) {
        recorder.bind_pipeline(&self.draw.pipeline);
        recorder.bind_set(SET_SPLATS, &self.pass.set);
        self.draw.record(recorder, view, pass);
    }
}
