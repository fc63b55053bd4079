//! Prepares the dispatches that project, sort and composite the splats of a view.

use std::sync::Arc;

use ash::vk;
use glam::{Mat4, UVec2, Vec3A};

use super::buffers::{Sorting, SplatBuffers, level_starts};
use super::pass::{
    CompositeConstants, Dispatch, ProjectionConstants, SortConstants, SortedSplats, SplatPass,
};
use crate::gpu::{Buffer, Descriptor, DescriptorSet, ImageView};
use crate::render::culling::VisibleSet;
use crate::render::pipeline::constants::*;
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SetKind, Specialization, shaders};
use crate::render::resources::{Attachments, Placeholder, SPLATS_PER_BUFFER};
use crate::render::snapshot::{PreparedScene, RenderPhase};
use crate::render::view::{FrameContext, View};
use crate::scene::limits;
use crate::{Error, Result};

const FRONT: SetKind = SetKind::Grid { inputs: 0, density_maps: false };

/// A frustum, what lies in it, and its part of the image.
pub struct Face<'a> {
    pub visible: &'a VisibleSet,
    pub view_set: &'a Arc<DescriptorSet>,
    pub area: vk::Rect2D,
}

/// For the camera. `glass` is the depth at which a refraction view begins.
pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    view_set: &Arc<DescriptorSet>,
    (attachments, glass): (&Attachments, Option<&Arc<ImageView>>),
    buffers: &mut SplatBuffers,
) -> Result<SplatPass> {
    let front = buffers.front(&frame.resources.device, view.desc.size, false)?;
    let face = Face { visible: view.visible, view_set, area: front.area() };
    let hides_splats = (frame.scene.has_backdrop()
        || frame.scene.primitives.iter().any(|it| it.part.capture().is_none()))
    .into();
    let constants =
        Specialization { splat_tile: view.config.splat_tile, hides_splats, ..view.pipelines.specialization };
    let depths = [attachments.opaque_depth.as_ref(), glass];
    prepare_faces(frame, &[face], (constants, view.pipelines.layout()), Some(front), depths, buffers)
}

/// For a tint map of `side` texels.
pub fn prepare_for_light(
    frame: &mut FrameContext,
    faces: &[Face],
    side: u32,
    buffers: &mut SplatBuffers,
) -> Result<SplatPass> {
    let device = &frame.resources.device;
    let constants = Specialization {
        seen_by_light: 1,
        samples: 1,
        splat_tile: buffers.tile_for([side; 2]),
        ..Specialization::new(&device.capabilities.quirks)
    };
    let (front, layout) = (
        buffers.front(device, [side; 2], true)?,
        LayoutKey { view: SetKind::BASIC_VIEW, ..LayoutKey::NO_SETS },
    );
    prepare_faces(frame, faces, (constants, layout), Some(front), [None; 2], buffers)
}

/// Makes the lists alone, with the splats' details. `constants` say which fog they need.
pub fn prepare_for_inspection(
    frame: &mut FrameContext,
    view: &View,
    (face, constants): (Face, Specialization),
    buffers: &mut SplatBuffers,
) -> Result<SplatPass> {
    let constants = Specialization { splat_tile: view.config.splat_tile, splat_details: 1, ..constants };
    prepare_faces(frame, &[face], (constants, view.pipelines.layout()), None, [None; 2], buffers)
}

fn prepare_faces(
    frame: &mut FrameContext,
    faces: &[Face],
    (constants, layout): (Specialization, LayoutKey),
    front: Option<Arc<ImageView>>,
    depths: [Option<&Arc<ImageView>>; 2],
    buffers: &mut SplatBuffers,
) -> Result<SplatPass> {
    let step = step_between_splats(frame);
    let counts =
        faces.iter().map(|face| count_in(frame.scene, face.visible, step)).collect::<Result<Vec<_>>>()?;
    let (device, most) = (frame.resources.device.clone(), counts.iter().copied().max().unwrap_or(0));
    // A frame that the caller submits cannot be drawn again, so it gets ample room beforehand.
    let (per_splat, spare) = if frame.scene.external.is_some() { (12, 1 << 21) } else { (6, 1 << 17) };
    let sorting = buffers.sorting(&device, per_splat * most + spare)?;
    let work = Work {
        constants,
        projected: buffers.projected(&device, most * (2 + 2 * constants.splat_details))?,
        lengths: buffers.lengths(&device, &mut frame.resources.uploads.pending)?,
        sorting,
    };
    let lists_alone = work.set_of_results(frame, None, depths)?;
    let faces = faces.iter().zip(counts).map(|(face, count)| {
        let rounds = front.as_ref().map(|front| work.rounds(frame, face, count, front, &lists_alone));
        Ok(SortedSplats {
            projections: work.projections(frame, face, layout)?,
            sort: work.sort(frame, face, count)?,
            rounds: rounds.transpose()?.unwrap_or_default(),
        })
    });
    Ok(SplatPass {
        faces: faces.collect::<Result<_>>()?,
        set: work.set_of_results(frame, front.as_ref(), depths)?,
        used: buffers.used_in(&device, frame.slot, work.sorting.capacity)?,
        tile: constants.splat_tile,
        projected: work.projected,
        lists: work.sorting.lists,
        lengths: work.lengths,
        front,
    })
}

/// Every splat is drawn, except in a draft, which takes about two for each of its pixels. The step is odd, so that it does not
/// keep to one column of a grid.
fn step_between_splats(frame: &FrameContext) -> usize {
    let wanted = 2 * u64::from(frame.scene.size[0]) * u64::from(frame.scene.size[1]);
    if frame.resources.device.capabilities.is_for_drafts {
        (frame.scene.splats / wanted).min(999) as usize | 1
    } else {
        1
    }
}

/// How many of `count` splats in one buffer are drawn.
fn taken_of(count: usize, step: usize) -> usize {
    count.min(SPLATS_PER_BUFFER).div_ceil(step)
}

fn count_in(scene: &PreparedScene, visible: &VisibleSet, step: usize) -> Result<u32> {
    let batches = visible.batches.of(RenderPhase::Splats).iter();
    let count = batches.map(|it| {
        let count = scene.primitives[it.primitive].part.capture().map_or(0, |capture| capture.count());
        let of_buffers = (0..count).step_by(SPLATS_PER_BUFFER).map(|start| taken_of(count - start, step));
        of_buffers.sum::<usize>() * it.instances.len()
    });
    match count.sum::<usize>() as u64 {
        count @ ..=limits::SPLATS => Ok(count as u32),
        count => Err(Error::input(format!(
            "{count} splats are in view, with every copy counted; the limit is {}",
            limits::SPLATS
        ))),
    }
}

/// What all the dispatches of one pass share.
struct Work {
    constants: Specialization,
    projected: Arc<ImageView>,
    lengths: Arc<Buffer>,
    sorting: Sorting,
}

fn compute(
    shader: &'static shaders::Shader,
    specialization: Specialization,
    layout: LayoutKey,
) -> PipelineKey {
    PipelineKey { program: Program::Compute(shader.with(&[])), specialization, layout }
}

impl Work {
    /// The constants of the shaders that know no fog.
    fn plain_constants(&self, frame: &FrameContext) -> Specialization {
        let Specialization { splat_tile, splat_details, .. } = self.constants;
        Specialization {
            splat_tile,
            splat_details,
            ..Specialization::new(&frame.resources.device.capabilities.quirks)
        }
    }

    fn set(
        &self,
        frame: &mut FrameContext,
        source: &Arc<Buffer>,
        target: &Arc<Buffer>,
    ) -> Result<Arc<DescriptorSet>> {
        let images = [&self.projected, &self.sorting.lists].map(Descriptor::StorageImage);
        let buffers = [source, target, &self.sorting.counts, &self.lengths].map(Descriptor::Storage);
        frame.resources.set(SetKind::SplatSort, &[&images[..], &buffers].concat())
    }

    fn set_of_results(
        &self,
        frame: &mut FrameContext,
        front: Option<&Arc<ImageView>>,
        [opaque, glass]: [Option<&Arc<ImageView>>; 2],
    ) -> Result<Arc<DescriptorSet>> {
        let resources = &mut *frame.resources;
        let with_samples = |many: bool| opaque.filter(|it| (it.image.description.samples > 1) == many);
        let images = [
            self.projected.clone(),
            self.sorting.lists.clone(),
            resources.or_placeholder(front, Placeholder::Words)?,
            resources.or_placeholder(with_samples(false), Placeholder::Floats)?,
            resources.or_placeholder(glass, Placeholder::Floats)?,
            resources.or_placeholder(with_samples(true), Placeholder::Multisampled)?,
        ];
        let sampler = resources.samplers.fetch.clone();
        resources
            .set(SetKind::SortedSplats, &images.each_ref().map(|image| Descriptor::Sampled(image, &sampler)))
    }

    /// A dispatch for each buffer of each copy of each capture.
    fn projections(
        &self,
        frame: &mut FrameContext,
        face: &Face,
        layout: LayoutKey,
    ) -> Result<Vec<Dispatch<ProjectionConstants>>> {
        let (scene, VisibleSet { frustum, instance_list, batches, .. }) = (frame.scene, face.visible);
        let eye = if frustum.orthographic { (-frustum.forward).extend(0.0) } else { Vec3A::ZERO.extend(1.0) };
        let (mut dispatches, mut first, step) = (Vec::new(), 0, step_between_splats(frame));
        for batch in batches.of(RenderPhase::Splats) {
            let primitive = &scene.primitives[batch.primitive];
            let capture = primitive.part.capture().expect("only captures have this phase");
            let constants =
                Specialization { splat_degree: capture.degree, form: FORM_OVER, ..self.constants };
            let key = compute(
                &shaders::PROJECT_SPLATS_COMP,
                constants,
                LayoutKey { pass: SetKind::SplatSort, ..layout },
            );
            let (pipeline, buffers) =
                (frame.resources.pipelines.get(&key)?, frame.resources.captures.get(capture).to_vec());
            for number in batch.instances.clone() {
                let instance = instance_list.instance(number);
                let capture_from_offset = instance_list.offset_from_mesh(number).as_dmat4().try_inverse();
                for (buffer, start) in buffers.iter().zip((0..).step_by(SPLATS_PER_BUFFER)) {
                    let count = taken_of(capture.count() - start, step) as u32;
                    let constants = ProjectionConstants {
                        offset_from_capture: instance.offset_from_mesh,
                        tint: instance.tint,
                        eye: (capture_from_offset.map_or(Mat4::ZERO, |it| it.as_mat4()) * eye).into(),
                        size: [face.area.extent.width as f32, face.area.extent.height as f32],
                        first,
                        count,
                        step: step as u32,
                        rank: instance.rank,
                        antialiasing: primitive.antialiasing.or(capture.antialiasing).unwrap_or(0.0),
                        is_linear: capture.is_linear.into(),
                    };
                    let sets = vec![
                        (SET_VIEW, face.view_set.clone()),
                        (SET_PASS, self.set(frame, buffer, &self.sorting.items[0])?),
                    ];
                    dispatches.push(Dispatch {
                        pipeline: pipeline.clone(),
                        sets,
                        constants,
                        groups: [count.div_ceil(SPLAT_GROUP), 1],
                    });
                    first += count;
                }
            }
        }
        Ok(dispatches)
    }

    fn sort(
        &self,
        frame: &mut FrameContext,
        face: &Face,
        splats: u32,
    ) -> Result<Vec<Dispatch<SortConstants>>> {
        let Sorting { capacity, items, .. } = &self.sorting;
        let tiles = [face.area.extent.width, face.area.extent.height]
            .map(|side| side.div_ceil(self.constants.splat_tile));
        let (starts, mut dispatches) = (level_starts(*capacity), Vec::new());
        // Only the device knows how many items a pass has, so it is dispatched for the most that it can have.
        let by_depth = [(BY_DEPTH, 256, splats); 3];
        let passes =
            by_depth.into_iter().chain([(BY_COLUMN, tiles[0], splats), (BY_ROW, tiles[1], *capacity)]);
        for ((key, buckets, most), pass) in passes.zip(0..) {
            let set = self.set(frame, &items[pass as usize % 2], &items[1 - pass as usize % 2])?;
            let chunks = most.div_ceil(SORT_CHUNK).max(1);
            let kernels = [
                (SORT_COUNT, 0),
                (SORT_SUM, 0),
                (SORT_SUM, 1),
                (SORT_SCAN, 2),
                (SORT_SCAN, 1),
                (SORT_SCAN, 0),
                (SORT_SCATTER, 0),
            ];
            for (kernel, level) in kernels {
                let (threads, sort_key) = match kernel {
                    SORT_SUM | SORT_SCAN => {
                        ((buckets * chunks).div_ceil(SORT_CHUNK.pow(level + 1)), BY_DEPTH)
                    }
                    _ => (chunks, key),
                };
                let constants =
                    Specialization { sort_kernel: kernel, sort_key, ..self.plain_constants(frame) };
                let key = compute(
                    &shaders::SORT_SPLATS_COMP,
                    constants,
                    LayoutKey { pass: SetKind::SplatSort, ..LayoutKey::NO_SETS },
                );
                let [level_start, next_level_start] = [0, 1].map(|above| starts[level as usize + above]);
                dispatches.push(Dispatch {
                    pipeline: frame.resources.pipelines.get(&key)?,
                    sets: vec![(SET_PASS, set.clone())],
                    constants: SortConstants {
                        tiles,
                        splats,
                        capacity: *capacity,
                        pass,
                        buckets,
                        level,
                        level_start,
                        next_level_start,
                    },
                    groups: [threads.div_ceil(SPLAT_GROUP), 1],
                });
            }
        }
        Ok(dispatches)
    }

    /// There are enough rounds for a list that holds every splat. Nearly always, all but the first find nothing to do.
    fn rounds(
        &self,
        frame: &mut FrameContext,
        Face { area: vk::Rect2D { offset, extent }, .. }: &Face,
        splats: u32,
        front: &Arc<ImageView>,
        lists: &Arc<DescriptorSet>,
    ) -> Result<Vec<Dispatch<CompositeConstants>>> {
        let quirks = frame.resources.device.capabilities.quirks;
        let Specialization { samples, peeled, seen_by_light, hides_splats, .. } = self.constants;
        let size = UVec2::new(extent.width, extent.height);
        let block = if quirks.large_splat_blocks { UVec2::new(8, 4) } else { UVec2::splat(2) };
        let constants = Specialization {
            samples,
            peeled,
            seen_by_light,
            hides_splats,
            splat_block_width: block.x,
            splat_block_height: block.y,
            ..self.plain_constants(frame)
        };
        let layout = LayoutKey { pass: FRONT, material: SetKind::SortedSplats, ..LayoutKey::NO_SETS };
        let sets = vec![
            (SET_PASS, frame.resources.set(FRONT, &[Descriptor::StorageImage(front)])?),
            (SET_SPLATS, lists.clone()),
        ];
        let round = |round: u32| {
            let key = compute(
                &shaders::COMPOSITE_SPLATS_COMP,
                Specialization { resumes: (round > 0).into(), ..constants },
                layout,
            );
            Ok(Dispatch {
                pipeline: frame.resources.pipelines.get(&key)?,
                sets: sets.clone(),
                constants: CompositeConstants { corner: [offset.x, offset.y], size: size.into(), round },
                groups: [0, 1].map(|axis| size[axis].div_ceil(8 * block[axis])),
            })
        };
        (0..splats.div_ceil(SPLATS_PER_ROUND).max(1)).map(round).collect()
    }
}
