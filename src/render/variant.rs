//! What a pipeline is specialised for.

use bytemuck::{Pod, Zeroable};

use super::constants::*;
use super::host::{Inventory, Kind, Plan};
use crate::scene::{Cull, FogDistance, FogMode, FogStage, LightKind, Shading};

/// The specialization constants of `shaders/variant.glsl`, in the order of their ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Variant {
    pub gamma: u32,
    pub orthographic: u32,
    pub samples: u32,
    pub dither: u32,
    pub encode: u32,
    pub layers: u32,
    pub pools: u32,
    pub carry: u32,
    pub one_depth: u32,

    pub fog_mode: u32,
    pub fog_by_depth: u32,
    pub fog_stage: u32,
    pub volume_count: u32,
    pub scatter: u32,

    pub light_count: u32,
    pub local_lights: u32,
    pub shadow_count: u32,
    pub cascaded: u32,

    pub shading: u32,
    pub shiny: u32,
    pub glows: u32,
    pub maps: u32,
    pub uv_transforms: u32,
    pub normals: u32,
    pub vertex_colors: u32,
    pub back_faces: u32,
    pub cut_out: u32,
    pub form: u32,
    pub fog_share: u32,
    pub channel: u32,

    pub tone_map: u32,
    pub see_through: u32,
    pub to_texture: u32,
    pub long_lists: u32,
}

impl Variant {
    /// The part that all of a view's pipelines share.
    pub fn of_view(inventory: &Inventory, plan: &Plan, orthographic: bool, cascaded: bool) -> Self {
        let (scene, lights) = (inventory.scene, &inventory.lights);
        let fog = scene.world_fog();
        let fog_mode = fog.map_or(FOG_NONE, |fog| match fog.mode {
            FogMode::Linear if fog.start == fog.end => FOG_STEP,
            FogMode::Linear => FOG_LINEAR,
            FogMode::Exp => FOG_EXP,
            FogMode::Exp2 => FOG_EXP2,
            FogMode::Height => FOG_HEIGHT,
            FogMode::None => FOG_NONE,
        });
        let by_depth = fog.is_some_and(|fog| fog.distance == FogDistance::Depth) && !scene.has_atmosphere();
        Self {
            gamma: plan.gamma.into(),
            orthographic: orthographic.into(),
            samples: plan.samples,
            dither: (plan.dither && plan.gamma).into(),
            encode: plan.encodes.into(),
            fog_mode,
            fog_by_depth: by_depth.into(),
            fog_stage: match fog.map(|fog| fog.stage).unwrap_or_default() {
                FogStage::Pixel => STAGE_PIXEL,
                FogStage::Vertex => STAGE_VERTEX,
                FogStage::VertexColor => STAGE_VERTEX_COLOR,
            },
            volume_count: inventory.volumes().count() as u32,
            scatter: (inventory.scatter() > 0.0).into(),
            light_count: lights.len() as u32,
            local_lights: lights.iter().any(|light| light.kind != LightKind::Directional).into(),
            shadow_count: inventory.shadowed_lights().len() as u32,
            cascaded: cascaded.into(),
            ..Self::default()
        }
    }

    /// Adds what `kind` uses and clears what it ignores, so that fewer pipelines are made.
    pub fn for_surface(mut self, kind: &Kind) -> Self {
        let (surface, vertices) = (&kind.surface, &kind.part.geometry.vertices);
        let lit = surface.shading != Shading::Unlit;
        if !kind.blending.fogged {
            (self.fog_mode, self.fog_by_depth, self.fog_stage) = (FOG_NONE, 0, STAGE_PIXEL);
            (self.volume_count, self.scatter) = (0, 0);
        }
        if !lit && self.scatter == 0 {
            (self.light_count, self.local_lights, self.shadow_count, self.cascaded) = (0, 0, 0, 0);
        }
        Self {
            shading: match surface.shading {
                Shading::Unlit => SHADING_UNLIT,
                Shading::Phong => SHADING_PHONG,
                Shading::Pbr => SHADING_PBR,
            },
            shiny: (surface.shading == Shading::Phong && !surface.specular.is_black()).into(),
            glows: (lit && !surface.emissive.is_black()).into(),
            maps: kind.maps().iter().rev().fold(0, |bits, map| bits << 1 | u32::from(map.is_some())),
            uv_transforms: kind.transforms_uvs().into(),
            normals: (lit && !vertices.normals.is_empty()).into(),
            vertex_colors: (!vertices.colors.is_empty()).into(),
            back_faces: (lit && surface.cull != Cull::Back).into(),
            cut_out: surface.alpha_cutoff.is_some().into(),
            form: kind.blending.form,
            fog_share: kind.blending.fog_share,
            ..self
        }
    }

    pub fn constants(&self) -> &[u32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }
}
