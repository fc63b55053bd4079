//! What the compute passes of occlusion and of paths share.

use std::sync::Arc;

use ash::vk::ImageUsageFlags as Use;
use bytemuck::{Pod, Zeroable};

use super::g_buffer::GBuffer;
use crate::Result;
use crate::gpu::{Descriptor, DescriptorSet, Device, ImageDescription, ImageView, Pipeline, Recorder};
use crate::render::pipeline::constants::{SET_PASS, SET_VIEW, TRACE_GROUP};
use crate::render::pipeline::shaders::Shader;
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SetKind, Specialization};
use crate::render::resources::WORDS_FORMAT;
use crate::render::view::{FrameContext, ViewPipelines};

/// A pixel traces up to a few dozen rays in a dispatch, and `MAX_BOXES_PER_PIXEL` bounds their work. A slow integrated
/// GPU traces a few million a second, and a system resets a GPU that spends two seconds on one submission.
pub const PIXELS_PER_SUBMISSION: u32 = 1 << 17;

/// Matches `tracing/common.glsl`, which explains the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TraceConstants {
    pub corner: [u32; 2],
    pub size: [u32; 2],
    pub index: u32,
    pub count: u32,
    pub share: u32,
    pub shares: u32,
    pub stride: u32,
    pub first_tile: u32,
    pub rays: u32,
    pub max_hits: u32,
    pub group: u32,
}

impl TraceConstants {
    /// The workgroups that cover the rectangle, across and down.
    pub fn tiles(&self) -> [u32; 2] {
        self.size.map(|side| side.div_ceil(TRACE_GROUP))
    }
}

/// A compute shader with its descriptor sets.
#[derive(Clone)]
pub struct Kernel {
    pub pipeline: Arc<Pipeline>,
    pub view_set: Arc<DescriptorSet>,
    pub set: Arc<DescriptorSet>,
}

impl Kernel {
    pub fn bind(&self, recorder: &mut Recorder, constants: &TraceConstants) {
        recorder.bind_pipeline(&self.pipeline);
        recorder.bind_set(SET_VIEW, &self.view_set);
        recorder.bind_set(SET_PASS, &self.set);
        recorder.push_constants(constants);
    }
}

/// One step of an edge-aware filter. It samples the G-buffer and `source`, and writes `target`.
pub struct FilterStep {
    kernel: Kernel,
    constants: TraceConstants,
    pub source: Arc<ImageView>,
    pub target: Arc<ImageView>,
}

impl FilterStep {
    /// Makes a step for each of `strides`. The first reads `images[0]`, and they write to the two images in turn.
    pub fn each(
        frame: &mut FrameContext,
        key: &PipelineKey,
        (view_set, g_buffer): (&Arc<DescriptorSet>, &GBuffer),
        mut images: [&Arc<ImageView>; 2],
        constants: TraceConstants,
        strides: &[u32],
    ) -> Result<Vec<Self>> {
        let (pipeline, sampler) =
            (frame.resources.pipelines.get(key)?, frame.resources.samplers.fetch.clone());
        let step = |&stride: &u32| {
            let [source, target] = images;
            images.reverse();
            let sampled =
                [&g_buffer.surfaces, source, source].map(|image| Descriptor::Sampled(image, &sampler));
            let set = frame
                .resources
                .set(key.layout.pass, &[&sampled[..], &[Descriptor::StorageImage(target)]].concat())?;
            Ok(Self {
                kernel: Kernel { pipeline: pipeline.clone(), view_set: view_set.clone(), set },
                constants: TraceConstants { stride, ..constants },
                source: source.clone(),
                target: target.clone(),
            })
        };
        strides.iter().map(step).collect()
    }

    pub fn record(&self, recorder: &mut Recorder) {
        recorder.begin_pass("denoise");
        self.kernel.bind(recorder, &self.constants);
        recorder.dispatch(self.constants.tiles());
        recorder.end_pass();
    }
}

/// An image of four words for each pixel, which compute shaders write and any shader samples.
pub fn image_of_words(device: &Arc<Device>, name: &str, size: [u32; 2]) -> Result<Arc<ImageView>> {
    ImageView::of_new_image(
        device,
        name,
        ImageDescription::new(size, WORDS_FORMAT, Use::STORAGE | Use::SAMPLED),
    )
}

impl ViewPipelines<'_> {
    /// A compute pipeline that needs no lights and no fog.
    pub(super) fn unlit_kernel(&self, shader: &'static Shader, pass: SetKind) -> PipelineKey {
        PipelineKey {
            program: Program::Compute(shader.with(&[])),
            specialization: Specialization { mirrored: 0, ..self.unlit() },
            layout: LayoutKey { view: SetKind::BASIC_VIEW, pass, ..LayoutKey::NO_SETS },
        }
    }

    pub(super) fn filter(&self, shader: &'static Shader) -> PipelineKey {
        self.unlit_kernel(shader, SetKind::Tracing { sums: 0, filtered: true })
    }
}
