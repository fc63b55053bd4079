//! Prepares the paths through a view's glass and off its mirrors.

use std::sync::Arc;

use ash::vk::{BufferUsageFlags as Use, ColorComponentFlags};
use bytemuck::Zeroable;
use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::g_buffer::{GBuffer, GBufferPass};
use super::pass::{FilterStep, Kernel, PIXELS_PER_SUBMISSION, TraceConstants, image_of_words};
use super::paths_pass::{HitGroup, PathsPass, Sweep};
use super::scene_bvh::TracedScene;
use crate::Result;
use crate::gpu::{Buffer, Descriptor, Device, ImageView, Memory, choose};
use crate::render::culling::VisibleSet;
use crate::render::pipeline::constants::*;
use crate::render::pipeline::shaders::{self, Shader};
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SetKind, Specialization};
use crate::render::snapshot::{Primitive, RenderPhase};
use crate::render::view::{
    DrawList, DrawState, FrameContext, MaterialBlock, SurfaceShaders, View, ViewImages, ViewPipelines, cull,
    draw_list, maps_of, view_set,
};

/// The size of a `Hit` in `tracing/hits.glsl`.
pub const HIT_BYTES: u64 = 112;
/// Vulkan's standard positions of four samples, from the pixel's centre.
const SAMPLE_OFFSETS: [Vec2; 4] =
    [Vec2::new(-0.125, -0.375), Vec2::new(0.125, 0.375), Vec2::new(0.375, -0.125), Vec2::new(-0.375, 0.125)];
const TILE_PIXELS: u32 = TRACE_GROUP * TRACE_GROUP;

/// What a view keeps for its paths from frame to frame.
pub struct PathResources {
    g_buffer: GBuffer,
    results: [Arc<ImageView>; 2],
    unfiltered: Arc<ImageView>,
    hits: Option<Arc<Buffer>>,
    queue: Option<Arc<Buffer>>,
}

impl PathResources {
    fn new(device: &Arc<Device>, name: &str, size: [u32; 2]) -> Result<Self> {
        let new = |part: &str| image_of_words(device, &format!("{name}: {part}"), size);
        Ok(Self {
            g_buffer: GBuffer::new(device, name, size)?,
            results: [new("reflected light")?, new("transmitted light")?],
            unfiltered: new("light in the filter")?,
            hits: None,
            queue: None,
        })
    }
}

/// Returns `None` if no path starts in view. `images` are those that the view's earlier passes have written.
pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    images: &ViewImages,
    traced: &mut TracedScene,
    kept: &mut Option<PathResources>,
) -> Result<Option<PathsPass>> {
    let (scene, device, size) = (frame.scene, frame.resources.device.clone(), view.desc.size);
    // A window's first frames have no occlusion yet, and then no mirrors either.
    let starts_paths = |it: &Primitive| {
        it.reflects != REFLECTS_NOTHING && (it.refracts() || images.light.occlusion.is_some())
    };
    let Some([corner, extent]) = rectangle_around(frame, view, starts_paths) else { return Ok(None) };
    let suitable = kept.take().filter(|kept| kept.unfiltered.size() == size);
    let kept = kept.insert(suitable.map_or_else(|| PathResources::new(&device, &view.desc.name, size), Ok)?);

    let bvh = traced.bvh(frame, view.viewpoint)?;
    let (groups, group_of_primitive) = hit_groups(frame, view, traced)?;
    let (rays, max_hits) = band_size(&device, traced, size);
    let (hit_count, header_words) =
        (u64::from(rays * max_hits), u64::from(GROUP_WORDS) * groups.len().next_power_of_two() as u64);
    let hits = Buffer::resized(
        &mut kept.hits,
        &device,
        "the paths' hits",
        HIT_BYTES * hit_count,
        Use::STORAGE_BUFFER,
        Memory::Device,
    )?;
    let usage = Use::STORAGE_BUFFER | Use::INDIRECT_BUFFER | Use::TRANSFER_DST;
    let queue = Buffer::resized(
        &mut kept.queue,
        &device,
        "the queue of hits",
        4 * (header_words + hit_count),
        usage,
        Memory::Device,
    )?;
    let (sampler, group_table) = (
        frame.resources.samplers.fetch.clone(),
        frame.arena.write_each(group_of_primitive.len(), group_of_primitive.iter().copied())?,
    );
    let mut descriptors = Vec::from(
        [&kept.g_buffer.surfaces, &bvh.instances, &bvh.meshes].map(|it| Descriptor::Sampled(it, &sampler)),
    );
    descriptors.extend(kept.results.iter().map(Descriptor::StorageImage));
    descriptors.extend([
        Descriptor::Storage(&hits),
        Descriptor::Storage(&queue),
        Descriptor::Dynamic(&group_table, size_of_val(&group_of_primitive[..])),
    ]);
    let set = frame.resources.set(SetKind::Paths, &descriptors)?;

    // The subframes share the MSAA samples out among them.
    let (samples, subframe) = (view.config.attachments.samples.min(4), scene.subframe);
    let count = 1 << (samples / subframe.count).max(1).ilog2();
    let constants = TraceConstants {
        corner,
        size: extent,
        count,
        rays,
        max_hits,
        group: groups.len() as u32,
        ..TraceConstants::zeroed()
    };
    let draws = Arc::new(g_buffer_draws(frame, view, starts_paths)?);
    let has_refraction_view = images.refraction[1].is_some();
    let mut sweeps = Vec::new();
    for index in 0..count {
        let offset = if samples == 1 {
            Vec2::ZERO
        } else {
            SAMPLE_OFFSETS[((subframe.index * count + index) % 4) as usize]
        };
        let uniforms = view.uniforms.shifted(-2.0 * offset / UVec2::from(size).as_vec2());
        let (g_buffer, view_set) = (
            GBufferPass::new(frame, &kept.g_buffer, &uniforms, draws.clone())?,
            view_set(frame, scene.view_set(), &uniforms, images)?,
        );
        let [trace, queue, light, resolve] = view.pipelines.path_kernels(has_refraction_view).map(|key| {
            frame.resources.pipelines.get(&key).map(|pipeline| Kernel {
                pipeline,
                view_set: view_set.clone(),
                set: set.clone(),
            })
        });
        let constants = TraceConstants { index, ..constants };
        sweeps.push(Sweep {
            g_buffer,
            constants,
            trace: trace?,
            queue: queue?,
            light: light?,
            resolve: resolve?,
        });
    }

    let is_rough = |it: &Primitive| {
        it.reflects != REFLECTS_NOTHING && it.surface.roughness.max(it.surface.clearcoat_roughness) > 0.03
    };
    let has_glass = !view.visible.batches.of(RenderPhase::Refracting).is_empty();
    let needs_filter = [
        scene.primitives.iter().any(is_rough),
        has_glass && scene.primitives.iter().any(|it| is_rough(it) && it.refracts()),
    ];
    let [reflected, transmitted] = [0, 1].map(|which| {
        let (key, inputs) = (
            view.pipelines.filter(&shaders::PATHS_FILTER_COMP),
            (&sweeps[sweeps.len() - 1].g_buffer.view_set, &kept.g_buffer),
        );
        let (images, constants) =
            ([&kept.results[which], &kept.unfiltered], TraceConstants { count: subframe.count, ..constants });
        if needs_filter[which] {
            FilterStep::each(frame, &key, inputs, images, constants, &[1, 2, 4, 8])
        } else {
            Ok(Vec::new())
        }
    });
    Ok(Some(PathsPass {
        results: kept.results.clone(),
        queue,
        sweeps,
        groups,
        filters: [reflected?, transmitted?],
    }))
}

/// The corner and the size of a rectangle of pixels around the visible instances that `counts` accepts.
fn rectangle_around(
    frame: &FrameContext,
    view: &View,
    counts: impl Fn(&Primitive) -> bool,
) -> Option<[[u32; 2]; 2]> {
    /// A surface's shader also reads the pixels around its own.
    const MARGIN: f32 = 3.0;
    let (scene, VisibleSet { batches, instance_list, frustum, .. }) = (frame.scene, view.visible);
    let rectangles =
        batches.all().filter(|batch| counts(&scene.primitives[batch.primitive])).flat_map(|batch| {
            batch.instances.clone().map(|number| {
                frustum.rectangle_around(
                    instance_list.bounds(scene, batch.primitive, number),
                    instance_list.offset_from_mesh(number),
                )
            })
        });
    let [min, max] = rectangles.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    let size = UVec2::from(view.desc.size).as_vec2();
    let [min, max] = [(min, -MARGIN), (max, MARGIN)]
        .map(|(corner, margin)| (0.5 * (corner + 1.0) * size + margin).clamp(Vec2::ZERO, size).as_uvec2());
    min.cmplt(max).all().then(|| [min.into(), (max - min).into()])
}

/// The number of paths in a band, and the most hits of each. A scene with more clear surfaces gets longer paths.
fn band_size(device: &Device, traced: &TracedScene, [width, height]: [u32; 2]) -> (u32, u32) {
    let clear = traced
        .instances()
        .filter(|(_, flags)| flags & (TRACE_VISIBLE | TRACE_OPAQUE) == TRACE_VISIBLE)
        .count();
    let max_hits = (32 + 3 * clear).next_multiple_of(16).min(256) as u32;
    let fitting = choose::hit_memory(&device.capabilities) / (HIT_BYTES * u64::from(max_hits));
    let tiles = (fitting as u32).min(PIXELS_PER_SUBMISSION) / TILE_PIXELS;
    (TILE_PIXELS * tiles.clamp(1, width.div_ceil(TRACE_GROUP) * height.div_ceil(TRACE_GROUP)), max_hits)
}

/// Sorts the primitives that paths can meet into groups. Also returns the group of each of the scene's primitives.
fn hit_groups(
    frame: &mut FrameContext,
    view: &View,
    traced: &TracedScene,
) -> Result<(Vec<HitGroup>, Vec<u32>)> {
    let scene = frame.scene;
    let blocks: Vec<_> =
        scene.primitives.iter().map(|it| MaterialBlock::new(it, scene, frame.resources)).collect();
    let materials = frame.arena.write_each(blocks.len(), blocks.iter().copied())?;
    let mut primitives: Vec<_> =
        traced.instances().filter(|(_, flags)| flags & TRACE_VISIBLE != 0).map(|(index, _)| index).collect();
    primitives.dedup();

    let (mut groups, mut known, mut group_of_primitive) =
        (Vec::new(), FxHashMap::default(), vec![0; blocks.len()]);
    for index in primitives {
        let key = view.pipelines.shade_hits(&scene.primitives[index]);
        let maps = maps_of(frame, index, key.specialization.map_count)?;
        let addresses: Vec<_> =
            maps.iter().map(|(image, sampler)| (Arc::as_ptr(image), Arc::as_ptr(sampler))).collect();
        group_of_primitive[index] = *known.entry((key.clone(), addresses)).or_insert(groups.len() as u32);
        if known.len() > groups.len() {
            let mut descriptors = vec![Descriptor::Dynamic(&materials, size_of_val(&blocks[..]))];
            descriptors.extend(maps.iter().map(|(image, sampler)| Descriptor::Sampled(image, sampler)));
            let materials = frame.resources.set(key.layout.material, &descriptors)?;
            groups.push(HitGroup { pipeline: frame.resources.pipelines.get(&key)?, materials });
        }
    }
    Ok((groups, group_of_primitive))
}

/// The depth of the other opaque surfaces comes first, so that no path starts from a hidden surface.
fn g_buffer_draws(
    frame: &mut FrameContext,
    view: &View,
    starts_paths: impl Fn(&Primitive) -> bool,
) -> Result<Vec<DrawList>> {
    let phase = |it: &Primitive| match starts_paths(it) {
        true => Some(RenderPhase::Refracting),
        false => it.hides_paths().then_some(RenderPhase::Opaque),
    };
    let visible = cull(frame, view.viewpoint, view.seen, phase)?;
    Ok(vec![
        draw_list(frame, &visible, RenderPhase::Opaque, |it| view.pipelines.g_buffer_depth(it))?,
        draw_list(frame, &visible, RenderPhase::Refracting, |it| view.pipelines.g_buffer(it, true))?,
    ])
}

impl Primitive<'_> {
    fn hides_paths(&self) -> bool {
        self.is_traceable() && self.surface.is_opaque() && self.surface.alpha_cutoff.is_none()
    }
}

impl ViewPipelines<'_> {
    /// Every pipeline that paths need for `primitive`, for a window to compile ahead.
    pub fn for_paths(&self, primitive: &Primitive) -> Vec<PipelineKey> {
        let mut keys = Vec::from_iter(primitive.is_traceable().then(|| self.shade_hits(primitive)));
        if primitive.reflects != REFLECTS_NOTHING {
            keys.extend(self.g_buffer(primitive, true).pipelines);
            keys.extend(self.path_kernels(false));
        } else if primitive.hides_paths() {
            keys.extend(self.g_buffer_depth(primitive).pipelines);
        }
        keys
    }

    fn g_buffer_depth(&self, primitive: &Primitive) -> DrawState {
        let mut draw = self.g_buffer(primitive, false);
        let key = &mut draw.pipelines[0];
        if let Program::Graphics { fragment, state, .. } = &mut key.program {
            (*fragment, state.channels) = (None, ColorComponentFlags::empty());
        }
        draw
    }

    /// The view's constants, without those of its attachments.
    fn for_hits(&self) -> Specialization {
        Specialization {
            samples: 1,
            encode: 0,
            dither: 0,
            mirrored: 0,
            fog_stage: STAGE_PIXEL,
            ..self.specialization
        }
    }

    fn path_kernel(&self, shader: &'static Shader, specialization: Specialization) -> PipelineKey {
        PipelineKey {
            program: Program::Compute(shader.with(&[])),
            specialization,
            layout: LayoutKey { pass: SetKind::Paths, ..self.layout() },
        }
    }

    /// The pipelines that trace, queue, light and resolve.
    fn path_kernels(&self, has_refraction_view: bool) -> [PipelineKey; 4] {
        let trace = Specialization {
            skybox: self.config.shows_environment.into(),
            has_refraction_view: has_refraction_view.into(),
            backdrop_behind_glass: (has_refraction_view && self.config.shows_backdrop).into(),
            ..self.for_hits()
        };
        let plain = Specialization { gamma: trace.gamma, ..Specialization::new(&self.device.quirks) };
        [
            self.path_kernel(&shaders::PATHS_COMP, trace),
            self.path_kernel(&shaders::QUEUE_HITS_COMP, plain),
            self.path_kernel(&shaders::LIGHT_HITS_COMP, self.for_hits()),
            self.path_kernel(&shaders::RESOLVE_PATHS_COMP, plain),
        ]
    }

    fn shade_hits(&self, primitive: &Primitive) -> PipelineKey {
        let of_surface =
            SurfaceShaders::new(primitive, Specialization { traced: 1, ..self.for_hits() }, self.layout())
                .specialization;
        let mut key = self.path_kernel(
            &shaders::SHADE_HITS_COMP,
            Specialization { reflects: REFLECTS_IN_BASE, ..of_surface },
        );
        key.layout.material = SetKind::HitMaterials { maps: of_surface.map_count };
        key
    }
}
