//! Finds how much of the environment's light reaches each pixel's surface. A picture gets all its rounds of rays at
//! once; a window gets one in each frame, for as long as nothing changes. After a first batch of rounds, a *survey* finds
//! the pixels that are still noisy, and only those get further batches.
//!
//! Shaders: `occlusion.comp`; `occlusion_ratios.comp`; `occlusion_filter.comp`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Zeroable;

use super::g_buffer::{GBuffer, GBufferPass};
use super::pass::{FilterStep, Kernel, PIXELS_PER_SUBMISSION, TraceConstants, image_of_words};
use super::scene_bvh::TracedScene;
use crate::Result;
use crate::gpu::{Descriptor, Device, ImageView, Recorder, choose};
use crate::render::pipeline::constants::{OCCLUSION_BATCHES, TRACE_GROUP, WIDEST_OCCLUSION_STRIDE};
use crate::render::pipeline::{SetKind, shaders};
use crate::render::snapshot::{PreparedScene, Primitive, RenderPhase};
use crate::render::view::{
    FrameContext, MaterialBlock, View, ViewBlock, ViewImages, bands, cull, draw_list, view_set,
};

/// The occlusion pass's images, which keep their contents from frame to frame.
#[derive(Clone)]
pub struct OcclusionImages {
    g_buffer: GBuffer,
    pub sums: [Arc<ImageView>; 3],
    pub survey: Arc<ImageView>,
    /// The filter's steps write this and `result` in turn.
    between_steps: Arc<ImageView>,
    /// The ratios of the sums.
    pub result: Arc<ImageView>,
}

impl OcclusionImages {
    fn new(device: &Arc<Device>, name: &str, size: [u32; 2]) -> Result<Self> {
        let new = |part: &str| image_of_words(device, &format!("{name}: {part}"), size);
        Ok(Self {
            g_buffer: GBuffer::new(device, name, size)?,
            sums: [new("sums of light")?, new("sums of light")?, new("sums of light")?],
            survey: new("survey of noise")?,
            between_steps: new("occlusion in the filter")?,
            result: new("occlusion")?,
        })
    }
}

pub struct OcclusionPass {
    pub images: OcclusionImages,
    /// `None` if an earlier frame filled the G-buffer, and these rounds add to its sums.
    pub g_buffer: Option<GBufferPass>,
    pub rounds: Range<u32>,
    constants: TraceConstants,
    trace: Kernel,
    survey: Kernel,
    divide: Kernel,
    pub filter: Vec<FilterStep>,
}

impl OcclusionPass {
    /// Each band of the picture goes in a submission of its own.
    pub fn record_round(&self, recorder: &mut Recorder, index: u32) {
        // A workgroup takes every fourth pixel of a square.
        let [columns, rows] = self.constants.tiles().map(|tiles| tiles.next_multiple_of(4));
        recorder.begin_pass("occlusion");
        for band in bands(rows, PIXELS_PER_SUBMISSION / (columns * TRACE_GROUP * TRACE_GROUP)) {
            recorder.start_submission();
            self.trace.bind(recorder, &TraceConstants { index, ..self.constants });
            recorder.dispatch_rows(columns, band);
        }
        recorder.end_pass();
    }

    pub fn ends_first_batch(&self, round: u32) -> bool {
        round + 1 == self.constants.count
    }

    pub fn record_survey(&self, recorder: &mut Recorder) {
        self.pool(recorder, &self.survey, TraceConstants { stride: 0, ..self.constants });
    }

    pub fn record_ratios(&self, recorder: &mut Recorder) {
        self.pool(recorder, &self.divide, TraceConstants { stride: 1, ..self.constants });
    }

    fn pool(&self, recorder: &mut Recorder, kernel: &Kernel, constants: TraceConstants) {
        recorder.begin_pass("denoise");
        kernel.bind(recorder, &constants);
        recorder.dispatch(self.constants.tiles());
        recorder.end_pass();
    }
}

/// The progress of one view's accumulation.
pub struct OcclusionState {
    images: OcclusionImages,
    /// A hash of everything that the sums depend on.
    fingerprint: u64,
    rounds: u32,
}

/// Returns the pass, if any rounds remain, and the occlusion image, if any round has been traced.
pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    traced: &mut TracedScene,
    kept: &mut Option<OcclusionState>,
) -> Result<(Option<OcclusionPass>, Option<Arc<ImageView>>)> {
    let (scene, device, size) = (frame.scene, frame.resources.device.clone(), view.desc.size);
    // The picture's rounds are shared out among the subframes that trace.
    let of_picture = choose::occlusion_rounds(&device.capabilities, size, scene.subframe.count);
    let batch = (of_picture / shares(scene)).max(1);
    // A single round is too noisy to be surveyed.
    let all_rounds = if batch > 1 { OCCLUSION_BATCHES * batch } else { 1 };
    let last = kept.take().filter(|last| last.images.result.size() == size);
    let fingerprint = match &last {
        Some(last) if scene.repeats_view() => last.fingerprint,
        _ => fingerprint(traced.fingerprint(frame, view.viewpoint)?, all_rounds, frame, view),
    };
    let has_changed = last.as_ref().is_none_or(|last| last.fingerprint != fingerprint);
    let state = kept.insert(match last {
        Some(last) if !has_changed => last,
        Some(last) => OcclusionState { fingerprint, rounds: 0, ..last },
        None => OcclusionState {
            images: OcclusionImages::new(&device, &view.desc.name, size)?,
            fingerprint,
            rounds: 0,
        },
    });

    let is_preview = frame.in_window && scene.subframe.count < scene.source.subframes();
    let end = match frame.in_window && scene.subframe.index == 0 {
        // Even one round would make a moving camera crawl.
        true if (has_changed || is_preview) && device.capabilities.quirks.few_rays => state.rounds,
        true => (state.rounds + 1).min(all_rounds),
        false => all_rounds,
    };
    let pass = (end > state.rounds)
        .then(|| pass(frame, view, traced, &state.images, state.rounds..end, batch))
        .transpose()?;
    state.rounds = end;
    frame.is_refined &= end == all_rounds || is_preview;
    Ok((pass, (end > 0).then(|| state.images.result.clone())))
}

/// How many of a picture's subframes trace occlusion, rounded up to a power of two.
fn shares(scene: &PreparedScene) -> u32 {
    scene.subframe.count.div_ceil(scene.subframes_per_view()).next_power_of_two()
}

fn fingerprint(of_bvh: u64, all_rounds: u32, frame: &FrameContext, view: &View) -> u64 {
    let (scene, uniforms, mut hasher) = (frame.scene, view.uniforms, DefaultHasher::new());
    // Fog and punctual lights affect none of the rays, so they may change without restarting the sums.
    let ViewBlock {
        environment_light,
        ground_height,
        ground_opacity,
        inverse_ground_fade,
        weight_distance,
        ..
    } = *uniforms;
    let numbers = [
        environment_light,
        ground_height,
        ground_opacity,
        inverse_ground_fade,
        weight_distance,
        view.seen.reach,
        view.seen.frustum.far,
    ];
    let lists = [
        &uniforms.clip_from_offset.to_cols_array()[..],
        &uniforms.environment_rotation.to_array(),
        &uniforms.ground_footprint,
        &numbers,
    ];
    lists.iter().for_each(|list| hasher.write(bytemuck::cast_slice(list)));
    (of_bvh, all_rounds, uniforms.subframe, view.pipelines.unlit()).hash(&mut hasher);
    frame.resources.environment.as_ref().map(|it| it.made_for).hash(&mut hasher);
    for primitive in scene.primitives.iter().filter(|primitive| primitive.blocks_light()) {
        hasher.write(bytemuck::bytes_of(&MaterialBlock::new(primitive, scene, frame.resources)));
        primitive.textures(scene.source.color_space).for_each(|(pixels, _)| pixels.serial.hash(&mut hasher));
    }
    hasher.finish()
}

fn pass(
    frame: &mut FrameContext,
    view: &View,
    traced: &mut TracedScene,
    images: &OcclusionImages,
    rounds: Range<u32>,
    batch: u32,
) -> Result<OcclusionPass> {
    let mut g_buffer = None;
    if rounds.start == 0 {
        // Rays start from what is seen through glass, not from the glass.
        let phase =
            |it: &Primitive| (it.blocks_light() && !it.surface.transmits).then_some(RenderPhase::Opaque);
        let visible = cull(frame, view.viewpoint, view.seen, phase)?;
        let draws = draw_list(frame, &visible, RenderPhase::Opaque, |it| view.pipelines.g_buffer(it, false))?;
        g_buffer = Some(GBufferPass::new(frame, &images.g_buffer, view.uniforms, Arc::new(vec![draws]))?);
    }
    let (bvh, sampler) = (traced.bvh(frame, view.viewpoint)?, frame.resources.samplers.fetch.clone());
    let view_set = view_set(frame, SetKind::BASIC_VIEW, view.uniforms, &ViewImages::default())?;
    let mut kernel = |shader, other: &Arc<ImageView>| -> Result<Kernel> {
        let key = view.pipelines.unlit_kernel(shader, SetKind::Tracing { sums: 3, filtered: true });
        let sampled = [&images.g_buffer.surfaces, &bvh.instances, &bvh.meshes]
            .map(|it| Descriptor::Sampled(it, &sampler));
        let stored = images.sums.iter().chain([other]).map(Descriptor::StorageImage);
        let set =
            frame.resources.set(key.layout.pass, &sampled.into_iter().chain(stored).collect::<Vec<_>>())?;
        Ok(Kernel { pipeline: frame.resources.pipelines.get(&key)?, view_set: view_set.clone(), set })
    };
    let trace = kernel(&shaders::OCCLUSION_COMP, &images.survey)?;
    let survey = kernel(&shaders::OCCLUSION_RATIOS_COMP, &images.survey)?;
    let divide = kernel(&shaders::OCCLUSION_RATIOS_COMP, &images.result)?;
    let constants = TraceConstants {
        size: view.desc.size,
        index: rounds.end - 1,
        count: batch,
        share: frame.scene.subframe.index / frame.scene.subframes_per_view(),
        shares: shares(frame.scene),
        ..TraceConstants::zeroed()
    };
    let filter = FilterStep::each(
        frame,
        &view.pipelines.filter(&shaders::OCCLUSION_FILTER_COMP),
        (&view_set, &images.g_buffer),
        [&images.result, &images.between_steps],
        constants,
        &[2, 4, 8, WIDEST_OCCLUSION_STRIDE],
    )?;
    Ok(OcclusionPass { images: images.clone(), g_buffer, rounds, constants, trace, survey, divide, filter })
}
