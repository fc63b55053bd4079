//! The BVH in which `shaders/lib/glass.glsl` finds the far side of a solid.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::build::{Grid, Texel, of_triangles, texel, texels_of_triangles};
use crate::scene::Geometry;

/// Returns a header of two texels (the grid and the BVH's end), then a triangle BVH whose vertices carry
/// normals. The BVH is left empty if it needs more than `limit` texels.
pub fn solid_bvh(geometry: &Geometry, limit: usize) -> Vec<Texel> {
    let (vertices, grid) = (&geometry.vertices, Grid::around(geometry.bounds));
    let normals = |corners: [u32; 3]| match vertices.normals.is_empty() {
        true => {
            let [a, b, c] = corners.map(|vertex| Vec3::from(vertices.positions[vertex as usize]).as_dvec3());
            [packed_normal((b - a).cross(c - a).normalize_or_zero().as_vec3()); 3]
        }
        false => corners.map(|vertex| packed_normal(vertices.normals[vertex as usize].into())),
    };
    let fits = texels_of_triangles(geometry) + 2 <= limit;
    let bvh = if fits { of_triangles(geometry, normals) } else { Vec::new() };
    [texel(grid.scale, 2 + bvh.len() as u32), texel(grid.centre, 0)].into_iter().chain(bvh).collect()
}

/// Octahedral encoding. Matches `pack_normal` in `shaders/lib/bvh.glsl`.
fn packed_normal(normal: Vec3) -> u32 {
    let n = normal / (normal.abs().element_sum() + 1e-20);
    let flat: Vec2 = if n.z >= 0.0 { n.xy() } else { (1.0 - n.yx().abs()) * n.xy().signum() };
    let [x, y] = (flat * 32767.0).round().to_array().map(|it| u32::from((it as i16).cast_unsigned()));
    x | y << 16
}
