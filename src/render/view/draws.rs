//! Turns batches of instances into draw calls, with the pipelines and descriptor sets that they bind.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use ash::vk::CullModeFlags;
use rustc_hash::FxHashMap;

use super::context::FrameContext;
use super::draw_list::{DrawBindings, DrawList, PreparedDraw};
use super::materials::MaterialBlock;
use super::pipelines::DrawState;
use crate::Result;
use crate::gpu::{Descriptor, DescriptorSet, ImageView, RasterState, Sampler};
use crate::render::culling::{Batch, SpriteBuffer, VisibleSet};
use crate::render::pipeline::{PipelineKey, SetKind};
use crate::render::resources::Placeholder;
use crate::render::snapshot::{Primitive, RenderPhase};
use crate::render::software;
use crate::render::software::TrimmedMesh;
use crate::scene::Content;

/// A primitive whose bindings have been added to a draw list.
struct Bound<'a> {
    /// The primitive's range of [`DrawList::bindings`]: one for each pipeline of its [`DrawState`].
    bindings: Range<usize>,
    raster: RasterState,
    back_faces_first: bool,
    /// `None` for sprites, which have six indices each and no instances.
    index_count: Option<u32>,
    /// The mesh as trimmed on the host, for a CPU driver only.
    trimmed: Option<&'a TrimmedMesh>,
    /// The sprites are drawn as points, with one index each. This too is for a CPU driver only.
    as_points: bool,
}

/// The draws of one phase of `visible`. `state` says how the pass draws a primitive.
pub fn draw_list(
    frame: &mut FrameContext,
    visible: &VisibleSet,
    phase: RenderPhase,
    state: impl Fn(&Primitive) -> DrawState,
) -> Result<DrawList> {
    let (scene, mut list, mut bound) = (frame.scene, DrawList::default(), FxHashMap::default());
    for batch in visible.batches.of(phase) {
        let bound = match bound.entry(batch.primitive) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let state = state(&scene.primitives[batch.primitive]);
                place.insert(bind(&mut list, frame, visible, batch.primitive, state)?)
            }
        };
        bound.add_batch(&mut list.draws, batch);
    }
    Ok(list)
}

/// Adds the bindings of the primitive `index` to `list`.
fn bind<'a>(
    list: &mut DrawList,
    frame: &mut FrameContext,
    visible: &'a VisibleSet,
    index: usize,
    state: DrawState,
) -> Result<Bound<'a>> {
    let material = material_set(frame, index, state.pipelines[0].layout.material)?;
    let scene = frame.scene;
    let (primitive, trimmed) = (&scene.primitives[index], visible.trimmed.get(&index));
    let of_mesh = mesh_set(frame, primitive, &state.pipelines[0])?;
    let merged = trimmed.and_then(|trimmed| trimmed.merged_instances.as_ref());
    let points = visible.points.as_ref().filter(|points| points.primitives.contains(&index));
    let (geometry, streams, indices) = match visible.sprites.as_ref().filter(|_| primitive.sprites.is_some())
    {
        Some(SpriteBuffer { slice, bytes, count }) => {
            let set = frame.resources.set(SetKind::Sprites, &[Descriptor::Dynamic(slice, *bytes)])?;
            match points {
                Some(points) => (Some(set), Vec::new(), points.indices.clone()),
                None => (Some(set), Vec::new(), frame.resources.sprite_indices(*count)?),
            }
        }
        None => {
            let mesh =
                trimmed.map_or(frame.resources.meshes.get(&primitive.part.geometry), |trimmed| &trimmed.mesh);
            let attributes = state.attributes.iter().map(|&attribute| mesh.slice(attribute));
            let streams = [merged.unwrap_or(&visible.instances)].into_iter().chain(attributes);
            let deforming = mesh.deformation.iter().flat_map(|(_, starts)| [starts, &visible.instances]);
            (of_mesh, streams.chain(deforming).cloned().collect(), mesh.indices.clone())
        }
    };

    let first = list.bindings.len();
    for key in state.pipelines {
        let key = if merged.is_some() { software::merged_pipeline(&key) } else { key };
        let key = if points.is_some() { software::point_pipeline(&key) } else { key };
        list.bindings.push(DrawBindings {
            pipeline: frame.resources.pipelines.get(&key)?,
            material: material.clone(),
            geometry: geometry.clone(),
            streams: streams.clone(),
            indices: indices.clone(),
        });
    }
    Ok(Bound {
        bindings: first..list.bindings.len(),
        raster: state.raster,
        back_faces_first: state.back_faces_first,
        index_count: primitive
            .sprites
            .is_none()
            .then_some(primitive.part.geometry.vertices.indices.len() as u32),
        trimmed,
        as_points: points.is_some(),
    })
}

/// The descriptor set with the primitive's skinning and morph data, if its pipeline uses them.
fn mesh_set(
    frame: &mut FrameContext,
    primitive: &Primitive,
    key: &PipelineKey,
) -> Result<Option<Arc<DescriptorSet>>> {
    if key.layout.draw != SetKind::Deformed {
        return Ok(None);
    }
    let deformation = frame.resources.meshes.get(&primitive.part.geometry).deformation.clone();
    let Some(((words, _), (poses, bytes))) = deformation.as_ref().zip(frame.poses.as_ref()) else {
        return Ok(None);
    };
    frame
        .resources
        .set(SetKind::Deformed, &[Descriptor::Storage(words), Descriptor::Dynamic(poses, *bytes)])
        .map(Some)
}

/// The descriptor set with the primitive's uniforms, and as many of its maps as `kind` has room for.
fn material_set(frame: &mut FrameContext, index: usize, kind: SetKind) -> Result<Option<Arc<DescriptorSet>>> {
    let SetKind::Material { maps: count } = kind else { return Ok(None) };
    let maps = maps_of(frame, index, count)?;
    let mut descriptors = vec![Descriptor::Dynamic(&frame.materials[index], size_of::<MaterialBlock>())];
    descriptors.extend(maps.iter().map(|(image, sampler)| Descriptor::Sampled(image, sampler)));
    frame.resources.set(kind, &descriptors).map(Some)
}

/// The first `count` maps of the primitive `index`, or a placeholder if it has none.
pub fn maps_of(
    frame: &mut FrameContext,
    index: usize,
    count: u32,
) -> Result<Vec<(Arc<ImageView>, Arc<Sampler>)>> {
    let (primitive, resources) = (&frame.scene.primitives[index], &mut frame.resources);
    let mut maps = Vec::new();
    for (map, usage) in primitive.maps_with_usage(frame.scene.source.color_space).take(count as usize) {
        let image = match &map.content {
            Content::Pixels(pixels) => &resources.textures.get(pixels, usage).view,
            Content::Target(name) => {
                let target =
                    frame.targets.iter().find(|(index, _)| frame.scene.source.targets[*index].name == **name);
                &target.expect("a target is prepared before the views that show it").1
            }
        };
        maps.push((image.clone(), resources.samplers.for_map(map.sampling)?));
    }
    if maps.is_empty() {
        maps.push((resources.placeholder(Placeholder::Floats)?, resources.samplers.fetch.clone()));
    }
    Ok(maps)
}

impl Bound<'_> {
    fn add_batch(&self, draws: &mut Vec<PreparedDraw>, batch: &Batch) {
        let raster = RasterState { mirrored: batch.mirrored, ..self.raster };
        // Where depth is written, all pipelines must draw one instance before any draws the next.
        let one_by_one = self.back_faces_first
            || (self.bindings.len() > 1 && raster.depth_write)
            || self.trimmed.is_some_and(|trimmed| trimmed.merged_instances.is_none());
        if !one_by_one {
            return self.add_draws(draws, raster, batch.instances.clone(), false);
        }
        for instance in batch.instances.clone() {
            let one = instance..instance + 1;
            if self.back_faces_first {
                self.add_draws(
                    draws,
                    RasterState { cull: CullModeFlags::FRONT, ..raster },
                    one.clone(),
                    true,
                );
                self.add_draws(draws, RasterState { cull: CullModeFlags::BACK, ..raster }, one, false);
            } else {
                self.add_draws(draws, raster, one, false);
            }
        }
    }

    /// Adds a draw call for each pipeline. `back_faces` marks the first of the two passes over a two-sided mesh.
    fn add_draws(
        &self,
        draws: &mut Vec<PreparedDraw>,
        raster: RasterState,
        instances: Range<u32>,
        back_faces: bool,
    ) {
        let (indices, instances) = match (self.trimmed, self.index_count) {
            (Some(trimmed), _) => trimmed.ranges(instances, back_faces),
            (None, Some(count)) => (0..count, instances),
            (None, None) if self.as_points => (instances, 0..1),
            (None, None) => (6 * instances.start..6 * instances.end, 0..1),
        };
        draws.extend(self.bindings.clone().filter(|_| !indices.is_empty()).map(|bindings| {
            // Earlier draws of the same triangles must not hide anything from later ones.
            let depth_write = raster.depth_write && bindings + 1 == self.bindings.end;
            let raster = RasterState { depth_write, ..raster };
            PreparedDraw { bindings, raster, indices: indices.clone(), instances: instances.clone() }
        }));
    }
}
