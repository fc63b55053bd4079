//! The top level of the scene's BVH, which `shaders/tracing/scene.glsl` reads:
//!
//! | texels | hold |
//! | --- | --- |
//! | 3 | the grid's scale and the BVH's end; the grid's centre; a sphere around all instances |
//! | the BVH | in each leaf, a [`TracedInstance`] |
//! | `PRIMITIVE_TEXELS` for each primitive | its [`Optics`] |

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};

use super::build::{Grid, Texel, bvh, texel, texels_of_bvh};
use super::meshes::MeshPlace;
use crate::render::pipeline::constants::PRIMITIVE_TEXELS;
use crate::scene::Bounds;

const HEADER_TEXELS: usize = 3;
const INSTANCE_TEXELS: usize = 6;

/// One instance of a mesh.
pub struct TracedInstance {
    pub offset_from_mesh: Affine3A,
    pub bounds: Bounds,
    pub mesh: MeshPlace,
    pub primitive: u32,
    /// The `TRACE_*` bits.
    pub flags: u32,
    pub tint: Vec4,
    /// Of coplanar surfaces, a ray meets that with the higher priority first. It is from 0 to 1.
    pub priority: f32,
}

/// What a ray must know of a material to go on, without shading it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Optics {
    pub color: Vec4,
    /// The transmittance of each face.
    pub transmittance: Vec3,
    /// Negative for a blended surface, which occludes in proportion to its alpha.
    pub alpha_cutoff: f32,
    /// The Beer-Lambert absorption coefficient of the interior.
    pub absorption: Vec3,
    pub metallic: f32,
    pub ior: f32,
    pub roughness: f32,
    pub thickness: f32,
    /// The reflectance at normal incidence, where it is not metal.
    pub f0: f32,
    /// Of the colour map, and of the metallic-roughness map.
    pub thumbnails: [ThumbnailPlace; 2],
}

/// Where a thumbnail lies among the meshes' texels, and how it is mapped.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ThumbnailPlace {
    pub start: u32,
    pub side: u16,
    pub uv_set: u16,
    pub uv_translation: Vec2,
    pub uv_matrix: [f32; 4],
}

const _: () = assert!(size_of::<Optics>() == PRIMITIVE_TEXELS as usize * size_of::<Texel>());

pub struct InstanceTexels(pub Vec<Texel>);

impl InstanceTexels {
    pub fn count_for(instances: usize, primitives: usize) -> usize {
        HEADER_TEXELS + texels_of_bvh(instances, INSTANCE_TEXELS) + primitives * PRIMITIVE_TEXELS as usize
    }

    pub fn new(instances: &[TracedInstance], primitives: &[Optics]) -> Self {
        let boxes = instances.iter().map(|instance| instance.bounds.transformed(&instance.offset_from_mesh));
        let all = boxes.clone().reduce(Bounds::union).unwrap_or(Bounds::around([Vec3::ZERO]));
        let (grid, bits) = (Grid::around(all), |floats: Vec4| floats.to_array().map(f32::to_bits));
        let tree = bvh::<INSTANCE_TEXELS>(boxes, grid, |index| {
            let TracedInstance { offset_from_mesh, bounds, mesh, primitive, flags, tint, priority } =
                instances[index];
            let own_grid = Grid::around(bounds);
            let grid_from_offset = own_grid.transform().as_daffine3() * flat_inverse(offset_from_mesh);
            let rows = Mat4::from(grid_from_offset.as_affine3a()).transpose();
            [
                bits(rows.x_axis),
                bits(rows.y_axis),
                bits(rows.z_axis),
                [mesh.first_node, mesh.first_vertex, primitive, flags],
                bits(own_grid.scale.recip().extend(priority)),
                bits(tint),
            ]
        });
        let header = [
            texel(grid.scale, (HEADER_TEXELS + tree.len()) as u32),
            texel(grid.centre, 0),
            bits(all.centre().extend(all.size().length() / 2.0)),
        ];
        Self([&header, &tree[..], bytemuck::cast_slice(primitives)].concat())
    }
}

/// Inverts a transform that may have a zero scale: a quad that is flattened along its normal is still hit.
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
