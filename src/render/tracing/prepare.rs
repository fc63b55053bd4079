//! Prepares the occlusion pass. A picture gets all its rounds at once; a window gets one in each
//! frame, for as long as nothing changes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::occluders::{ListedOccluder, OccluderBvhs, PosedMeshes, list_occluders, occluder_bvhs};
use super::pass::OcclusionPass;
use crate::Result;
use crate::gpu::{Descriptor, GraphicsState, ImageView, RasterState, choose};
use crate::render::bvh::Occluder;
use crate::render::pipeline::shaders::{self, Shader};
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SetKind, Specialization};
use crate::render::resources::{OcclusionImages, WORDS_FORMAT};
use crate::render::snapshot::{Primitive, RenderPhase};
use crate::render::view::{
    DrawState, FrameContext, MaterialBlock, SurfaceShaders, View, ViewBlock, ViewImages, ViewPipelines,
    bind_before_clear, cull, draw_list, view_set,
};

/// The uniforms of one round of rays. Matches `tracing.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RoundBlock {
    pub bvh_scale: Vec3,
    pub bvh_end: u32,
    pub bvh_centre: Vec3,
    pub number: u32,
}

/// What one view keeps from frame to frame.
#[derive(Default)]
pub struct OcclusionState {
    refinement: Option<Refinement>,
    posed: PosedMeshes,
}

/// The progress of one view's progressive accumulation.
struct Refinement {
    images: OcclusionImages,
    /// A hash of everything that the sums depend on.
    fingerprint: u64,
    /// Built for the first round.
    bvhs: Option<OccluderBvhs>,
    rounds: u32,
    /// The scene is too large to be traced.
    is_given_up: bool,
}

/// Returns the pass, if any rounds remain, and the occlusion image, if any round has been traced.
pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    kept: &mut OcclusionState,
) -> Result<(Option<OcclusionPass>, Option<Arc<ImageView>>)> {
    let occluders = list_occluders(frame, view.viewpoint, &mut kept.posed)?;
    let fingerprint = fingerprint(frame, view, &occluders);
    let last = kept.refinement.take().filter(|last| last.images.result.size() == view.desc.size);
    let has_changed = last.as_ref().is_none_or(|last| last.fingerprint != fingerprint);
    let mut state = match last {
        Some(last) if !has_changed => last,
        last => {
            let new = || OcclusionImages::new(&frame.resources.device, &view.desc.name, view.desc.size);
            let images = last.map(|last| last.images).map_or_else(new, Ok)?;
            Refinement { images, fingerprint, bvhs: None, rounds: 0, is_given_up: false }
        }
    };
    let device = &frame.resources.device.capabilities;
    let all_rounds = choose::occlusion_rounds(device, view.desc.size);
    let is_finished = |state: &Refinement| state.rounds == all_rounds || state.is_given_up;
    let rounds = match frame.in_window {
        _ if is_finished(&state) => 0,
        // Even one round would make a moving camera crawl.
        true if has_changed && device.quirks.few_rays => 0,
        true => 1,
        false => all_rounds - state.rounds,
    };
    if rounds > 0 && state.bvhs.is_none() {
        state.bvhs = occluder_bvhs(frame, occluders)?;
        state.is_given_up = state.bvhs.is_none();
    }
    if state.is_given_up {
        frame.warnings.push("`environment.occlusion` is ignored: the scene has too many triangles or instances to be traced on this device".into());
    }
    let pass = state
        .bvhs
        .as_ref()
        .filter(|_| rounds > 0)
        .map(|bvhs| occlusion_pass(frame, view, &state, bvhs, rounds))
        .transpose()?;
    state.rounds += pass.as_ref().map_or(0, |_| rounds);
    let image = (state.rounds > 0).then(|| state.images.result.clone());
    frame.is_refined &= is_finished(&state);
    kept.refinement = Some(state);
    Ok((pass, image))
}

fn fingerprint(frame: &mut FrameContext, view: &View, occluders: &[ListedOccluder]) -> u64 {
    let (scene, mut hasher) = (frame.scene, DefaultHasher::new());
    // Fog and punctual lights affect none of the rays, so they may change without restarting the sums.
    let ViewBlock {
        clip_from_offset,
        environment_rotation,
        environment_light,
        ground_height,
        ground_opacity,
        weight_distance,
        ..
    } = *view.uniforms;
    let numbers = [
        environment_light,
        ground_height,
        ground_opacity,
        weight_distance,
        view.seen.reach,
        view.seen.frustum.far,
    ];
    for list in [&clip_from_offset.to_cols_array()[..], &environment_rotation.to_array(), &numbers] {
        hasher.write(bytemuck::cast_slice(list));
    }
    view.pipelines.unlit().hash(&mut hasher);
    frame.resources.environment.as_ref().map(|it| it.made_for).hash(&mut hasher);
    for primitive in scene.primitives.iter().filter(|primitive| primitive.blocks_light()) {
        hasher.write(bytemuck::bytes_of(&MaterialBlock::new(primitive, scene, frame.resources)));
        (primitive.part.geometry.serial, primitive.surface.cull, primitive.surface.is_opaque())
            .hash(&mut hasher);
        primitive.textures(scene.source.color_space).for_each(|(pixels, _)| pixels.serial.hash(&mut hasher));
    }
    for ListedOccluder { primitive, geometry, occluder: Occluder { offset_from_mesh, color, .. } } in
        occluders
    {
        (
            primitive,
            geometry.serial,
            offset_from_mesh.to_cols_array().map(f32::to_bits),
            color.to_array().map(f32::to_bits),
        )
            .hash(&mut hasher);
    }
    hasher.finish()
}

fn occlusion_pass(
    frame: &mut FrameContext,
    view: &View,
    state: &Refinement,
    bvhs: &OccluderBvhs,
    rounds: u32,
) -> Result<OcclusionPass> {
    let mut surfaces = None;
    if state.rounds == 0 {
        // Rays start from what is seen through glass, not from the glass.
        let phase =
            |it: &Primitive| (it.blocks_light() && !it.surface.transmits).then_some(RenderPhase::Opaque);
        let visible = cull(frame, view.viewpoint, view.seen, phase)?;
        surfaces = Some(draw_list(frame, &visible, RenderPhase::Opaque, |it| view.pipelines.surfaces(it))?);
    }
    let (images, sampler) = (state.images.clone(), frame.resources.samplers.fetch.clone());
    let mut sets = Vec::new();
    for number in state.rounds..state.rounds + rounds {
        let block = RoundBlock { bvh_scale: bvhs.scale, bvh_end: bvhs.end, bvh_centre: bvhs.centre, number };
        let block = frame.arena.write_one(&block)?;
        let mut descriptors = vec![Descriptor::Dynamic(&block, size_of::<RoundBlock>())];
        descriptors.extend(
            [&images.surfaces, &bvhs.instances, &bvhs.meshes].map(|it| Descriptor::Sampled(it, &sampler)),
        );
        descriptors.extend(images.sums.iter().chain([&images.result]).map(Descriptor::StorageImage));
        sets.push(frame.resources.set(SetKind::Occlusion, &descriptors)?);
    }
    Ok(OcclusionPass {
        images,
        view_set: view_set(frame, SetKind::BASIC_VIEW, view.uniforms, &ViewImages::default())?,
        bind_before_clear: surfaces.as_ref().and_then(|draws| bind_before_clear(frame, [draws])),
        surfaces,
        trace: frame.resources.pipelines.get(&view.pipelines.tracing(&shaders::OCCLUSION_COMP))?,
        filter: frame.resources.pipelines.get(&view.pipelines.tracing(&shaders::OCCLUSION_FILTER_COMP))?,
        rounds: sets,
    })
}

impl ViewPipelines<'_> {
    /// The specialization with only the constants that affect geometry and colour space.
    fn unlit(&self) -> Specialization {
        let Specialization { orthographic, up_axis, mirrored, gamma, .. } = self.specialization;
        Specialization {
            orthographic,
            up_axis,
            mirrored,
            gamma,
            samples: 1,
            ..Specialization::new(&self.device.quirks)
        }
    }

    fn surfaces(&self, primitive: &Primitive) -> DrawState {
        let layout = LayoutKey { view: SetKind::BASIC_VIEW, ..LayoutKey::NO_SETS };
        let mut chosen = SurfaceShaders::new(primitive, self.unlit(), layout).full_if(true);
        chosen.specialization.soft = 0;
        let state = GraphicsState {
            colors: vec![WORDS_FORMAT],
            depth: Some(choose::depth_format(self.device)),
            ..GraphicsState::default()
        };
        DrawState {
            pipelines: vec![chosen.key(&shaders::SURFACES_FRAG, &[], false, state)],
            attributes: chosen.attributes(),
            raster: RasterState { depth_test: true, depth_write: true, ..self.raster_state(primitive) },
            back_faces_first: false,
        }
    }

    fn tracing(&self, shader: &'static Shader) -> PipelineKey {
        PipelineKey {
            program: Program::Compute(shader.with(&[])),
            specialization: Specialization {
                orthographic: self.specialization.orthographic,
                up_axis: self.specialization.up_axis,
                ..Specialization::new(&self.device.quirks)
            },
            layout: LayoutKey { view: SetKind::BASIC_VIEW, pass: SetKind::Occlusion, ..LayoutKey::NO_SETS },
        }
    }
}
