//! The vertex attributes and indices of a mesh.

/// Your own triangles, for [`Mesh::new`](crate::Mesh::new).
///
/// Each list but `positions` and `indices` is empty or has one entry for each position.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Vertices {
    /// The position of each vertex, in the mesh's own space.
    pub positions: Vec<[f32; 3]>,
    /// Of any length. Default: none, so that each face is lit flat.
    pub normals: Vec<[f32; 3]>,
    /// Texture coordinates: `[0, 0]` is the picture's top left corner. Default: all `[0, 0]`.
    pub uvs: Vec<[f32; 2]>,
    /// A second set, for a light map say. Default: all `[0, 0]`.
    pub uvs1: Vec<[f32; 2]>,
    /// Red, green, blue and alpha, which multiply the material's colour. Default: white.
    pub colors: Vec<[f32; 4]>,
    /// Three for each triangle, counter-clockwise from the front (in a left-handed scene,
    /// clockwise). Default: the positions in order.
    pub indices: Vec<u32>,
}

setters!(Vertices {
    with_positions => positions: into(Vec<[f32; 3]>),
    with_normals => normals: into(Vec<[f32; 3]>),
    with_uvs => uvs: into(Vec<[f32; 2]>),
    with_uvs1 => uvs1: into(Vec<[f32; 2]>),
    with_colors => colors: into(Vec<[f32; 4]>),
    with_indices => indices: into(Vec<u32>),
});
