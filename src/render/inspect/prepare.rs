//! Prepares the passes that follow the picture when the caller wants its layers, or a pixel explained.

use std::sync::Arc;

use ash::vk::{BufferUsageFlags as Use, CullModeFlags, Format};

use super::explain_pass::{BlendStep, ExplainPass, Record, ReplayHeader, ReplayPass};
use super::layers_pass::{LayersPass, SurfacesPass};
use super::splats::InspectedSplats;
use crate::gpu::{Buffer, Descriptor, DescriptorSet, GraphicsState, Memory, RasterState, choose};
use crate::render::culling::{CullVolume, Culler, Owners, VisibleSet};
use crate::render::forward::{DrawnFor, ScenePass, fullscreen_draw};
use crate::render::frustum::Frustum;
use crate::render::pipeline::OitMode;
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SetKind, Specialization, shaders};
use crate::render::resources::{Attachments, Resources, WORDS_FORMAT};
use crate::render::shadows::ShadowPass;
use crate::render::snapshot::{Primitive, RenderPhase};
use crate::render::splats::{Face, SplatBuffers};
use crate::render::view::{
    DrawList, DrawState, FrameContext, SurfaceShaders, View, ViewPipelines, cull, draw_list, trim_for_cpu,
};
use crate::scene::{Blend, BlendFactor, BlendOp};
use crate::{Error, Result};

/// What the host needs to interpret the inspection passes' output.
pub struct Inspection {
    pub owners: Owners,
    /// The one that the depth buffer spans.
    pub frustum: Frustum,
    pub samples: u32,
    pub oit: OitMode,
    pub tone_map: u32,
    pub see_through: bool,
    pub untoned_background: Option<glam::Vec4>,
}

/// The depth test always passes. With the test disabled, a device might skip the depth bias.
const UNTESTED: RasterState = RasterState {
    cull: CullModeFlags::NONE,
    mirrored: false,
    depth_test: false,
    depth_write: true,
    slope_bias: 0.0,
    blend_constant: [0.0; 4],
};

pub fn prepare_layers(
    frame: &mut FrameContext,
    view: &View,
    view_set: &Arc<DescriptorSet>,
    attachments: &mut Attachments,
    scene: &mut ScenePass,
    buffers: &mut SplatBuffers,
) -> Result<(LayersPass, Inspection)> {
    let (mut visible, inspection) = cull_for_inspection(frame, view, |it| coverage(it).is_some())?;
    let (pipelines, is_depth_enough) = (&view.pipelines, is_depth_buffer_enough(frame, view, &visible));
    let has_all = view.visible.instance_list.count() == visible.instance_list.count()
        && view.visible.sprite_list.count() == 0;
    let is_same = has_all && view.visible.primitives(frame.scene).all(is_plain_opaque);
    if is_depth_enough && is_same && view.config.attachments.samples == 1 {
        scene.stores_depth = true;
        return Ok((LayersPass::SceneDepth(scene.depth.clone()), inspection));
    }
    let mut one_sample = view.config.clone();
    one_sample.attachments.samples = 1;
    trim_for_cpu(frame, &one_sample, &mut visible)?;
    if is_depth_enough {
        let casters =
            draw_list(frame, &visible, RenderPhase::Opaque, |primitive| pipelines.occluder(primitive))?;
        let pass =
            ShadowPass::from_camera(attachments.layers()?.depth, view.uniforms.clip_from_offset, casters);
        return Ok((LayersPass::Depth(pass), inspection));
    }
    let background =
        pipelines.background_for(DrawnFor::Layers, pipelines.unlit_fog(), pipelines.layer_attachments());
    let face = (Face { visible: &visible, view_set, area: attachments.depth.area() }, pipelines.unlit_fog());
    let state = (pipelines.layer_attachments(), RasterState { depth_test: true, ..UNTESTED });
    let pass = SurfacesPass {
        splats: InspectedSplats::prepare(frame, view, face, state, buffers)?,
        draws: all_phases(frame, &visible, |primitive| pipelines.layers(primitive))?,
        background: fullscreen_draw(frame, &background, UNTESTED)?,
        images: attachments.layers()?,
        view_set: view_set.clone(),
    };
    Ok((LayersPass::Surfaces(pass.into()), inspection))
}

fn is_depth_buffer_enough(frame: &FrameContext, view: &View, visible: &VisibleSet) -> bool {
    let device = &frame.resources.device.capabilities;
    frame.scene.extras.only_depth
        && [choose::depth_format(device), choose::sampled_depth_format(device)] == [Format::D32_SFLOAT; 2]
        && !view.config.shows_backdrop
        && visible.primitives(frame.scene).all(is_plain_opaque)
}

/// Whether the depth buffer gets all of the primitive's surface, and where it really lies.
fn is_plain_opaque(primitive: &Primitive) -> bool {
    primitive.casts_shadows()
        && primitive.uses_depth_as_usual()
        && primitive.sprites.is_none()
        && (primitive.surface.alpha_cutoff, primitive.surface.depth_bias) == (None, 0.0)
}

pub fn prepare_explanation(
    frame: &mut FrameContext,
    view: &View,
    view_set: &Arc<DescriptorSet>,
    attachments: &Attachments,
    pixel: [u32; 2],
    buffers: &mut SplatBuffers,
) -> Result<(ExplainPass, Inspection)> {
    let (device, pipelines) = (frame.resources.device.clone(), &view.pipelines);
    if !device.capabilities.fragment_stores {
        let cause = "its fragment shaders cannot write to storage (fragmentStoresAndAtomics)";
        return Err(Error::input(format!("{} cannot explain a pixel: {cause}", device.capabilities.name)));
    }
    let (visible, inspection) = cull_for_inspection(frame, view, |_| true)?;
    let usage = Use::STORAGE_BUFFER | Use::TRANSFER_SRC | Use::TRANSFER_DST;
    let buffer = |name, memory| Buffer::new(&device, name, Record::BUFFER_BYTES as u64, usage, memory);
    let records = buffer("a pixel's fragments", Memory::Device)?;
    let background =
        pipelines.background_for(DrawnFor::Explain, pipelines.specialization, pipelines.depth_only());
    let keys =
        [background].into_iter().chain(pipelines.ground_for(DrawnFor::Explain, pipelines.depth_only()));
    let rank_bits = if frame.scene.ranks_triangles { visible.batches.free_rank_bits } else { 0 };
    let face =
        (Face { visible: &visible, view_set, area: attachments.depth.area() }, pipelines.specialization);
    let pass = ExplainPass {
        splats: InspectedSplats::prepare(frame, view, face, (pipelines.depth_only(), UNTESTED), buffers)?,
        pixel,
        vertex_rank_mask: (1 << rank_bits) - 1,
        depth: attachments.depth.clone(),
        view_set: view_set.clone(),
        set: frame.resources.set(SetKind::Records, &[Descriptor::Storage(&records)])?,
        records,
        records_on_host: buffer("a pixel's fragments, read back", Memory::Readback)?,
        background_and_ground: keys
            .map(|key| fullscreen_draw(frame, &key, UNTESTED))
            .collect::<Result<_>>()?,
        draws: all_phases(frame, &visible, |primitive| pipelines.explain(primitive))?,
    };
    Ok((pass, inspection))
}

/// `constants` says how colours are blended and shown.
pub fn prepare_replay(
    resources: &mut Resources,
    header: ReplayHeader,
    steps: &[BlendStep],
    constants: Specialization,
) -> Result<ReplayPass> {
    let pieces = [bytemuck::bytes_of(&header), bytemuck::cast_slice(steps)];
    let size = (pieces[0].len() + pieces[1].len()) as u64;
    let mut buffer =
        Buffer::new(&resources.device, "a pixel's steps", size, Use::STORAGE_BUFFER, Memory::Readback)?;
    Arc::get_mut(&mut buffer).expect("it is new").fill(&pieces);
    let key = PipelineKey {
        program: Program::Compute(shaders::REPLAY_COMP.with(&[])),
        specialization: constants,
        layout: LayoutKey { pass: SetKind::Records, ..LayoutKey::NO_SETS },
    };
    let pipeline = resources.pipelines.get(&key)?;
    resources.pipelines.compile_wanted()?;
    Ok(ReplayPass {
        pipeline,
        set: resources.set(SetKind::Records, &[Descriptor::Storage(&buffer)])?,
        steps: buffer,
        samples: constants.samples,
    })
}

/// Unlike the picture's cull, this keeps what fog hides.
fn cull_for_inspection(
    frame: &mut FrameContext,
    view: &View,
    counts: impl Fn(&Primitive) -> bool,
) -> Result<(VisibleSet, Inspection)> {
    let viewpoint = view.viewpoint;
    let (scene, volume, config) =
        (frame.scene, CullVolume::new(viewpoint.frustum, f32::INFINITY), view.config);
    let phase = |primitive: &Primitive| counts(primitive).then(|| config.phase(scene, primitive));
    let visible = cull(frame, viewpoint, &volume, phase)?;
    let culler = Culler {
        scene,
        viewpoint,
        volume: &volume,
        phases: &scene.primitives.iter().map(phase).collect::<Vec<_>>(),
    };
    let inspection = Inspection {
        owners: Owners::new(&culler, &visible),
        frustum: scene.clipping(viewpoint),
        samples: config.attachments.samples,
        oit: config.possible_oit,
        tone_map: config.tone_map,
        see_through: config.see_through,
        untoned_background: config.untoned_background,
    };
    Ok((visible, inspection))
}

fn all_phases(
    frame: &mut FrameContext,
    visible: &VisibleSet,
    state: impl Fn(&Primitive) -> DrawState,
) -> Result<Vec<DrawList>> {
    RenderPhase::RASTERISED.into_iter().map(|phase| draw_list(frame, visible, phase, &state)).collect()
}

#[derive(PartialEq)]
enum Coverage {
    Whole,
    ByAlpha,
}

/// How much a primitive hides of what lies behind it. Additive and multiplicative blending hide nothing.
fn coverage(Primitive { surface, .. }: &Primitive) -> Option<Coverage> {
    match surface.blend {
        Blend::Opaque => Some(Coverage::Whole),
        Blend::Alpha | Blend::Premultiplied => Some(Coverage::ByAlpha),
        _ if surface.transmits => Some(Coverage::ByAlpha),
        Blend::Equation(equation) => match equation.color_state() {
            (BlendOp::Add, BlendFactor::One | BlendFactor::SrcAlpha, BlendFactor::Zero) => {
                Some(Coverage::Whole)
            }
            (BlendOp::Add, BlendFactor::One | BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha) => {
                Some(Coverage::ByAlpha)
            }
            _ => None,
        },
        _ => None,
    }
}

impl ViewPipelines<'_> {
    /// The specialization that computes only the fog's transmittance, which needs no lights.
    fn unlit_fog(&self) -> Specialization {
        Specialization {
            samples: 1,
            scatter: 0,
            marched: self.specialization.shaped,
            light_class: 0,
            local_lights: 0,
            classic_lights: 0,
            environment: 0,
            occluded: 0,
            ..self.specialization.without_shadows()
        }
    }

    fn layer_attachments(&self) -> GraphicsState {
        GraphicsState {
            colors: vec![WORDS_FORMAT; 2],
            depth: Some(choose::depth_format(self.device)),
            ..GraphicsState::default()
        }
    }

    fn layers(&self, primitive: &Primitive) -> DrawState {
        let surface = &primitive.surface;
        let mut chosen = SurfaceShaders::new(primitive, self.unlit_fog(), self.layout()).for_layers();
        chosen.specialization.covers_by_alpha = (coverage(primitive) == Some(Coverage::ByAlpha)).into();
        chosen.specialization.tie_sub_pixels = choose::tie_sub_pixels(self.device);
        if chosen.specialization.soft != 0 {
            chosen.specialization.samples = self.specialization.samples;
        }
        let switches = [("MSAA", self.specialization.samples > 1)];
        DrawState {
            pipelines: vec![chosen.key(&shaders::LAYERS_FRAG, &switches, true, self.layer_attachments())],
            attributes: chosen.attributes(),
            raster: RasterState {
                depth_write: surface.depth_write || !surface.is_opaque(),
                ..self.raster_state(primitive)
            },
            back_faces_first: primitive
                .draws_back_faces_first(self.scene.transparency, self.config.refraction),
        }
    }

    fn explain(&self, primitive: &Primitive) -> DrawState {
        let (mut chosen, phase) =
            (self.surface_shaders(primitive).full_if(true), self.config.phase(self.scene, primitive));
        let oit = if phase == RenderPhase::Oit { self.config.possible_oit } else { OitMode::None };
        chosen.specialization.oit = oit.constant();
        chosen.specialization.tie_sub_pixels = choose::tie_sub_pixels(self.device);
        if phase == RenderPhase::Refracting {
            chosen.specialization.form = primitive.blending.refracted().form;
        }
        let per_sample = oit.is_exact() && self.specialization.samples > 1;
        let mut key =
            chosen.key(&shaders::EXPLAIN_FRAG, &[("PER_SAMPLE", per_sample)], true, self.depth_only());
        key.layout.pass = SetKind::Records;
        let raster = RasterState { slope_bias: self.raster_state(primitive).slope_bias, ..UNTESTED };
        DrawState { pipelines: vec![key], attributes: chosen.attributes(), raster, back_faces_first: false }
    }
}
