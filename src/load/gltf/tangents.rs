//! The normals and tangents that a normal map needs, where the file has none.

use bevy_mikktspace::TangentSpace;
use glam::{Affine2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use crate::Vertices;
use crate::load::normals;
use crate::scene::Extras;

/// The normal map reads the texture coordinates of `uv_set` through `uv_transform`.
pub(super) fn complete(vertices: &mut Vertices, extras: &mut Extras, uv_set: u8, uv_transform: Affine2) {
    let is_sound = |tangent: &[f32; 4]| direction(*tangent).is_some() && tangent[3].is_finite();
    if !extras.tangents.is_empty() && extras.tangents.iter().all(is_sound) {
        return;
    }
    if vertices.normals.is_empty() {
        flatten(vertices, extras);
    }
    let uvs = if uv_set == 0 { &vertices.uvs } else { &extras.second_uvs };
    let mut corners =
        Corners { vertices, uvs, uv_transform, tangents: vec![[0.0; 4]; vertices.indices.len()] };
    // The algorithm cannot take NaN, and a mesh that has any is refused right after this.
    if !uvs.is_empty() && vertices.positions.as_flattened().iter().all(|number| number.is_finite()) {
        bevy_mikktspace::generate_tangents(&mut corners).unwrap_or_default();
    }
    let tangents = corners.tangents;
    share(vertices, extras, tangents);
}

fn direction(tangent: [f32; 4]) -> Option<Vec3> {
    Vec4::from(tangent).truncate().try_normalize()
}

/// Gives each triangle vertices of its own, with its own normal.
fn flatten(vertices: &mut Vertices, extras: &mut Extras) {
    let count = vertices.indices.len() as u32;
    let originals = std::mem::replace(&mut vertices.indices, (0..count).collect());
    rebuild(vertices, extras, &originals);
    let triangles = vertices.positions.chunks(3);
    let normal = |corners: &[[f32; 3]]| corners.try_into().map_or(Vec3::Z, normals::of_triangle::<[f32; 3]>);
    vertices.normals =
        triangles.flat_map(|corners| [normal(corners).normalize_or(Vec3::Z).into(); 3]).collect();
}

/// Hands each corner's tangent to its vertex, and splits the vertices whose corners disagree.
fn share(vertices: &mut Vertices, extras: &mut Extras, of_corners: Vec<[f32; 4]>) {
    let mut originals: Vec<u32> = (0..vertices.positions.len() as u32).collect();
    let mut tangents = vec![None; originals.len()];
    let mut splits = FxHashMap::default();
    for (index, tangent) in vertices.indices.iter_mut().zip(of_corners) {
        let normal = Vec3::from(vertices.normals[*index as usize]).normalize_or(Vec3::Z);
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
    rebuild(vertices, extras, &originals);
    extras.tangents = tangents.into_iter().map(|tangent| tangent.unwrap_or([1.0, 0.0, 0.0, 1.0])).collect();
}

/// Makes each vertex a copy of the one that `originals` names for it.
fn rebuild(vertices: &mut Vertices, extras: &mut Extras, originals: &[u32]) {
    fn pick<T: Copy>(values: &mut Vec<T>, originals: &[u32]) {
        if !values.is_empty() {
            *values = originals.iter().map(|&original| values[original as usize]).collect();
        }
    }
    pick(&mut vertices.positions, originals);
    pick(&mut vertices.normals, originals);
    pick(&mut vertices.uvs, originals);
    pick(&mut vertices.colors, originals);
    pick(&mut extras.second_uvs, originals);
}

struct Corners<'a> {
    vertices: &'a Vertices,
    uvs: &'a [[f32; 2]],
    uv_transform: Affine2,
    tangents: Vec<[f32; 4]>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.vertices.indices[face * 3 + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.tangents.len() / 3
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertices.positions[self.vertex(face, corner)]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        Vec3::from(self.vertices.normals[self.vertex(face, corner)]).normalize_or(Vec3::Z).into()
    }

    /// A normal map's green points up the picture, while glTF's `v` runs down it.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.uv_transform.transform_point2(self.uvs[self.vertex(face, corner)].into());
        [uv.x, -uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[face * 3 + corner] = space.map_or([0.0; 4], |space| space.tangent_encoded());
    }
}
