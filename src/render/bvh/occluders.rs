//! The two-level BVH of occluders, which `shaders/lib/occluders.glsl` traverses to shadow the environment's light.

use std::hash::Hash;
use std::sync::Arc;

use glam::{Affine2, Affine3A, Mat4, Vec2, Vec3, Vec4};
use half::f16;
use rayon::prelude::*;

use super::build::{Grid, Texel, of_triangles, texels_of_bvh, texels_of_triangles};
use crate::scene::{Bounds, Geometry, Pixels};

const INSTANCE_TEXELS: usize = 7;

/// An occluder's geometry, with the base colour map that gives its alpha test and the colour of bounced light.
#[derive(Clone)]
pub struct OccluderMesh {
    pub geometry: Arc<Geometry>,
    /// The map, its UV set and its UV transform.
    pub map: Option<(Arc<Pixels>, u32, Affine2)>,
    pub has_holes: bool,
}

impl OccluderMesh {
    /// A key that is equal for meshes with the same BVH.
    pub fn identity(&self) -> impl Eq + Hash + use<> {
        let map = self.map.as_ref().map(|(pixels, set, transform)| {
            (pixels.serial, *set, transform.to_cols_array().map(f32::to_bits))
        });
        (self.geometry.serial, map, self.has_holes)
    }

    fn thumbnail_side(&self) -> u32 {
        self.map.as_ref().map_or(0, |_| if self.has_holes { 256 } else { 32 })
    }

    /// The mesh's BVH, whose vertices carry UVs, followed by a thumbnail of its map.
    fn texels(&self) -> Vec<Texel> {
        let Some((pixels, set, transform)) = &self.map else {
            return of_triangles(&self.geometry, |_| [0; 3]);
        };
        let uvs = self.geometry.uvs(*set);
        let mut texels = of_triangles(&self.geometry, |corners| {
            let uvs = corners.map(|vertex| {
                transform.transform_point2(uvs.get(vertex as usize).map_or(Vec2::ZERO, |&uv| uv.into()))
            });
            // Move the UVs close to the origin, where half floats are most precise.
            uvs.map(|uv| bytemuck::cast((uv - uvs[0].floor()).to_array().map(f16::from_f32)))
        });
        let (side, [width, height]) = (self.thumbnail_side(), pixels.size);
        let nearest = |index: u32| {
            let (x, y) = (
                (2 * (index % side) + 1) * width / (2 * side),
                (2 * (index / side) + 1) * height / (2 * side),
            );
            u32::from_le_bytes(pixels.rgba.as_chunks().0[y as usize * width as usize + x as usize])
        };
        texels.extend((0..side * side / 4).map(|four| [0, 1, 2, 3].map(|which| nearest(4 * four + which))));
        texels
    }
}

/// The bottom level: the BVHs of all meshes, concatenated.
pub struct MeshBvhs {
    pub texels: Vec<Texel>,
    /// For each mesh: where its BVH starts and ends, and its thumbnail's start and side.
    pub places: Vec<Texel>,
}

impl MeshBvhs {
    /// Returns `None` if the BVHs need more than `limit` texels.
    pub fn new(meshes: &[OccluderMesh], limit: usize) -> Option<Self> {
        let (mut places, mut end) = (Vec::new(), 0);
        for mesh in meshes {
            let (bvh_end, side) = (end + texels_of_triangles(&mesh.geometry), mesh.thumbnail_side());
            places.push([end as u32, bvh_end as u32, bvh_end as u32, side]);
            end = bvh_end + (side * side / 4) as usize;
        }
        (end <= limit).then(|| Self {
            texels: meshes.par_iter().map(OccluderMesh::texels).collect::<Vec<_>>().concat(),
            places,
        })
    }
}

/// One instance of a mesh.
pub struct Occluder {
    pub offset_from_mesh: Affine3A,
    pub bounds: Bounds,
    /// The mesh's entry in [`MeshBvhs::places`].
    pub places: Texel,
    pub color: Vec4,
    /// The transmittance of each face.
    pub clear: Vec3,
    /// The Beer-Lambert absorption coefficient of the interior.
    pub absorption: Vec3,
    /// The roughness of a metal. Any other surface bounces light diffusely.
    pub metal: Option<f32>,
    /// The alpha cutoff, or `None` for a blended surface, which occludes in proportion to its alpha.
    pub cutoff: Option<f32>,
}

/// The top level: a BVH of instances. A leaf holds the three rows of the matrix from camera-relative space to
/// its mesh's grid, then its `places`, its colour, its transmittance, and its absorption and roughness.
pub struct InstanceBvh {
    pub texels: Vec<Texel>,
    pub centre: Vec3,
    pub scale: Vec3,
}

impl InstanceBvh {
    /// Returns `None` if the BVH needs more than `limit` texels.
    pub fn new(occluders: &[Occluder], limit: usize) -> Option<Self> {
        if texels_of_bvh(occluders.len(), INSTANCE_TEXELS) > limit {
            return None;
        }
        let boxes = occluders.iter().map(|occluder| occluder.bounds.transformed(&occluder.offset_from_mesh));
        let grid = Grid::around(boxes.clone().reduce(Bounds::union).unwrap_or(Bounds::around([Vec3::ZERO])));
        let texels = super::build::bvh::<INSTANCE_TEXELS>(boxes, grid, |index| {
            let Occluder { offset_from_mesh, bounds, places, color, clear, absorption, metal, cutoff } =
                occluders[index];
            let grid_from_offset =
                Grid::around(bounds).transform().as_daffine3() * flat_inverse(offset_from_mesh);
            let rows = Mat4::from(grid_from_offset.as_affine3a()).transpose();
            let bits = |floats: Vec4| floats.to_array().map(f32::to_bits);
            [
                bits(rows.x_axis),
                bits(rows.y_axis),
                bits(rows.z_axis),
                places,
                bits(color),
                bits(clear.extend(cutoff.unwrap_or(-1.0))),
                bits(absorption.extend(metal.unwrap_or(-1.0))),
            ]
        });
        Some(Self { texels, centre: grid.centre, scale: grid.scale })
    }
}

/// Inverts a transform that may have a zero scale: a quad that is flattened along its normal still occludes.
fn flat_inverse(transform: Affine3A) -> glam::DAffine3 {
    let mut transform = transform.as_daffine3();
    for axis in 0..3 {
        let across = transform.matrix3.col((axis + 1) % 3).cross(transform.matrix3.col((axis + 2) % 3));
        if transform.matrix3.col(axis) == glam::DVec3::ZERO {
            *transform.matrix3.col_mut(axis) = 1e-4 * across / across.length().sqrt();
        }
    }
    transform.inverse()
}
