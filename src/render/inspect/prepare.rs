//! Prepares the passes that follow the picture when the caller wants its layers, or a pixel explained.

use ash::vk::{BufferUsageFlags as Use, CullModeFlags};

use super::background::DrawnFor;
use super::culling::{CullVolume, Culler, Owners, Viewpoint, VisibleSet};
use super::draw_state::{DrawState, ViewPipelines};
use super::primitive::{Primitive, RenderPhase};
use super::surface_shaders::SurfaceShaders;
use super::view::ViewState;
use super::{FrameState, Preparer};
use crate::gpu::{Buffer, Descriptor, GraphicsState, Memory, RasterState, choose};
use crate::render::oit::OitMode;
use crate::render::passes::{BlendStep, DrawList, ExplainPass, LayersPass, Record, ReplayHeader, ReplayPass};
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SetKind, Specialization, shaders};
use crate::render::resources::WORDS_FORMAT;
use crate::scene::{Blend, BlendFactor, BlendOp};
use crate::{Error, Result};

/// What is asked of a frame beside its picture.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub linear: Linear,
    /// The layers of the nearest surface.
    pub surfaces: bool,
    pub explained: Option<[u32; 2]>,
    /// It only supplies a layer for the frame before: it warns of nothing, and leaves that one's fog on the device.
    pub is_a_supplement: bool,
}

/// Whether a frame keeps its colour from before the tone map.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Linear {
    #[default]
    Never,
    /// Unless that could change a byte of the picture.
    IfFree,
    Always,
}

/// What the host needs to make sense of what those passes write.
pub struct Inspection {
    pub owners: Owners,
    pub samples: u32,
    pub oit: OitMode,
    pub tone_map: u32,
    pub see_through: bool,
    pub untoned_background: Option<glam::Vec4>,
}

/// The test always passes. A device may leave out the depth bias of a draw that has no test at all.
const UNTESTED: RasterState = RasterState {
    cull: CullModeFlags::NONE,
    mirrored: false,
    depth_test: false,
    depth_write: true,
    slope_bias: 0.0,
    blend_constant: [0.0; 4],
};

impl Preparer {
    pub(super) fn layers_pass(
        &mut self,
        frame: &mut FrameState,
        view: &ViewState,
        viewpoint: &Viewpoint,
    ) -> Result<LayersPass> {
        let mut visible = self.cull_for_inspection(frame, view, viewpoint, |it| coverage(it).is_some())?;
        let mut one_sample = view.config.clone();
        one_sample.attachments.samples = 1;
        self.trim(frame, &one_sample, &mut visible)?;
        let pipelines = &view.pipelines;
        let background =
            pipelines.background_for(DrawnFor::Layers, pipelines.unlit_fog(), pipelines.layer_attachments());
        Ok(LayersPass {
            draws: self.all_phases(frame, &visible, |primitive| pipelines.layers(primitive))?,
            background: self.fullscreen_draw(frame, &background, UNTESTED)?,
            images: self.attachments_of(view).layers()?,
            view_set: view.set.clone(),
        })
    }

    pub(super) fn explain_pass(
        &mut self,
        frame: &mut FrameState,
        view: &ViewState,
        viewpoint: &Viewpoint,
        pixel: [u32; 2],
    ) -> Result<ExplainPass> {
        let (device, pipelines) = (self.resources.device.clone(), &view.pipelines);
        if !device.capabilities.fragment_stores {
            let cause = "its fragment shaders cannot write to storage (fragmentStoresAndAtomics)";
            return Err(Error::input(format!(
                "{} cannot explain a pixel: {cause}",
                device.capabilities.name
            )));
        }
        let visible = self.cull_for_inspection(frame, view, viewpoint, |_| true)?;
        let usage = Use::STORAGE_BUFFER | Use::TRANSFER_SRC | Use::TRANSFER_DST;
        let buffer = |name, memory| Buffer::new(&device, name, Record::BUFFER_BYTES as u64, usage, memory);
        let records = buffer("a pixel's fragments", Memory::Device)?;
        let background =
            pipelines.background_for(DrawnFor::Explain, pipelines.specialization, pipelines.depth_only());
        let keys =
            [background].into_iter().chain(pipelines.ground_for(DrawnFor::Explain, pipelines.depth_only()));
        let rank_bits = if frame.scene.ranks_triangles { visible.batches.free_rank_bits } else { 0 };
        Ok(ExplainPass {
            pixel,
            vertex_rank_mask: (1 << rank_bits) - 1,
            depth: self.attachments_of(view).depth.clone(),
            view_set: view.set.clone(),
            set: self.resources.set(SetKind::Records, &[Descriptor::Storage(&records)])?,
            records,
            records_on_host: buffer("a pixel's fragments, read back", Memory::Readback)?,
            background_and_ground: keys
                .map(|key| self.fullscreen_draw(frame, &key, UNTESTED))
                .collect::<Result<_>>()?,
            draws: self.all_phases(frame, &visible, |primitive| pipelines.explain(primitive))?,
        })
    }

    /// `constants` says how colours are blended and shown.
    pub fn replay_pass(
        &mut self,
        header: ReplayHeader,
        steps: &[BlendStep],
        constants: Specialization,
    ) -> Result<ReplayPass> {
        let (resources, pieces) =
            (&mut self.resources, [bytemuck::bytes_of(&header), bytemuck::cast_slice(steps)]);
        let size = (pieces[0].len() + pieces[1].len()) as u64;
        let mut buffer =
            Buffer::new(&resources.device, "a pixel's steps", size, Use::STORAGE_BUFFER, Memory::Readback)?;
        std::sync::Arc::get_mut(&mut buffer).expect("it is new").fill(&pieces);
        let key = PipelineKey {
            program: Program::Compute(shaders::REPLAY_COMP.with(&[])),
            specialization: constants,
            layout: LayoutKey { pass: SetKind::Records, ..LayoutKey::NO_SETS },
        };
        Ok(ReplayPass {
            pipeline: resources.pipelines.get(&key)?,
            set: resources.set(SetKind::Records, &[Descriptor::Storage(&buffer)])?,
            steps: buffer,
            samples: constants.samples,
        })
    }

    /// Unlike the picture's cull, this keeps what fog hides.
    fn cull_for_inspection(
        &mut self,
        frame: &mut FrameState,
        view: &ViewState,
        viewpoint: &Viewpoint,
        counts: impl Fn(&Primitive) -> bool,
    ) -> Result<VisibleSet> {
        let (scene, volume, config) =
            (frame.scene, CullVolume::new(viewpoint.frustum, f32::INFINITY), view.config);
        let phase = |primitive: &Primitive| counts(primitive).then(|| config.phase(scene, primitive));
        // Their own culls overwrite the lists, so they come first.
        self.prepare_targets(frame, scene.primitives.iter().filter(|primitive| counts(primitive)))?;
        let visible = self.cull(frame, viewpoint, &volume, phase)?;
        let culler = Culler {
            scene,
            viewpoint,
            volume: &volume,
            phases: &scene.primitives.iter().map(phase).collect::<Vec<_>>(),
        };
        frame.inspection = Some(Inspection {
            owners: Owners::new(&culler, &self.instance_list, &self.sprite_list, &visible.batches),
            samples: config.attachments.samples,
            oit: config.possible_oit,
            tone_map: config.tone_map,
            see_through: config.see_through,
            untoned_background: config.untoned_background,
        });
        Ok(visible)
    }

    fn all_phases(
        &mut self,
        frame: &FrameState,
        visible: &VisibleSet,
        state: impl Fn(&Primitive) -> DrawState,
    ) -> Result<Vec<DrawList>> {
        RenderPhase::ALL.into_iter().map(|phase| self.draw_list(frame, visible, phase, &state)).collect()
    }
}

#[derive(PartialEq)]
enum Coverage {
    Whole,
    ByAlpha,
}

/// How much it hides of what lies behind it. Glows and filters hide nothing.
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
    /// Enough for the fog's transmittance, which no light changes.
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
        let fragment = chosen.fragment(&shaders::LAYERS_FRAG, &[("FRAG_DEPTH", surface.depth_bias != 0.0)]);
        DrawState {
            pipelines: vec![chosen.key(fragment, true, self.layer_attachments())],
            attributes: chosen.attributes(),
            raster: RasterState {
                depth_write: surface.depth_write || !surface.is_opaque(),
                ..self.raster_state(primitive)
            },
            back_faces_first: primitive
                .draws_back_faces_first(self.scene.transparency, self.config.has_refraction_view),
        }
    }

    fn explain(&self, primitive: &Primitive) -> DrawState {
        let (mut chosen, phase) =
            (self.surface_shaders(primitive).with_all_attributes(), self.config.phase(self.scene, primitive));
        let oit = if phase == RenderPhase::Oit { self.config.possible_oit } else { OitMode::None };
        chosen.specialization.oit = oit.constant();
        chosen.specialization.tie_sub_pixels = choose::tie_sub_pixels(self.device);
        if phase == RenderPhase::Refracting {
            chosen.specialization.form = primitive.blending.refracted().form;
        }
        let per_sample = oit.is_exact() && self.specialization.samples > 1;
        let mut key = chosen.key(
            chosen.fragment(&shaders::EXPLAIN_FRAG, &[("PER_SAMPLE", per_sample)]),
            true,
            self.depth_only(),
        );
        key.layout.pass = SetKind::Records;
        let raster = RasterState { slope_bias: self.raster_state(primitive).slope_bias, ..UNTESTED };
        DrawState { pipelines: vec![key], attributes: chosen.attributes(), raster, back_faces_first: false }
    }
}
