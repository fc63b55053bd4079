//! Chooses the shaders, specialization constants and fixed-function state that a view's pipelines share. It only
//! describes pipelines; `pipeline/cache.rs` compiles them. Each feature adds its own to [`ViewPipelines`].

use ash::vk::CullModeFlags;

use super::config::{FilmContent, PassConfig};
use super::surface_shaders::{SurfaceShaders, draw_set, with_vertex_input};
use crate::gpu::{Capabilities, GraphicsState, RasterState, choose};
use crate::render::pipeline::constants::*;
use crate::render::pipeline::shaders::{self, ShaderVariant};
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SetKind, Specialization};
use crate::render::resources::{Attribute, Instance};
use crate::render::snapshot::{PreparedScene, Primitive};
use crate::scene::{Cull, FogDistance, FogMode, FogStage, LightKind};

/// How a pass draws one primitive.
pub struct DrawState {
    /// A draw call for each pipeline. Only some blend modes need several, on a device without dual-source blending.
    pub pipelines: Vec<PipelineKey>,
    /// The vertex streams that follow the instances.
    pub attributes: &'static [Attribute],
    pub raster: RasterState,
    pub back_faces_first: bool,
}

pub struct ViewPipelines<'a> {
    pub device: &'a Capabilities,
    pub scene: &'a PreparedScene<'a>,
    pub config: &'a PassConfig,
    /// The constants that all the view's pipelines share: the camera, the fog and the lights. `traced` and
    /// `reflects` say here only that a surface may have those features.
    pub specialization: Specialization,
}

impl<'a> ViewPipelines<'a> {
    pub fn new(device: &'a Capabilities, scene: &'a PreparedScene, config: &'a PassConfig) -> Self {
        let (fog, gamma) = (scene.source.world_fog(), config.attachments.gamma);
        let (volumetrics, volumes, [fog_shadow_grid, tint_grid, diffuse_light_grid]) =
            (&scene.volumetrics, &scene.volumes, scene.volumetrics.grid_places());
        let [reflected_image, transmitted_image, fine_fog_image] = scene.screen_image_places();
        let SetKind::View { shadow_maps, grids, screen_images, refraction_images } = scene.view_set() else {
            unreachable!("it is a view's set")
        };
        let specialization = Specialization {
            gamma: gamma.into(),
            orthographic: config.orthographic.into(),
            samples: config.attachments.samples,
            up_axis: scene.source.up_axis() as u32,
            mirrored: config.mirrored.into(),
            dither: (config.dither && gamma).into(),
            environment: scene.source.is_lit_by_environment().into(),
            occluded: scene.tracing.occlusion.into(),
            peeled: config.is_refraction_view.into(),
            traced: (scene.tracing.glass && config.refraction).into(),
            reflects: (!config.is_refraction_view).into(),
            encode: config.shaders_encode_srgb().into(),
            fog_mode: match fog.map_or(FogMode::None, |fog| fog.mode) {
                FogMode::Linear => FOG_LINEAR,
                FogMode::Exp => FOG_EXP,
                FogMode::Exp2 => FOG_EXP2,
                FogMode::Height => FOG_HEIGHT,
                FogMode::None => FOG_NONE,
            },
            fog_by_depth: fog
                .is_some_and(|fog| {
                    fog.distance == FogDistance::Depth && !(config.atmosphere && fog.is_medium())
                })
                .into(),
            fog_stage: match fog.map(|fog| fog.stage).unwrap_or_default() {
                FogStage::Pixel => STAGE_PIXEL,
                FogStage::Vertex => STAGE_VERTEX,
                FogStage::VertexColor => STAGE_VERTEX_COLOR,
            },
            volume_count: volumes.len() as u32,
            scatter: config.scatter.into(),
            marched: volumetrics.is_marched(config.scatter).into(),
            shaped: volumetrics.is_shaped.into(),
            fog_noise: fog.is_some_and(|fog| fog.active_noise().is_some()).into(),
            volume_noise: volumes.iter().any(|volume| volume.noise.is_some()).into(),
            density_maps: volumes.iter().any(|volume| volume.map.is_some()).into(),
            transfer_functions: volumetrics.has_transfer_functions.into(),
            colored_fog: volumetrics.is_colored.into(),
            mixed_media: scene.source.has_mixed_media().into(),
            self_shadow: volumetrics.self_shadow.into(),
            light_class: light_class(device, scene),
            local_lights: scene.lights.iter().any(|light| light.kind != LightKind::Directional).into(),
            classic_lights: scene
                .lights
                .iter()
                .any(|light| light.attenuation.is_some() || light.falloff.is_some())
                .into(),
            shadow_count: scene.shadowed_lights().len() as u32,
            cascaded: config.cascades.into(),
            cube_maps: scene.shadowed_lights().iter().any(|light| light.kind == LightKind::Point).into(),
            soft_shadows: volumetrics.soft_lights,
            tinted_shadows: volumetrics.tinted_lights,
            shadow_map_count: shadow_maps,
            grid_count: grids,
            fog_shadow_grid,
            tint_grid,
            diffuse_light_grid,
            screen_image_count: screen_images,
            reflected_image,
            transmitted_image,
            fine_fog_image,
            refraction_image_count: refraction_images,
            ..Specialization::new(&device.quirks)
        };
        Self { device, scene, config, specialization }
    }

    /// How the shadow pass draws a primitive. Only an alpha-tested one needs its material.
    pub fn caster(&self, primitive: &Primitive) -> DrawState {
        use Attribute::*;
        let masked = primitive.surface.alpha_cutoff.is_some();
        let mut maps = [None; MAX_MAPS as usize];
        maps[0] = primitive.surface.texture.filter(|_| masked);
        let attributes: &[_] = if masked { &[Position, Uv, SecondUv, Color] } else { &[Position] };
        let depth = Some(choose::sampled_depth_format(self.device));
        let state = GraphicsState { depth, ..GraphicsState::default() };
        let material = if masked { SetKind::Material { maps: 1 } } else { SetKind::Unused };
        let key = PipelineKey {
            program: Program::Graphics {
                vertex: shaders::CASTER_VERT.with(&[
                    ("MASKED", masked),
                    ("SPRITE", primitive.sprites.is_some()),
                    ("DEFORMED", primitive.part.is_deformed()),
                ]),
                fragment: masked.then(|| shaders::CASTER_FRAG.with(&[])),
                state: with_vertex_input(state, primitive, attributes, Instance::stream(false, masked)),
            },
            specialization: Specialization {
                vertex_color_form: (masked && !primitive.part.geometry.vertices.colors.is_empty()).into(),
                ..Specialization::default().with_maps(maps)
            },
            layout: LayoutKey { material, draw: draw_set(primitive), ..LayoutKey::NO_SETS },
        };
        // Both sides cast shadows, whichever the camera culls. The slope-scaled bias prevents shadow acne.
        let raster =
            RasterState { depth_test: true, depth_write: true, slope_bias: -1.0, ..RasterState::default() };
        DrawState { pipelines: vec![key], attributes, raster, back_faces_first: false }
    }

    /// Draws a primitive's depth as the camera sees it, with the shadow caster's shaders.
    pub fn occluder(&self, primitive: &Primitive) -> DrawState {
        DrawState { raster: self.raster_state(primitive), ..self.caster(primitive) }
    }

    /// The constants that say how light becomes the picture's bytes.
    pub fn display(&self) -> Specialization {
        let config = self.config;
        Specialization {
            gamma: config.attachments.gamma.into(),
            dither: config.dither.into(),
            tone_map: config.tone_map,
            see_through: config.see_through.into(),
            untoned_background: config.untoned_background.is_some().into(),
            untoned_backdrop: config.untoned_backdrop.into(),
            film: match config.film {
                None => FILM_NONE,
                Some(FilmContent::ToneMapped) => FILM_TONE_MAPPED,
                Some(FilmContent::Radiance) => FILM_RADIANCE,
            },
            ..Specialization::new(&self.device.quirks)
        }
    }

    /// The layout of a pass that tone-maps.
    pub fn display_layout(&self) -> LayoutKey {
        LayoutKey {
            draw: if self.config.untoned_backdrop { SetKind::Backdrop } else { SetKind::Unused },
            ..LayoutKey::NO_SETS
        }
    }

    pub fn layout(&self) -> LayoutKey {
        LayoutKey { view: self.scene.view_set(), ..LayoutKey::NO_SETS }
    }

    pub fn scene_attachments(&self) -> GraphicsState {
        GraphicsState {
            samples: self.config.attachments.samples,
            colors: vec![self.config.attachments.color_format(self.config.color_target)],
            depth: Some(self.config.attachments.depth_format(self.device)),
            ..GraphicsState::default()
        }
    }

    pub fn depth_only(&self) -> GraphicsState {
        GraphicsState { colors: Vec::new(), ..self.scene_attachments() }
    }

    pub fn raster_state(&self, primitive: &Primitive) -> RasterState {
        let surface = &primitive.surface;
        RasterState {
            cull: match surface.cull {
                // Whichever way the view or its size mirrors a sprite, it faces the eye.
                _ if primitive.sprites.is_some() => CullModeFlags::NONE,
                Cull::Back => CullModeFlags::BACK,
                Cull::Front => CullModeFlags::FRONT,
                Cull::None => CullModeFlags::NONE,
            },
            mirrored: false,
            depth_test: surface.depth_test,
            depth_write: surface.depth_write,
            // Bias a blended surface to win over a coplanar opaque one. Both slopes may add to the error.
            // With a `depth_bias`, the shader applies this bias.
            slope_bias: if surface.is_opaque() || surface.depth_bias != 0.0 {
                0.0
            } else {
                2.0 * choose::tie_sub_pixels(self.device) as f32 / 1024.0
            },
            blend_constant: primitive.blend_constant(self.scene.source.color_space).into(),
        }
    }

    pub fn surface_shaders<'p>(&self, primitive: &'p Primitive) -> SurfaceShaders<'p> {
        let mut chosen = SurfaceShaders::new(primitive, self.specialization, self.layout());
        if primitive.surface.depth_bias != 0.0 {
            chosen.specialization.tie_sub_pixels = choose::tie_sub_pixels(self.device);
        }
        chosen
    }
}

pub fn fullscreen(fragment: ShaderVariant, state: GraphicsState) -> Program {
    Program::Graphics { vertex: shaders::FULLSCREEN_VERT.with(&[]), fragment: Some(fragment), state }
}

/// Pipelines are shared by all counts of lights from two on, so that a batch of varied scenes compiles few.
fn light_class(device: &Capabilities, scene: &PreparedScene) -> u32 {
    // In a small picture, the compile would cost more than it saves.
    let is_large = scene.size[0] * scene.size[1] >= 1 << 18;
    let max_unrolled = if device.quirks.unrolls_few_lights && is_large { 3 } else { 1 };
    Some(scene.lights.len() as u32).filter(|&count| count <= max_unrolled).unwrap_or(LIGHTS_MANY)
}
