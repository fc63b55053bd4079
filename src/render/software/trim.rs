//! Builds per-frame meshes that hold only the triangles that may be visible.

use std::ops::Range;

use ash::vk;
use bytemuck::Pod;
use rustc_hash::FxHashMap;

use super::triangle_culler::{Faces, SampleGrid, TriangleCuller};
use crate::Result;
use crate::gpu::{Arena, Slice};
use crate::render::pipeline::{PipelineKey, Program};
use crate::render::resources::{DeviceMesh, Instance};
use crate::scene::{Cull, Geometry};

/// A mesh with fewer triangles than this is not worth a draw call for each instance.
const SMALL_MESH: usize = 256;
/// Fewer instances of a small mesh than this are not worth merging.
const MIN_MERGED_INSTANCES: usize = 16;
/// Bounds the memory that one view's meshes take. The rest is drawn as on a GPU.
const MAX_TRIANGLES: usize = 1 << 21;

/// Some instances of one primitive.
pub struct TrimBatch<'a> {
    pub primitive: usize,
    pub geometry: &'a Geometry,
    pub mesh: &'a DeviceMesh,
    pub cull: Cull,
    pub back_faces_first: bool,
    pub mirrored: bool,
    pub instances: Range<u32>,
}

/// Keyed by primitive index.
pub type TrimmedMeshes = FxHashMap<usize, TrimmedMesh>;

/// The instances of one primitive in one view, each with indices of its own.
pub struct TrimmedMesh {
    pub mesh: DeviceMesh,
    /// If the instances are merged into `mesh`: a copy of its instance for each vertex. The vertex
    /// shader then computes just what it would have, so coplanar surfaces still tie.
    pub merged_instances: Option<Slice>,
    /// For each instance: its number, and the offsets of its first index, of its front faces if they come
    /// last, and of its end.
    pub(super) spans: Vec<(u32, [u32; 3])>,
}

impl TrimmedMesh {
    /// The index and instance ranges that draw `instances` from the trimmed mesh. Pass one instance, unless
    /// `merged_instances` is set. `back_faces` selects the back faces, which a two-sided mesh draws first.
    pub fn ranges(&self, instances: Range<u32>, back_faces: bool) -> (Range<u32>, Range<u32>) {
        let first = self.spans.partition_point(|(number, _)| *number < instances.start);
        let ([start, fronts, _], [.., end]) =
            (self.spans[first].1, self.spans[first + instances.len() - 1].1);
        let indices = if back_faces { start..fronts } else { fronts..end };
        (indices, if self.merged_instances.is_some() { 0..1 } else { instances })
    }
}

/// Whether any view of a scene with this many `instances` could merge those of `geometry`.
pub fn may_merge(geometry: &Geometry, instances: u64) -> bool {
    geometry.attributes.deformation.is_none()
        && geometry.triangles() < SMALL_MESH
        && is_worth_trimming(geometry, instances as usize)
}

/// The variant of `key` that reads the instance data per vertex.
pub fn merged_pipeline(key: &PipelineKey) -> PipelineKey {
    let mut key = key.clone();
    if let Program::Graphics { state, .. } = &mut key.program {
        state.streams[0].rate = vk::VertexInputRate::VERTEX;
    }
    key
}

/// Scratch buffers, reused from frame to frame.
#[derive(Default)]
pub struct Trimmer {
    culler: TriangleCuller,
    triangles: Vec<[u32; 3]>,
    /// For each merged vertex, the mesh's vertex that it copies.
    originals: Vec<u32>,
    /// Each merged instance, and its vertex count.
    owners: Vec<(Instance, usize)>,
    /// For each of the mesh's vertices, its copy in the latest instance.
    copies: Vec<u32>,
}

impl Trimmer {
    /// Scenes with more objects are not trimmed, because that would hold up the caller's thread.
    pub const MAX_OBJECTS: usize = 50_000;

    /// Trims the primitives that gain by it. `batches` must be in the order of their instances.
    pub fn trim(
        &mut self,
        arena: &mut Arena,
        grid: &SampleGrid,
        mut batches: Vec<TrimBatch>,
        instance: impl Fn(u32) -> Instance,
    ) -> Result<TrimmedMeshes> {
        batches.sort_by_key(|batch| batch.primitive);
        let (mut trimmed, mut allowance) = (TrimmedMeshes::default(), MAX_TRIANGLES);
        for batches in batches.chunk_by(|a, b| a.primitive == b.primitive) {
            let (geometry, copies) =
                (batches[0].geometry, batches.iter().map(|batch| batch.instances.len()).sum());
            if is_worth_trimming(geometry, copies) && geometry.triangles() * copies <= allowance {
                allowance -= geometry.triangles() * copies;
                trimmed.insert(batches[0].primitive, self.trim_primitive(arena, grid, batches, &instance)?);
            }
        }
        Ok(trimmed)
    }

    fn trim_primitive(
        &mut self,
        arena: &mut Arena,
        grid: &SampleGrid,
        batches: &[TrimBatch],
        instance: impl Fn(u32) -> Instance,
    ) -> Result<TrimmedMesh> {
        let TrimBatch { geometry, mesh, cull, back_faces_first, .. } = batches[0];
        let faces = if back_faces_first { Faces::BACK_THEN_FRONT } else { Faces::left_by(cull) };
        let (merge, mut spans) = (geometry.triangles() < SMALL_MESH, Vec::new());
        self.triangles.clear();
        self.originals.clear();
        self.owners.clear();
        for batch in batches {
            for number in batch.instances.clone() {
                let (instance, first) = (instance(number), self.triangles.len());
                let fronts =
                    self.culler.cull(grid, geometry, &instance, (faces, batch.mirrored), &mut self.triangles);
                spans.push((number, [first, fronts, self.triangles.len()].map(|at| 3 * at as u32)));
                if merge {
                    self.copy_vertices(geometry, instance, first);
                }
            }
        }

        let indices = arena.write_each(self.triangles.len(), self.triangles.iter().copied())?;
        if !merge {
            return Ok(TrimmedMesh {
                mesh: DeviceMesh { indices, ..mesh.clone() },
                merged_instances: None,
                spans,
            });
        }
        let Geometry { vertices, attributes, .. } = geometry;
        let streams = [
            self.write_copies(arena, &vertices.positions)?,
            self.write_copies(arena, &vertices.normals)?,
            self.write_copies(arena, &vertices.uvs)?,
            self.write_copies(arena, &vertices.uvs1)?,
            self.write_copies(arena, &vertices.colors)?,
            self.write_copies(arena, &attributes.tangents)?,
        ];
        let instances =
            self.owners.iter().flat_map(|&(instance, count)| std::iter::repeat_n(instance, count));
        let merged_instances = Some(arena.write_each(self.originals.len(), instances)?);
        Ok(TrimmedMesh { mesh: DeviceMesh { streams, indices, deformation: None }, merged_instances, spans })
    }

    /// One attribute of the merged vertices, if the mesh has it.
    fn write_copies<T: Pod>(&self, arena: &mut Arena, values: &[T]) -> Result<Option<Slice>> {
        let copies = self.originals.iter().map(|&index| values[index as usize]);
        (!values.is_empty()).then(|| arena.write_each(self.originals.len(), copies)).transpose()
    }

    /// Gives the triangles from `first` on vertices of their own.
    fn copy_vertices(&mut self, geometry: &Geometry, instance: Instance, first: usize) {
        let before = self.originals.len();
        self.copies.clear();
        self.copies.resize(geometry.vertices.positions.len(), u32::MAX);
        for index in self.triangles[first..].as_flattened_mut() {
            let copy = &mut self.copies[*index as usize];
            if *copy == u32::MAX {
                *copy = self.originals.len() as u32;
                self.originals.push(*index);
            }
            *index = *copy;
        }
        self.owners.push((instance, self.originals.len() - before));
    }
}

pub(super) fn is_worth_trimming(geometry: &Geometry, copies: usize) -> bool {
    // Every vertex is projected, used or not.
    let uses_its_vertices = geometry.vertices.positions.len() <= 3 * geometry.triangles();
    uses_its_vertices && (geometry.triangles() >= SMALL_MESH || copies >= MIN_MERGED_INSTANCES)
}
