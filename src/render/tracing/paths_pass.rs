//! Traces paths through glass and off mirrors, and shades what they meet, as a wavefront (Laine, Karras and Aila 2013).
//!
//! One shader cannot bind the textures of every material. So a first kernel lists each path's hits without shading them,
//! each group of materials then shades its own hits, and a last kernel blends them:
//!
//! | Shader | One invocation for each |
//! | --- | --- |
//! | `paths.comp` | path |
//! | `queue_hits.comp` | band |
//! | `light_hits.comp` | path |
//! | `shade_hits.comp`, once for each group | hit of that group |
//! | `resolve_paths.comp` | path |
//!
//! `paths_filter.comp` then averages the rays of rough surfaces.

use std::sync::Arc;

use super::g_buffer::GBufferPass;
use super::pass::{FilterStep, Kernel, PIXELS_PER_SUBMISSION, TraceConstants};
use crate::gpu::{Buffer, DescriptorSet, ImageView, Pipeline, Recorder};
use crate::render::pipeline::constants::{GROUP_WORDS, SET_MATERIAL, TRACE_GROUP};

pub struct PathsPass {
    /// The light in the reflection at each pixel, and the light behind its glass.
    pub results: [Arc<ImageView>; 2],
    pub queue: Arc<Buffer>,
    /// A sweep for each ray of a pixel. Each has the G-buffer of another MSAA sample.
    pub sweeps: Vec<Sweep>,
    pub groups: Vec<HitGroup>,
    /// The filter's steps for each result, which begin and end there. There are none if no surface is rough.
    pub filters: [Vec<FilterStep>; 2],
}

/// One ray from every pixel of the rectangle.
pub struct Sweep {
    pub g_buffer: GBufferPass,
    pub(super) constants: TraceConstants,
    pub(super) trace: Kernel,
    pub(super) queue: Kernel,
    pub(super) light: Kernel,
    pub(super) resolve: Kernel,
}

/// The primitives that share a pipeline and their textures.
pub struct HitGroup {
    pub pipeline: Arc<Pipeline>,
    pub materials: Arc<DescriptorSet>,
}

/// As many of a sweep's pixels as there is memory for the hits of.
pub struct Band<'a> {
    sweep: &'a Sweep,
    constants: TraceConstants,
    tiles: u32,
    pub starts_submission: bool,
}

impl Sweep {
    pub fn bands(&self) -> impl Iterator<Item = Band<'_>> {
        let ([columns, rows], rays) = (self.constants.tiles(), self.constants.rays);
        let (all, per_band) = (columns * rows, rays / (TRACE_GROUP * TRACE_GROUP));
        (0..all).step_by(per_band as usize).zip(0..).map(move |(first_tile, number)| Band {
            sweep: self,
            constants: TraceConstants { first_tile, ..self.constants },
            tiles: per_band.min(all - first_tile),
            starts_submission: number % (PIXELS_PER_SUBMISSION / rays).max(1) == 0,
        })
    }
}

impl Band<'_> {
    pub fn trace(&self, recorder: &mut Recorder) {
        self.run(recorder, "trace", &self.sweep.trace, self.tiles);
    }

    pub fn queue(&self, recorder: &mut Recorder) {
        self.run(recorder, "queue hits", &self.sweep.queue, 1);
    }

    pub fn light(&self, recorder: &mut Recorder) {
        self.run(recorder, "light hits", &self.sweep.light, self.tiles);
    }

    pub fn shade(&self, recorder: &mut Recorder, PathsPass { groups, queue, .. }: &PathsPass) {
        recorder.begin_label("shade hits");
        for (HitGroup { pipeline, materials }, group) in groups.iter().zip(0..) {
            let kernel = Kernel { pipeline: pipeline.clone(), ..self.sweep.light.clone() };
            kernel.bind(recorder, &TraceConstants { group, ..self.constants });
            recorder.bind_set(SET_MATERIAL, materials);
            recorder.dispatch_indirect(queue, u64::from(4 * GROUP_WORDS * group));
        }
        recorder.end_label();
    }

    pub fn resolve(&self, recorder: &mut Recorder) {
        self.run(recorder, "resolve", &self.sweep.resolve, self.tiles);
    }

    fn run(&self, recorder: &mut Recorder, name: &'static str, kernel: &Kernel, workgroups: u32) {
        recorder.begin_label(name);
        kernel.bind(recorder, &self.constants);
        recorder.dispatch([workgroups, 1]);
        recorder.end_label();
    }
}
