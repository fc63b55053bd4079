//! Draws a lit backdrop into the shadow maps.
//!
//! Shaders: `backdrop_caster.vert`.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3A};

use crate::Result;
use crate::gpu::{DescriptorSet, GraphicsState, Pipeline, RasterState, Recorder, choose};
use crate::render::frustum::Frustum;
use crate::render::pipeline::constants::SET_DRAW;
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SetKind, Specialization, shaders};
use crate::render::view::{FrameContext, View};

/// The most quads along the picture's longer side.
const MAX_CELLS: u32 = 512;

/// Matches `backdrop_caster.vert`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Constants {
    map_from_picture: [f32; 16],
    cell: u32,
    columns: u32,
}

#[derive(Clone)]
pub struct BackdropCaster {
    pipeline: Arc<Pipeline>,
    set: Arc<DescriptorSet>,
    offset_from_picture: Mat4,
    cell: u32,
    quads: [u32; 2],
}

impl BackdropCaster {
    /// Returns `None` unless the view shows a lit backdrop.
    pub fn prepare(frame: &mut FrameContext, view: &View) -> Result<Option<Self>> {
        if !view.config.shows_backdrop || frame.scene.lit_backdrop().is_none() {
            return Ok(None);
        }
        let Frustum { origin, forward, right, down, shift, orthographic, .. } = view.viewpoint.frustum;
        let to_corner = -(1.0 + shift.x) * right - (1.0 + shift.y) * down;
        let (along, start) =
            if orthographic { (forward, origin + to_corner) } else { (forward + to_corner, origin) };
        let column = |vector: Vec3A| vector.extend(0.0);
        let state = GraphicsState {
            depth: Some(choose::sampled_depth_format(&frame.resources.device.capabilities)),
            ..GraphicsState::default()
        };
        let key = PipelineKey {
            program: Program::Graphics {
                vertex: shaders::BACKDROP_CASTER_VERT.with(&[]),
                fragment: None,
                state,
            },
            specialization: Specialization { orthographic: orthographic.into(), ..Specialization::default() },
            layout: LayoutKey { draw: SetKind::Backdrop, ..LayoutKey::NO_SETS },
        };
        let cell = view.desc.size[0].max(view.desc.size[1]).div_ceil(MAX_CELLS);
        Ok(Some(Self {
            pipeline: frame.resources.pipelines.get(&key)?,
            set: frame.resources.backdrop_set()?,
            offset_from_picture: Mat4::from_cols(
                column(2.0 * right),
                column(2.0 * down),
                column(along),
                start.extend(1.0),
            ),
            cell,
            quads: view.desc.size.map(|side| side.div_ceil(cell)),
        }))
    }

    pub fn record(&self, recorder: &mut Recorder, map_from_offset: Mat4) {
        let (cell, [columns, rows]) = (self.cell, self.quads);
        recorder.bind_pipeline(&self.pipeline);
        recorder.bind_set(SET_DRAW, &self.set);
        let map_from_picture = (map_from_offset * self.offset_from_picture).to_cols_array();
        recorder.push_constants(&Constants { map_from_picture, cell, columns });
        recorder.set_raster_state(RasterState {
            depth_test: true,
            depth_write: true,
            slope_bias: -1.0,
            ..RasterState::default()
        });
        recorder.draw(6 * columns * rows);
    }
}
