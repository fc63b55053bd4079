//! For CPU drivers only: hands over just the triangles that can show.
//!
//! Such a driver takes many times as long as the host to reject a triangle, on one thread, and
//! longer still to start an instance. A GPU does both for next to nothing.

use rustc_hash::FxHashMap;

use super::assets::{DeviceMesh, Meshes};
use super::host::{Batch, Batches, Faces, Instance, Inventory, Kind, Raster, Sieve, Visible};
use crate::Result;
use crate::gpu::{Recorder, Slice};
use crate::scene::Geometry;

/// A mesh with fewer triangles than this is not worth a draw call for each instance.
const SMALL_MESH: usize = 256;
/// Fewer instances of such a mesh are not worth merging.
const CROWD: usize = 16;
/// Bounds the memory that one view's lists take. The rest is drawn as on a GPU.
const MOST_TRIANGLES: usize = 1 << 21;
/// A caller who moves more objects than this needs its thread back soon.
const MOST_OBJECTS: usize = 50_000;

/// The instances of one kind in one view.
pub struct Trimmed {
    pub mesh: DeviceMesh,
    /// If the instances are merged into `mesh`: a copy of its instance for each vertex. The vertex
    /// shader then computes just what it would have, so coplanar surfaces still tie.
    pub merged: Option<Slice>,
}

#[derive(Default)]
pub struct Trimmings {
    pub kinds: FxHashMap<usize, Trimmed>,
    /// For each instance of those kinds, by its number: where its indices start, where its front
    /// faces' do if they come last, and where they end.
    pub indices: Vec<[u32; 3]>,
}

/// Kept from frame to frame for its memory.
#[derive(Default)]
pub struct Trimmer {
    sieve: Sieve,
    triangles: Vec<[u32; 3]>,
    /// For each merged vertex, the mesh's vertex that it copies.
    originals: Vec<u32>,
    /// For each merged instance, how many of those it has.
    owners: Vec<(Instance, usize)>,
    /// For each of the mesh's vertices, its copy in the latest instance.
    copies: Vec<u32>,
}

impl Trimmer {
    pub fn trim(
        &mut self,
        recorder: &mut Recorder,
        meshes: &Meshes,
        inventory: &Inventory,
        raster: &Raster,
        (visible, batches): (&Visible, &Batches),
    ) -> Result<Trimmings> {
        let mut trimmings = Trimmings::default();
        if !recorder.device().capabilities.is_cpu() || inventory.scene.objects.len() > MOST_OBJECTS {
            return Ok(trimmings);
        }
        let mut by_kind: Vec<&Batch> = batches.all().collect();
        by_kind.sort_by_key(|batch| batch.kind);
        let mut allowance = MOST_TRIANGLES;
        for batches in by_kind.chunk_by(|a, b| a.kind == b.kind) {
            let kind = &inventory.kinds[batches[0].kind];
            let (geometry, copies) =
                (&kind.part.geometry, batches.iter().map(|batch| batch.instances.len()).sum());
            if !is_worth_trimming(kind, copies) || geometry.triangles() * copies > allowance {
                continue;
            }
            allowance -= geometry.triangles() * copies;
            trimmings.indices.resize(visible.count(), [0; 3]);

            let merge = geometry.triangles() < SMALL_MESH;
            let faces = if kind.draws_back_faces_first(inventory.transparency) {
                Faces::BACK_THEN_FRONT
            } else {
                Faces::left_by(kind.surface.cull)
            };
            self.triangles.clear();
            self.originals.clear();
            self.owners.clear();
            for batch in batches {
                for number in batch.instances.clone() {
                    let (instance, first) = (visible.instance(number), self.triangles.len());
                    let fronts = self.sieve.sift(
                        raster,
                        geometry,
                        &instance,
                        (faces, batch.mirrored),
                        &mut self.triangles,
                    );
                    trimmings.indices[number as usize] =
                        [first, fronts, self.triangles.len()].map(|at| 3 * at as u32);
                    if merge {
                        self.copy_vertices(geometry, instance, first);
                    }
                }
            }
            trimmings.kinds.insert(batches[0].kind, self.write(recorder, meshes.of(kind), geometry, merge)?);
        }
        Ok(trimmings)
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

    fn write(
        &self,
        recorder: &mut Recorder,
        whole: &DeviceMesh,
        geometry: &Geometry,
        merge: bool,
    ) -> Result<Trimmed> {
        let indices = recorder.write_each(self.triangles.len(), self.triangles.iter().copied())?;
        if !merge {
            return Ok(Trimmed { mesh: whole.with_indices(indices), merged: None });
        }
        let instances =
            self.owners.iter().flat_map(|&(instance, count)| std::iter::repeat_n(instance, count));
        Ok(Trimmed {
            merged: Some(recorder.write_each(self.originals.len(), instances)?),
            mesh: DeviceMesh::for_one_frame(recorder, geometry, &self.originals, indices)?,
        })
    }
}

fn is_worth_trimming(kind: &Kind, copies: usize) -> bool {
    let geometry = &kind.part.geometry;
    // Every vertex is projected, used or not.
    let uses_its_vertices = geometry.vertices.positions.len() <= 3 * geometry.triangles();
    uses_its_vertices && (geometry.triangles() >= SMALL_MESH || copies >= CROWD)
}
