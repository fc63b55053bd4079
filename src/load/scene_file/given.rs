//! Meshes and images that a program hands over in place of files.
#![cfg_attr(not(feature = "binding"), allow(dead_code, reason = "only a binding hands any over"))]

use std::collections::HashMap;
use std::sync::Arc;

use super::tables::mesh::MeshTable;
use super::tables::shapes::OneOrList;
use crate::{Color, ColorSpace, DensityMap, EnvironmentMap, Mesh, Result, Texture};

/// The assets, by the names that stand for them where a scene file has a path.
pub type Given = HashMap<String, Asset>;

/// What a file would hold. Clones share it, so a renderer uploads it once.
#[derive(Clone)]
pub enum Asset {
    /// For an object's `mesh`.
    Mesh(Mesh),
    /// For a material's map, or for a backdrop's `image`.
    Texture(Texture),
    /// For an environment's `map`.
    EnvironmentMap(EnvironmentMap),
    /// For a volume's `density_map`.
    DensityMap(DensityMap),
    /// For a backdrop's `depth`: its width and height, and its rows.
    Depths([u32; 2], Arc<[f32]>),
}

/// The lists of a scene file's mesh.
pub struct MeshLists {
    /// One for each vertex.
    pub positions: Vec<[f32; 3]>,
    /// Three for each triangle, or none.
    pub indices: Vec<u32>,
    /// This and the rest have one entry for each position, or none.
    pub normals: Vec<[f32; 3]>,
    /// Both sets of texture coordinates.
    pub uvs: [Vec<[f32; 2]>; 2],
    /// They multiply the material's colour.
    pub colors: VertexColors,
}

/// A mesh's colours, with alpha.
pub enum VertexColors {
    /// They are used as written.
    Numbers(Vec<[f32; 4]>),
    /// They are sRGB.
    Bytes(Vec<[u8; 4]>),
}

impl MeshLists {
    /// Makes a scene file's checks, whose messages name the mesh's `key`.
    pub fn build(self, key: &str) -> Result<Mesh> {
        let Self { positions, indices, normals, uvs: [uvs, uvs1], colors } = self;
        let colors = match colors {
            VertexColors::Numbers(numbers) => numbers.into_iter().map(Color::from).collect(),
            VertexColors::Bytes(bytes) => bytes.into_iter().map(Color::srgb).collect(),
        };
        let (triangles, rest) = indices.as_chunks::<3>();
        let indices = triangles
            .iter()
            .map(|it| it.to_vec())
            .chain(rest.iter().map(|&it| vec![it]))
            .map(OneOrList)
            .collect();
        MeshTable { positions, indices, normals, uvs, uvs1, colors }.build(key, ColorSpace::Linear)
    }
}
