//! Normals that a model lacks, or has wrong.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::vertices::picked;
use crate::Vertices;
use crate::scene::ModelAttributes;

/// Replaces the zero and NaN normals that exporters leave beside thin triangles with those of the
/// triangles around them.
pub(super) fn repair(vertices: &mut Vertices) {
    let is_broken = |normal: &[f32; 3]| Vec3::from(*normal).as_dvec3().try_normalize().is_none();
    if !vertices.normals.iter().any(is_broken) {
        return;
    }
    // Doubled faces cancel out in a plain sum, but not in one that turns each to agree with it.
    let mut sums = vec![(DVec3::ZERO, DVec3::ZERO); vertices.positions.len()];
    for triangle in vertices.indices.as_chunks::<3>().0 {
        let normal = of_triangle(triangle.map(|index| vertices.positions[index as usize]));
        for &index in triangle {
            let (plain, agreeing) = &mut sums[index as usize];
            *plain += normal;
            *agreeing += if agreeing.dot(normal) < 0.0 { -normal } else { normal };
        }
    }
    for (normal, (plain, agreeing)) in vertices.normals.iter_mut().zip(sums) {
        if is_broken(normal) {
            let sum = if plain.length() > 1e-6 * agreeing.length() { plain } else { agreeing };
            *normal = sum.normalize_or(DVec3::Z).as_vec3().into();
        }
    }
}

/// The triangles `indices` alone, each with its normals on its front. The back of a doubled face
/// often reuses the vertices of the front.
pub(super) fn facing_front(
    vertices: &Vertices,
    attributes: &ModelAttributes,
    indices: &[u32],
) -> (Vertices, ModelAttributes) {
    let (mut copies, mut known, mut new_indices) = (Vec::new(), FxHashMap::default(), Vec::new());
    for triangle in indices.as_chunks::<3>().0 {
        let front = of_triangle(triangle.map(|index| vertices.positions[index as usize]));
        new_indices.extend(triangle.map(|index| {
            let normal = vertices.normals.get(index as usize);
            let turns = normal.is_some_and(|&normal| Vec3::from(normal).as_dvec3().dot(front) < 0.0);
            *known.entry((index, turns)).or_insert_with(|| {
                copies.push((index, turns));
                copies.len() as u32 - 1
            })
        }));
    }
    let originals: Vec<u32> = copies.iter().map(|&(original, _)| original).collect();
    let (mut vertices, mut attributes) = picked(vertices, attributes, &originals, new_indices);
    for index in (0..copies.len()).filter(|&index| copies[index].1) {
        vertices.normals[index] = vertices.normals[index].map(|number| -number);
        if let Some(tangent) = attributes.tangents.get_mut(index) {
            *tangent = tangent.map(|number| -number);
        }
    }
    (vertices, attributes)
}

/// As long as twice the triangle's area. In double precision, as its square must fit at any scale.
pub(super) fn of_triangle<P: Into<Vec3>>(corners: [P; 3]) -> DVec3 {
    let [a, b, c] = corners.map(|corner| corner.into().as_dvec3());
    (b - a).cross(c - a)
}
