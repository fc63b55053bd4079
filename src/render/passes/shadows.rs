//! Writes each light's shadow map: the depth of the casters nearest to it.

use std::sync::Arc;

use ash::vk;

use crate::Result;
use crate::gpu::{Attachment, GraphicsState, ImageView, Load, RasterState, Recorder};
use crate::render::assets::Attribute::{Color, Position, SecondUv, Uv};
use crate::render::draws::{DrawList, Method};
use crate::render::host::Kind;
use crate::render::kit::Kit;
use crate::render::shaders;
use crate::render::variant::Variant;
use crate::render::view::View;

pub fn record(recorder: &mut Recorder, kit: &mut Kit, view: &View, maps: &[Arc<ImageView>]) -> Result<()> {
    recorder.pass("shadows", |recorder| {
        for (map, cascades) in maps.iter().zip(&view.casters) {
            let lists = cascades.iter().map(|sight| {
                DrawList::new(kit, view, sight, &sight.batches.opaque, |kind| method(kind, map.format))
            });
            let lists = lists.collect::<Result<Vec<_>>>()?;
            lists[0].bind_any_pipeline(recorder);
            // Four cascades lie two by two.
            let across = cascades.len().isqrt() as u32;
            let side = view.shadow_side / across;
            recorder.rendering(
                map.area(),
                &[],
                Some(Attachment::stored(map, Load::Clear([0.0; 4]))),
                |recorder| {
                    for ((sight, list), index) in cascades.iter().zip(&lists).zip(0..) {
                        let offset = vk::Offset2D {
                            x: (index % across * side) as i32,
                            y: (index / across * side) as i32,
                        };
                        let area = vk::Rect2D { offset, extent: vk::Extent2D { width: side, height: side } };
                        recorder.set_viewport(area, area);
                        recorder.push_constants(&sight.frustum.clip_from_offset());
                        list.record(recorder);
                    }
                },
            );
        }
        Ok(())
    })
}

fn method(kind: &Kind, format: vk::Format) -> Method {
    let masked = kind.surface.alpha_cutoff.is_some();
    let Variant { maps, vertex_colors, .. } =
        if masked { Variant::default().for_surface(kind) } else { Variant::default() };
    let variant = Variant { maps, vertex_colors, ..Variant::default() };
    let state = GraphicsState { depth: Some(format), slope_bias: true, ..GraphicsState::default() };
    Method {
        vertex: shaders::CASTER_VERT.with(&[("MASKED", masked)]),
        attributes: if masked { &[Position, Uv, SecondUv, Color] } else { &[Position] },
        ranked: false,
        steps: vec![(masked.then(|| shaders::CASTER_FRAG.with(&[])), variant, state)],
        // Both sides block light, whichever the camera is shown.
        raster: RasterState { depth_test: true, depth_write: true, ..RasterState::default() },
        back_faces_first: false,
    }
}
