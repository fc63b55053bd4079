//! The normals and tangents that a normal map needs, where the file has none.

use glam::{Affine2, Vec2, Vec3, Vec4};
use meshopt::TangentOptions;
use rustc_hash::FxHashMap;

use super::normals;
use super::vertices::picked;
use crate::scene::{Geometry, ModelAttributes};
use crate::{Result, Vertices};

/// Triangles whose normal map reads the texture coordinates of `uv_set` through `uv_transform`.
pub(super) fn complete(
    vertices: Vertices,
    mut attributes: ModelAttributes,
    uv_set: u8,
    uv_transform: Affine2,
) -> Result<Geometry> {
    let is_sound = |tangent: &[f32; 4]| direction(*tangent).is_some() && tangent[3].is_finite();
    if !attributes.tangents.is_empty() && attributes.tangents.iter().all(is_sound) {
        return Geometry::new(vertices, attributes);
    }
    // The generator trusts its input, so that is checked first.
    attributes.tangents = Vec::new();
    let Geometry { mut vertices, mut attributes, radius, .. } = Geometry::new(vertices, attributes)?;
    if vertices.normals.is_empty() {
        flatten(&mut vertices, &mut attributes);
    }
    vertices.normals.iter_mut().for_each(|normal| *normal = Vec3::from(*normal).normalize_or(Vec3::Z).into());

    // A normal map's green points up the picture, while glTF's `v` runs down it.
    let upright = Affine2::from_scale(Vec2::new(1.0, -1.0)) * uv_transform;
    let uvs = if uv_set == 0 { &vertices.uvs } else { &vertices.uvs1 };
    let mut uvs: Vec<[f32; 2]> = uvs.iter().map(|&uv| upright.transform_point2(uv.into()).into()).collect();
    uvs.resize(vertices.positions.len(), [0.0; 2]);
    // glTF asks for MikkTSpace's tangents, which are those that normal maps are baked with.
    let options = TangentOptions::Compatible | TangentOptions::ZeroFallback;
    let Vertices { indices, positions, normals, .. } = &vertices;
    // The generator squares areas, so it gets a size of about 1. A power of two changes no digit.
    let scale = (-radius.max(f32::MIN_POSITIVE).log2().round()).exp2().min(1e20);
    let positions: Vec<_> = positions.iter().map(|position| position.map(|number| number * scale)).collect();
    let of_corners = meshopt::generate_tangents(Some(indices), &positions, normals, &uvs, options);
    share(&mut vertices, &mut attributes, of_corners);
    Geometry::new(vertices, attributes)
}

fn direction(tangent: [f32; 4]) -> Option<Vec3> {
    Vec4::from(tangent).truncate().try_normalize()
}

/// Gives each triangle vertices of its own, with its own normal.
fn flatten(vertices: &mut Vertices, attributes: &mut ModelAttributes) {
    let indices = (0..vertices.indices.len() as u32).collect();
    (*vertices, *attributes) = picked(vertices, attributes, &vertices.indices, indices);
    let normal = |&corners: &[_; 3]| normals::of_triangle(corners).normalize_or_zero().as_vec3().into();
    vertices.normals =
        vertices.positions.as_chunks().0.iter().flat_map(|corners| [normal(corners); 3]).collect();
}

/// Hands each corner's tangent to its vertex, and splits the vertices whose corners disagree.
fn share(vertices: &mut Vertices, attributes: &mut ModelAttributes, of_corners: Vec<[f32; 4]>) {
    let mut originals: Vec<u32> = (0..vertices.positions.len() as u32).collect();
    let mut tangents = vec![None; originals.len()];
    let mut splits = FxHashMap::default();
    for (index, tangent) in vertices.indices.iter_mut().zip(of_corners) {
        let normal = Vec3::from(vertices.normals[*index as usize]);
        let any = || normal.any_orthonormal_vector().extend(1.0).into();
        let tangent = if direction(tangent).is_some() { tangent } else { any() };
        if *tangents[*index as usize].get_or_insert(tangent) != tangent {
            *index = *splits.entry((*index, tangent.map(f32::to_bits))).or_insert_with(|| {
                originals.push(*index);
                tangents.push(Some(tangent));
                originals.len() as u32 - 1
            });
        }
    }
    let indices = std::mem::take(&mut vertices.indices);
    (*vertices, *attributes) = picked(vertices, attributes, &originals, indices);
    attributes.tangents =
        tangents.into_iter().map(|tangent| tangent.unwrap_or([1.0, 0.0, 0.0, 1.0])).collect();
}
