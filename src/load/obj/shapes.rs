//! What an OBJ file holds: lists of vertices, and batches of faces that index them.

use glam::DVec3;

use crate::load::anchor::{self, SAMPLES};
use crate::scene::{Topology, limits};

/// In place of the index of a texture coordinate or a normal that a corner does not give.
pub(super) const ABSENT: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Shapes {
    /// What `positions` count from.
    pub anchor: DVec3,
    pub positions: Vec<[f32; 3]>,
    /// In sRGB. Ends with the last position that has a colour.
    pub colors: Vec<Option<[f32; 4]>>,
    /// With `v` running down the picture.
    pub uvs: Vec<[f32; 2]>,
    pub normals: Vec<[f32; 3]>,
    pub batches: Vec<Batch>,
    /// What `usemtl` has named. The first stands for the faces before any `usemtl`.
    pub materials: Vec<Vec<u8>>,
    /// What `mtllib` has named.
    pub libraries: Vec<Vec<u8>>,
}

/// All the elements of one kind, which become one part.
pub(super) struct Batch {
    pub kind: Kind,
    pub corners: Vec<Corner>,
    /// Empty for lines and points.
    pub faces: Vec<Face>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    pub material: usize,
    pub topology: Topology,
    /// Whether there are normals, from the file or from a smoothing group.
    pub is_smooth: bool,
    pub side: Side,
}

/// Whether a face has a twin on the same positions, and which of the two it is.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Side {
    #[default]
    Both,
    Front,
    Back,
}

/// Indices from 0, which are in range once the whole file is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Corner {
    pub position: u32,
    pub uv: u32,
    pub normal: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    /// How many of the batch's corners are this face's.
    pub corners: u32,
    /// 0 for none.
    pub smoothing_group: u32,
}

impl Shapes {
    /// Takes the file's coordinates, once the batches are complete.
    pub fn place(&mut self, positions: Vec<DVec3>) {
        let corners: usize = self.batches.iter().map(|batch| batch.corners.len()).sum();
        let samples = self.batches.iter().flat_map(|batch| {
            let share = (SAMPLES * batch.corners.len()).div_ceil(corners);
            anchor::spread(batch.corners.len(), share)
                .map(|at| positions[batch.corners[at].position as usize])
        });
        let anchor = anchor::choose(&samples.collect::<Vec<_>>());
        let fits = |position: &DVec3| (*position - anchor).abs().max_element() <= limits::MAGNITUDE.into();
        if anchor != DVec3::ZERO && positions.iter().all(fits) {
            self.anchor = anchor;
        }
        self.positions =
            positions.iter().map(|&position| (position - self.anchor).as_vec3().into()).collect();
    }
}

impl Batch {
    pub fn new(kind: Kind) -> Self {
        Self { kind, corners: Vec::new(), faces: Vec::new() }
    }

    pub fn corners_of_faces(&self) -> impl Iterator<Item = &[Corner]> {
        self.faces.iter().scan(&self.corners[..], |rest, face| rest.split_off(..face.corners as usize))
    }
}
