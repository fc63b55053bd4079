//! Chooses the shaders, specialization and fixed-function state of a view's main pipelines. It only
//! describes them; `pipeline/cache.rs` compiles them. `background`, `glass`, `light`, `occlusion` and `inspect`
//! add those of their own passes to [`ViewPipelines`].

use ash::vk::{self, CullModeFlags};

use super::PreparedScene;
use super::lent::Lent;
use super::pass_config::PassConfig;
use super::primitive::{Primitive, RenderPhase};
use super::surface_shaders::{SurfaceShaders, draw_set, with_vertex_input};
use crate::gpu::{BlendState, Capabilities, GraphicsState, RasterState, choose};
use crate::render::oit::OitMode;
use crate::render::pipeline::constants::*;
use crate::render::pipeline::shaders::{self, ShaderVariant};
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SUM, SetKind, Specialization};
use crate::render::resources::{Attribute, FLOAT16_FORMAT, FLOAT32_FORMAT, Instance};
use crate::scene::{Cull, FogDistance, FogMode, FogStage, LightKind, Transparency};

/// How a pass draws one primitive.
pub struct DrawState {
    /// One draw for each. Only some blends on a device without dual-source blending take several.
    pub pipelines: Vec<PipelineKey>,
    /// The vertex streams that follow the instances.
    pub attributes: &'static [Attribute],
    pub raster: RasterState,
    pub back_faces_first: bool,
}

/// The pipelines of one view.
pub struct ViewPipelines<'a> {
    pub(super) device: &'a Capabilities,
    pub(super) scene: &'a PreparedScene<'a>,
    pub(super) config: &'a PassConfig,
    /// What all of them share: the camera, the fog and the lights.
    pub(super) specialization: Specialization,
}

impl<'a> ViewPipelines<'a> {
    pub fn new(device: &'a Capabilities, scene: &'a PreparedScene, config: &'a PassConfig) -> Self {
        let (fog, gamma) = (scene.source.world_fog(), config.attachments.gamma);
        let (air, volumes, [fog_shadow_grid, tint_grid]) =
            (&scene.air, &scene.source.fog_volumes, scene.air.grid_places());
        let SetKind::View { shadow_maps, grids, .. } = scene.view_set(false) else {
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
            occluded: scene.source.occludes_environment().into(),
            peeled: config.is_refraction_view.into(),
            traced: (scene.transparency == Transparency::Exact).into(),
            encode: config.shaders_encode_srgb().into(),
            tone_map: if config.shaders_encode_srgb() { config.tone_map } else { TONE_NONE },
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
            volume_count: scene.source.fog_volumes.len() as u32,
            scatter: config.scatter.into(),
            marched: air.is_marched(config.scatter).into(),
            shaped: air.is_shaped.into(),
            fog_noise: fog.is_some_and(|fog| fog.active_noise().is_some()).into(),
            volume_noise: volumes.iter().any(|volume| volume.active_noise().is_some()).into(),
            density_maps: volumes.iter().any(|volume| volume.density_map.is_some()).into(),
            self_shadow: air.self_shadow.into(),
            light_class: (scene.lights.len() as u32).min(LIGHTS_MANY),
            local_lights: scene.lights.iter().any(|light| light.kind != LightKind::Directional).into(),
            classic_lights: scene
                .lights
                .iter()
                .any(|light| light.attenuation.is_some() || light.falloff.is_some())
                .into(),
            shadow_count: scene.shadowed_lights().len() as u32,
            cascaded: config.cascades.into(),
            cube_maps: scene.shadowed_lights().iter().any(|light| light.kind == LightKind::Point).into(),
            soft_shadows: air.soft_lights,
            tinted_shadows: air.tinted_lights,
            shadow_map_count: shadow_maps,
            grid_count: grids,
            fog_shadow_grid,
            tint_grid,
            ..Specialization::new(&device.quirks)
        };
        Self { device, scene, config, specialization }
    }

    /// For the scene pass: opaque, or with fixed-function blending.
    pub fn scene(&self, primitive: &Primitive) -> DrawState {
        let (surface, chosen) = (&primitive.surface, self.surface_shaders(primitive));
        let alpha_to_coverage =
            surface.alpha_cutoff.is_some() && surface.is_opaque() && self.specialization.samples > 1;
        let refracts = self.config.phase(self.scene, primitive) == RenderPhase::Refracting;
        let blending = if refracts { primitive.blending.refracted() } else { primitive.blending };
        let pipelines = blending.draws(self.device.dual_source_blending).into_iter().map(|draw| {
            let switches = [
                ("FRAG_DEPTH", surface.depth_bias != 0.0),
                ("DUAL_SOURCE", draw.dual_source),
                ("COVERAGE", alpha_to_coverage),
            ];
            let state =
                GraphicsState { blend: draw.state, channels: draw.channels, ..self.scene_attachments() };
            let mut key = chosen.key(chosen.fragment(&shaders::SCENE_FRAG, &switches), false, state);
            (key.specialization.channel, key.specialization.form) = (draw.channel, blending.form);
            key
        });
        DrawState {
            pipelines: pipelines.collect(),
            attributes: chosen.attributes(),
            raster: RasterState {
                depth_write: surface.depth_write || refracts,
                ..self.raster_state(primitive)
            },
            back_faces_first: primitive
                .draws_back_faces_first(self.scene.transparency, self.config.has_refraction_view),
        }
    }

    /// For the capture pass or the weighted pass.
    pub fn oit(&self, primitive: &Primitive) -> DrawState {
        let (mut chosen, oit) = (self.surface_shaders(primitive), self.config.oit);
        let tests_own_depth = primitive.tests_own_depth(self.scene.transparency);
        chosen.specialization.tests_own_depth = tests_own_depth.into();
        let depth_only = self.depth_only();
        let key = if oit == OitMode::Weighted {
            let sums = Some(BlendState { color: SUM, alpha: SUM });
            let state = GraphicsState { colors: vec![FLOAT16_FORMAT; 2], blend: sums, ..depth_only };
            chosen.key(
                chosen.fragment(
                    &shaders::WEIGHTED_FRAG,
                    &[("FRAG_DEPTH", primitive.surface.depth_bias != 0.0)],
                ),
                false,
                state,
            )
        } else {
            let fragment = chosen.fragment(&shaders::CAPTURE_FRAG, &[]);
            let mut key = chosen.key(fragment, true, depth_only);
            key.specialization.oit = oit.constant();
            key.specialization.tie_sub_pixels = choose::tie_sub_pixels(self.device);
            key.layout.pass = SetKind::Pass { inputs: 0, lists: true };
            key
        };
        // What wrote depth would make the order matter again.
        let depth_test = primitive.surface.depth_test && !tests_own_depth;
        let raster = RasterState { depth_test, depth_write: false, ..self.raster_state(primitive) };
        DrawState { pipelines: vec![key], attributes: chosen.attributes(), raster, back_faces_first: false }
    }

    /// For the shadow pass. Only a cut-out needs its material, to find its holes.
    pub fn caster(&self, primitive: &Primitive) -> DrawState {
        use Attribute::*;
        let masked = primitive.surface.alpha_cutoff.is_some();
        let mut maps = [None; MAX_MAPS as usize];
        maps[0] = primitive.surface.texture.filter(|_| masked);
        let textured = maps[0].is_some();
        let attributes: &[_] = if masked { &[Position, Uv, SecondUv, Color] } else { &[Position] };
        let depth = Some(choose::sampled_depth_format(self.device));
        let state = GraphicsState { depth, ..GraphicsState::default() };
        let material = if masked { SetKind::Material { maps: textured.into() } } else { SetKind::Unused };
        let key = PipelineKey {
            program: Program::Graphics {
                vertex: shaders::CASTER_VERT.with(&[
                    ("MASKED", masked),
                    ("SPRITE", primitive.sprites.is_some()),
                    ("DEFORMED", primitive.part.is_deformed()),
                ]),
                fragment: masked.then(|| shaders::CASTER_FRAG.with(&[("TEXTURED", textured)])),
                state: with_vertex_input(state, primitive, attributes, Instance::stream(false, masked)),
            },
            specialization: Specialization {
                vertex_color_form: (masked && !primitive.part.geometry.vertices.colors.is_empty()).into(),
                ..Specialization::default().with_maps(maps)
            },
            layout: LayoutKey { material, draw: draw_set(primitive), ..LayoutKey::NO_SETS },
        };
        // Both sides block light, whichever the camera is shown. The bias keeps a slope from shading itself.
        let raster =
            RasterState { depth_test: true, depth_write: true, slope_bias: -1.0, ..RasterState::default() };
        DrawState { pipelines: vec![key], attributes, raster, back_faces_first: false }
    }

    /// For the depth at which the eye's own rays end.
    pub fn occluder(&self, primitive: &Primitive) -> DrawState {
        DrawState { raster: self.raster_state(primitive), ..self.caster(primitive) }
    }

    pub fn has_shafts(&self) -> bool {
        self.config.scatter && self.specialization.shadow_count > 0
    }

    pub fn size(&self) -> [u32; 2] {
        self.config.attachments.size
    }

    pub fn output(&self, long_lists: bool) -> PipelineKey {
        let (config, desc, lists) = (self.config, self.config.attachments, self.config.oit.is_exact());
        let lent = self.scene.lent.filter(|_| config.is_lent);
        let samples = lent.map_or(1, Lent::samples);
        let fragment = shaders::OUTPUT_FRAG.with(&[
            ("MULTISAMPLED", desc.samples > 1),
            ("EXACT", lists),
            ("LINEAR", config.has_linear),
            ("PER_SAMPLE", samples > 1),
        ]);
        let format = lent.map_or(desc.result_format(), |lent| lent.color.image.description.format);
        let colors = [format].into_iter().chain(config.has_linear.then_some(FLOAT32_FORMAT)).collect();
        let mut state = GraphicsState { colors, samples, ..Default::default() };
        // The caller may keep anything in its scene's alpha.
        if lent.is_some_and(|lent| lent.depth.is_some()) {
            state.channels ^= vk::ColorComponentFlags::A;
        }
        let inputs = if config.oit == OitMode::Weighted { 3 } else { 1 };
        PipelineKey {
            program: fullscreen(fragment, state),
            specialization: Specialization {
                gamma: desc.gamma.into(),
                samples: desc.samples,
                dither: config.dither.into(),
                oit: config.oit.constant(),
                tone_map: config.tone_map,
                peeled: config.is_refraction_view.into(),
                see_through: config.see_through.into(),
                untoned_background: config.untoned_background.is_some().into(),
                to_texture: desc.is_target.into(),
                lent_color: lent.map_or(LENT_NONE, |lent| lent.encoding),
                long_lists: (lists && long_lists).into(),
                ..Specialization::new(&self.device.quirks)
            },
            layout: LayoutKey { pass: SetKind::Pass { inputs, lists }, ..LayoutKey::NO_SETS },
        }
    }

    pub(super) fn layout(&self) -> LayoutKey {
        LayoutKey {
            view: self.scene.view_set(self.config.attachments.has_opaque_depth),
            ..LayoutKey::NO_SETS
        }
    }

    pub(super) fn scene_attachments(&self) -> GraphicsState {
        GraphicsState {
            samples: self.config.attachments.samples,
            colors: vec![self.config.attachments.color_format(self.config.color_target)],
            depth: Some(self.config.attachments.depth_format(self.device)),
            ..GraphicsState::default()
        }
    }

    pub(super) fn depth_only(&self) -> GraphicsState {
        GraphicsState { colors: Vec::new(), ..self.scene_attachments() }
    }

    pub(super) fn raster_state(&self, primitive: &Primitive) -> RasterState {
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
            // A blended surface in the plane of an opaque one is drawn over it. Both slopes may add to the error.
            // With a `depth_bias`, the shader sees to that.
            slope_bias: if surface.is_opaque() || surface.depth_bias != 0.0 {
                0.0
            } else {
                2.0 * choose::tie_sub_pixels(self.device) as f32 / 1024.0
            },
            blend_constant: primitive.blend_constant(self.scene.source.color_space).into(),
        }
    }

    pub(super) fn surface_shaders<'p>(&self, primitive: &'p Primitive) -> SurfaceShaders<'p> {
        let mut chosen = SurfaceShaders::new(primitive, self.specialization, self.layout());
        if primitive.surface.depth_bias != 0.0 {
            chosen.specialization.tie_sub_pixels = choose::tie_sub_pixels(self.device);
        }
        chosen
    }
}

pub(super) fn fullscreen(fragment: ShaderVariant, state: GraphicsState) -> Program {
    Program::Graphics { vertex: shaders::FULLSCREEN_VERT.with(&[]), fragment: Some(fragment), state }
}

/// For the present pass, to a swapchain of this format.
pub fn present(format: vk::Format) -> PipelineKey {
    let state = GraphicsState { colors: vec![format], ..GraphicsState::default() };
    PipelineKey {
        program: fullscreen(shaders::PRESENT_FRAG.with(&[]), state),
        specialization: Specialization {
            gamma: (!choose::encodes_srgb(format)).into(),
            ..Default::default()
        },
        layout: LayoutKey { pass: SetKind::Pass { inputs: 1, lists: false }, ..LayoutKey::NO_SETS },
    }
}
