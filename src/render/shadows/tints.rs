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
use crate::render::view::{
    DrawState, FrameContext, GridPass, SurfaceShaders, View, ViewBlock, ViewImages, ViewPipelines, draw_list,
    view_set,
};

const PREVIOUS_LAYER: SetKind = SetKind::Pass { inputs: 1, lists: false };
const ALL_LAYERS: SetKind = SetKind::Pass { inputs: TINT_LAYERS, lists: false };

pub fn prepare_tints(frame: &mut FrameContext, view: &View, fit: &ShadowFit) -> Result<Vec<TintPass>> {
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
        let mut faces = Vec::new();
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
        }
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
            merge: GridPass::new(frame.resources, "tint map", &merge(place), None, &tints, &inputs)?,
        });
    }
    Ok(passes)
}

/// The merge pipeline for the light with index `place` among those with tint maps.
fn merge(place: u32) -> PipelineKey {
    PipelineKey {
        program: Program::Compute(shaders::TINT_MERGE_COMP.with(&[])),
        specialization: Specialization { channel: place, ..Specialization::default() },
        layout: LayoutKey {
            pass: SetKind::Grid { inputs: 2 * TINT_LAYERS, density_maps: false },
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
