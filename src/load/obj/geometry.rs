//! Batches of faces, whose corners index three lists, into vertices with one index.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::materials::normal_map_transform;
use super::shapes::{ABSENT, Batch, Corner, Shapes, Side};
use crate::load::polygon::{self, Cutter};
use crate::load::{normals, tangents};
use crate::scene::{Geometry, ModelAttributes, Topology};
use crate::{Material, Result, Vertices};

/// One geometry for each batch. Uses up the batches' corners, to free their memory early.
pub(super) fn build(shapes: &mut Shapes, materials: &[Option<Material>]) -> Result<Vec<Geometry>> {
    smooth(shapes);
    let mut welder = Welder { first: vec![ABSENT; shapes.positions.len()] };
    let mut geometries = Vec::new();
    for index in 0..shapes.batches.len() {
        let batch = &mut shapes.batches[index];
        let (kind, faces) = (batch.kind, std::mem::take(&mut batch.faces));
        let (distinct, mut indices) = welder.weld(std::mem::take(&mut batch.corners));
        if faces.iter().any(|face| face.corners > 3) {
            let position = |index: u32| shapes.positions[distinct[index as usize].position as usize].into();
            indices = triangulate(&indices, faces.iter().map(|face| face.corners as usize), position);
        }
        let mut vertices = gather(shapes, &distinct, kind.is_smooth).with_indices(indices);
        normals::repair(&mut vertices);
        let mut attributes =
            ModelAttributes { topology: kind.topology, has_srgb_colors: true, ..ModelAttributes::default() };
        if kind.side != Side::Both {
            (vertices, attributes) = normals::facing_front(&vertices, &attributes, &vertices.indices);
        }
        let can_be_bumpy = kind.topology == Topology::Triangles && !vertices.uvs.is_empty();
        geometries.push(match normal_map_transform(materials[kind.material].as_ref()) {
            Some(transform) if can_be_bumpy => tangents::complete(vertices, attributes, 0, transform)?,
            _ => Geometry::new(vertices, attributes)?,
        });
    }
    Ok(geometries)
}

/// Makes a normal for each corner of a smooth face that has none. The faces of one smoothing
/// group share theirs, whatever their materials, each weighted by its angle at the corner.
fn smooth(shapes: &mut Shapes) {
    let Shapes { positions, normals, batches, .. } = shapes;
    let (mut shared, mut points, given) = (FxHashMap::default(), Vec::new(), normals.len());
    let is_smooth = |batch: &&mut Batch| batch.kind.topology == Topology::Triangles && batch.kind.is_smooth;
    for batch in batches.iter_mut().filter(is_smooth) {
        // A back would cancel its front's normal. It takes that one instead, to be turned round later,
        // and its own counts only where it shares no vertex with the front.
        let weight = if batch.kind.side == Side::Back { -1e-6 } else { 1.0 };
        let mut rest = &mut batch.corners[..];
        for face in &batch.faces {
            let corners;
            (corners, rest) = rest.split_at_mut(face.corners as usize);
            if corners.iter().all(|corner| corner.normal != ABSENT) {
                continue;
            }
            points.clear();
            points.extend(corners.iter().map(|corner| Vec3::from(positions[corner.position as usize])));
            let (normal, count) = (polygon::normal(&points).normalize_or_zero().as_vec3(), points.len());
            for (i, corner) in corners.iter_mut().enumerate().filter(|(_, corner)| corner.normal == ABSENT) {
                let mut add = || {
                    normals.push([0.0; 3]);
                    normals.len() as u32 - 1
                };
                corner.normal = match face.smoothing_group {
                    0 => add(),
                    group => *shared.entry((corner.position, group)).or_insert_with(add),
                };
                let [to_next, to_last] =
                    [1, count - 1].map(|step| (points[(i + step) % count] - points[i]).normalize_or_zero());
                let sum = &mut normals[corner.normal as usize];
                *sum = (Vec3::from(*sum) + weight * normal * to_next.dot(to_last).clamp(-1.0, 1.0).acos())
                    .into();
            }
        }
    }
    normals[given..].iter_mut().for_each(|sum| *sum = Vec3::from(*sum).normalize_or_zero().into());
}

/// Finds the corners that are the same vertex.
struct Welder {
    /// For each position, the first vertex that has it. Most have no other, which saves hashing.
    first: Vec<u32>,
}

impl Welder {
    /// The distinct corners, and each corner's index among them.
    fn weld(&mut self, corners: Vec<Corner>) -> (Vec<Corner>, Vec<u32>) {
        let (mut distinct, mut later) = (Vec::new(), FxHashMap::default());
        let index = |corner: &Corner| {
            let (first, next) = (&mut self.first[corner.position as usize], distinct.len() as u32);
            if *first == ABSENT {
                *first = next;
            }
            let is_first = distinct.get(*first as usize).is_none_or(|known| known == corner);
            let index = if is_first { *first } else { *later.entry(*corner).or_insert(next) };
            if index == next {
                distinct.push(*corner);
            }
            index
        };
        let indices = corners.iter().map(index).collect();
        distinct.iter().for_each(|corner| self.first[corner.position as usize] = ABSENT);
        (distinct, indices)
    }
}

fn triangulate(
    mut corners: &[u32],
    sizes: impl Iterator<Item = usize>,
    position: impl Fn(u32) -> Vec3,
) -> Vec<u32> {
    let (mut cutter, mut points, mut indices) = (Cutter::default(), Vec::new(), Vec::new());
    for size in sizes {
        let face;
        (face, corners) = corners.split_at(size);
        points.clear();
        points.extend(face.iter().copied().map(&position));
        indices.extend(cutter.cut(&points).iter().map(|&corner| face[corner as usize]));
    }
    indices
}

fn gather(shapes: &Shapes, corners: &[Corner], is_smooth: bool) -> Vertices {
    /// Empty if no corner has a value.
    fn list<T: Copy>(corners: &[Corner], default: T, value: impl Fn(&Corner) -> Option<T>) -> Vec<T> {
        let is_used = corners.iter().any(|corner| value(corner).is_some());
        if is_used {
            corners.iter().map(|corner| value(corner).unwrap_or(default)).collect()
        } else {
            Vec::new()
        }
    }
    Vertices {
        positions: corners.iter().map(|corner| shapes.positions[corner.position as usize]).collect(),
        normals: list(corners, [0.0; 3], |corner| {
            shapes.normals.get(corner.normal as usize).copied().filter(|_| is_smooth)
        }),
        uvs: list(corners, [0.0, 1.0], |corner| shapes.uvs.get(corner.uv as usize).copied()),
        colors: list(corners, [1.0; 4], |corner| *shapes.colors.get(corner.position as usize)?),
        ..Vertices::default()
    }
}
