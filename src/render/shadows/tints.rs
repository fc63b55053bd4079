//! Prepares the tint maps: what the blended surfaces let through of each light with `tinted_shadows`.

use ash::vk::{BlendFactor as Factor, BlendOp};

use super::fit::{FittedMap, ShadowFit, area_of};
use super::prepare::cull_casters;
use super::tint_pass::{TintFace, TintLayer, TintPass};
use crate::Result;
use crate::gpu::{BlendState, Descriptor, GraphicsState, RasterState, choose};
use crate::render::pipeline::constants::TINT_LAYERS;
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SUM, SetKind, Specialization, shaders};
use crate::render::resources::{FLOAT16_FORMAT, LightMaps, Placeholder};
use crate::render::snapshot::{Primitive, RenderPhase};
use crate::render::splats::{self, Face, SplatBuffers};
use crate::render::view::{
    DrawState, FrameContext, GridPass, SurfaceShaders, View, ViewBlock, ViewImages, ViewPipelines, draw_list,
    view_set,
};

const PREVIOUS_LAYER: SetKind = SetKind::Pass { inputs: 1, lists: false };
const ALL_LAYERS: SetKind = SetKind::Pass { inputs: TINT_LAYERS, lists: false };

pub fn prepare_tints(
    frame: &mut FrameContext,
    view: &View,
    fit: &ShadowFit,
    buffers: &mut SplatBuffers,
) -> Result<Vec<TintPass>> {
    let LightMaps { tints, tint_depths: depths, tint_colors: colors, .. } =
        frame.resources.light_maps.clone();
    let Some(tints) = tints else { return Ok(Vec::new()) };
    let (nearest, none) =
        (frame.resources.samplers.fetch.clone(), frame.resources.placeholder(Placeholder::Floats)?);
    let sampled = |image| Descriptor::Sampled(image, &nearest);
    let inputs: Vec<_> = depths.iter().chain(&colors).map(sampled).collect();

    let mut passes = Vec::new();
    for (map @ FittedMap { frusta, .. }, place) in
        fit.tints.iter().filter(|map| !map.frusta.is_empty()).zip(0..)
    {
        let (mut faces, mut all_casters) = (Vec::new(), Vec::new());
        for (frustum, index) in frusta.iter().zip(0..) {
            let casters = cull_casters(frame, view, (map, *frustum), |it| it.tints_light())?;
            let uniforms = ViewBlock::seen_by_light(frustum);
            let mut draws =
                |peels| draw_list(frame, &casters, RenderPhase::Opaque, |it| view.pipelines.tint(it, peels));
            faces.push(TintFace {
                area: area_of(index, frusta.len(), fit.tint_side),
                depth_draws: draws(true)?,
                color_draws: draws(false)?,
                view_set: view_set(frame, SetKind::BASIC_VIEW, &uniforms, &ViewImages::default())?,
            });
            all_casters.push(casters);
        }
        let of_splats = faces
            .iter()
            .zip(&all_casters)
            .map(|(TintFace { area, view_set, .. }, visible)| Face { visible, view_set, area: *area });
        let splats = (frame.scene.splats > 0)
            .then(|| splats::prepare_for_light(frame, &Vec::from_iter(of_splats), fit.tint_side, buffers));
        let splats = splats.transpose()?;
        let key = merge(place, splats.as_ref().map_or(0, |pass| pass.tile));
        let merge = GridPass::new(frame.resources, "tint map", &key, None, &tints, &inputs)?;
        let layers = depths.iter().zip([&none].into_iter().chain(&depths)).map(|(depth, before)| {
            Ok(TintLayer {
                depth: depth.clone(),
                set: frame.resources.set(PREVIOUS_LAYER, &[sampled(before)])?,
            })
        });
        passes.push(TintPass {
            layers: layers.collect::<Result<_>>()?,
            colors: colors.clone(),
            set: frame.resources.set(ALL_LAYERS, &inputs[..depths.len()])?,
            faces,
            merge: GridPass { splats: splats.as_ref().map(|pass| pass.set.clone()), ..merge },
            splats,
        });
    }
    Ok(passes)
}

/// The merge pipeline for the light with index `place` among those with tint maps.
fn merge(place: u32, splat_tile: u32) -> PipelineKey {
    PipelineKey {
        program: Program::Compute(shaders::TINT_MERGE_COMP.with(&[])),
        specialization: Specialization { channel: place, splat_tile, ..Specialization::default() },
        layout: LayoutKey {
            pass: SetKind::Grid { inputs: 2 * TINT_LAYERS, density_maps: false },
            material: if splat_tile > 0 { SetKind::SortedSplats } else { SetKind::Unused },
            ..LayoutKey::NO_SETS
        },
    }
}

impl ViewPipelines<'_> {
    /// How the tint pass draws a primitive: for a layer's depth if it `peels`, and otherwise for transmittance.
    pub fn tint(&self, primitive: &Primitive, peels: bool) -> DrawState {
        let view = Specialization {
            gamma: self.specialization.gamma,
            samples: 1,
            orthographic: 1,
            ..Specialization::new(&self.device.quirks)
        };
        let layout = LayoutKey {
            view: SetKind::BASIC_VIEW,
            pass: if peels { PREVIOUS_LAYER } else { ALL_LAYERS },
            ..LayoutKey::NO_SETS
        };
        let chosen = SurfaceShaders::new(primitive, view, layout).seen_by_light();
        let state = match peels {
            true => GraphicsState {
                depth: Some(choose::sampled_depth_format(self.device)),
                ..GraphicsState::default()
            },
            false => GraphicsState {
                colors: vec![FLOAT16_FORMAT; TINT_LAYERS as usize],
                blend: Some(BlendState {
                    color: (BlendOp::ADD, Factor::ZERO, Factor::SRC_COLOR),
                    alpha: SUM,
                }),
                ..GraphicsState::default()
            },
        };
        let key = chosen.key(&shaders::TINT_FRAG, &[("PEEL", peels)], false, state);
        // Light passes through both sides, whichever side the camera culls.
        let raster = RasterState { depth_test: peels, depth_write: peels, ..RasterState::default() };
        DrawState { pipelines: vec![key], attributes: chosen.attributes(), raster, back_faces_first: false }
    }
}
