//! Copies and drops vertices with all their attributes.

use crate::Vertices;
use crate::scene::ModelAttributes;

/// A copy of each vertex that `originals` names, with `indices` into the copies.
pub(super) fn picked(
    vertices: &Vertices,
    attributes: &ModelAttributes,
    originals: &[u32],
    indices: Vec<u32>,
) -> (Vertices, ModelAttributes) {
    let vertices = Vertices {
        positions: pick(&vertices.positions, originals),
        normals: pick(&vertices.normals, originals),
        uvs: pick(&vertices.uvs, originals),
        uvs1: pick(&vertices.uvs1, originals),
        colors: pick(&vertices.colors, originals),
        indices,
    };
    let (tangents, deformation_starts) =
        (pick(&attributes.tangents, originals), pick(&attributes.deformation_starts, originals));
    (
        vertices,
        ModelAttributes {
            tangents,
            deformation_starts,
            deformation: attributes.deformation.clone(),
            capture: None,
            ..*attributes
        },
    )
}

/// The same for one attribute, which is empty if the vertices lack it.
pub(super) fn pick<T: Copy>(values: &[T], originals: &[u32]) -> Vec<T> {
    if values.is_empty() {
        return Vec::new();
    }
    originals.iter().map(|&original| values[original as usize]).collect()
}
