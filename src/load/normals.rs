//! Normals that a model lacks.

use glam::Vec3;

use crate::Vertices;

/// Replaces the zero and NaN normals that exporters leave beside thin triangles with those of the
/// triangles around them.
pub(super) fn repair(vertices: &mut Vertices) {
    let is_broken = |normal: &[f32; 3]| !Vec3::from(*normal).length_squared().is_normal();
    if !vertices.normals.iter().any(is_broken) {
        return;
    }
    let mut sums = vec![Vec3::ZERO; vertices.positions.len()];
    for triangle in vertices.indices.as_chunks::<3>().0 {
        let normal = of_triangle(triangle.map(|index| vertices.positions[index as usize]));
        triangle.iter().for_each(|&index| sums[index as usize] += normal);
    }
    for (normal, sum) in vertices.normals.iter_mut().zip(sums).filter(|(normal, _)| is_broken(normal)) {
        *normal = sum.normalize_or(Vec3::Z).into();
    }
}

/// As long as twice the triangle's area.
pub(super) fn of_triangle<P: Into<Vec3>>(corners: [P; 3]) -> Vec3 {
    let [a, b, c] = corners.map(Into::into);
    (b - a).cross(c - a)
}
