//! The bottom level of the scene's BVH, which `shaders/tracing/scene.glsl` reads. Each mesh has a BVH of its triangles,
//! and then two texels for each vertex:
//!
//! | x | y | z, w |
//! | --- | --- | --- |
//! | the normal | the tangent, with its sign in the lowest bit | the UV |
//! | red and green | blue and alpha | the second UV |
//!
//! The thumbnails of the maps follow the meshes.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use half::f16;
use rayon::prelude::*;

use super::build::{Texel, of_triangles, texels_of_triangles};
use crate::scene::{Geometry, Pixels, Serial};

/// A low-resolution copy of a map, for rays to go on by. They cannot bind every material's maps.
#[derive(Clone)]
pub struct Thumbnail {
    pub pixels: Arc<Pixels>,
    pub side: u32,
}

impl Thumbnail {
    /// A map that decides where light passes, or how it is bent, `needs_detail`.
    pub fn new(pixels: &Arc<Pixels>, needs_detail: bool) -> Self {
        Self { pixels: pixels.clone(), side: if needs_detail { 256 } else { 32 } }
    }

    pub fn key(&self) -> (Serial, u32) {
        (self.pixels.serial, self.side)
    }

    /// Each BVH texel holds four of the thumbnail's.
    fn texel_count(&self) -> usize {
        (self.side * self.side / 4) as usize
    }

    fn texels(&self) -> Vec<Texel> {
        let texels: Vec<_> = self.pixels.on_grid(self.side).map(u32::from_le_bytes).collect();
        texels.as_chunks().0.to_vec()
    }
}

#[derive(Clone, Copy)]
pub struct MeshPlace {
    pub first_node: u32,
    pub first_vertex: u32,
}

pub struct MeshTexels {
    pub texels: Vec<Texel>,
    pub meshes: Vec<MeshPlace>,
    pub thumbnail_starts: Vec<u32>,
}

impl MeshTexels {
    pub fn count_for(geometry: &Geometry) -> usize {
        texels_of_triangles(geometry) + 2 * geometry.vertices.positions.len()
    }

    /// Returns `None` if they need more than `limit` texels.
    pub fn new(geometries: &[Arc<Geometry>], thumbnails: &[Thumbnail], limit: usize) -> Option<Self> {
        let mut end = 0;
        let mut take = |count: usize| {
            end += count;
            (end - count) as u32
        };
        let place = |geometry: &Arc<Geometry>| {
            let first_node = take(Self::count_for(geometry));
            MeshPlace {
                first_node,
                first_vertex: first_node.wrapping_add(texels_of_triangles(geometry) as u32),
            }
        };
        let meshes = geometries.iter().map(place).collect();
        let thumbnail_starts = thumbnails.iter().map(|thumbnail| take(thumbnail.texel_count())).collect();
        (end <= limit).then(|| {
            let of_meshes = geometries.par_iter().flat_map_iter(|it| [of_triangles(it), vertex_texels(it)]);
            let pieces: Vec<_> = of_meshes.chain(thumbnails.par_iter().map(Thumbnail::texels)).collect();
            Self { texels: pieces.concat(), meshes, thumbnail_starts }
        })
    }
}

fn vertex_texels(Geometry { vertices, attributes, .. }: &Geometry) -> Vec<Texel> {
    let of_vertex = |index: usize| {
        let normal = vertices.normals.get(index).map_or(Vec3::Z, |&normal| normal.into());
        let tangent = attributes.tangents.get(index).map_or(Vec4::X, |&tangent| tangent.into());
        let color = vertices.colors.get(index).copied().unwrap_or([1.0; 4]);
        let [red_green, blue_alpha]: [u32; 2] = bytemuck::cast(color.map(f16::from_f32));
        let [[u, v], [second_u, second_v]] = [&vertices.uvs, &vertices.uvs1]
            .map(|uvs| uvs.get(index).copied().unwrap_or_default().map(f32::to_bits));
        let tangent = packed_normal(tangent.truncate()) & !1 | u32::from(tangent.w < 0.0);
        [[packed_normal(normal), tangent, u, v], [red_green, blue_alpha, second_u, second_v]]
    };
    (0..vertices.positions.len()).flat_map(of_vertex).collect()
}

/// Octahedral encoding. Matches `pack_normal` in `shaders/lib/packing.glsl`.
fn packed_normal(normal: Vec3) -> u32 {
    let n = normal / (normal.abs().element_sum() + 1e-20);
    let flat: Vec2 = if n.z >= 0.0 { n.xy() } else { (1.0 - n.yx().abs()) * n.xy().signum() };
    let [x, y] = (flat * 32767.0).round().to_array().map(|it| u32::from((it as i16).cast_unsigned()));
    x | y << 16
}
