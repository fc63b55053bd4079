//! What STL and PLY files share: meshes without materials of their own.

use glam::DVec3;

use super::{anchor, normals};
use crate::scene::{Contents, Geometry, ModelAttributes, Part, Topology};
use crate::{Blend, Cull, Material, Result, Shading, Vertices};

/// Of a surface whose file gives it no colour.
pub(super) const PLAIN: [f32; 3] = [0.7; 3];

/// A model of one [`part`].
pub(super) fn contents<P: Copy + Into<DVec3>>(
    positions: &[P],
    vertices: Vertices,
    topology: Topology,
    material: Material,
) -> Result<Contents> {
    if positions.is_empty() {
        return Ok(Contents::default());
    }
    let anchor = anchor_of(positions);
    Ok(Contents {
        parts: vec![part(positions, anchor, vertices, topology, material)?],
        anchor,
        ..Contents::default()
    })
}

/// The point that all the parts of a model are stored relative to.
pub(super) fn anchor_of<P: Copy + Into<DVec3>>(positions: &[P]) -> DVec3 {
    let samples = anchor::spread(positions.len(), anchor::SAMPLES).map(|index| positions[index].into());
    anchor::choose(&samples.filter(|point: &DVec3| point.is_finite()).collect::<Vec<_>>())
}

/// `vertices` lack their `positions`, and their colours are sRGB.
pub(super) fn part<P: Copy + Into<DVec3>>(
    positions: &[P],
    anchor: DVec3,
    mut vertices: Vertices,
    topology: Topology,
    material: Material,
) -> Result<Part> {
    vertices.positions =
        positions.iter().map(|&position| (position.into() - anchor).as_vec3().into()).collect();
    normals::repair(&mut vertices);

    // Scanning tools save the same colours twice, for viewers that cannot show a texture.
    if material.texture.is_some() {
        vertices.colors = Vec::new();
    }
    // Some exporters write an alpha of 0 to say that there is none.
    if vertices.colors.iter().all(|color| color[3] == 0.0) {
        vertices.colors.iter_mut().for_each(|color| color[3] = 1.0);
    }
    let is_plain = vertices.colors.is_empty() && material.texture.is_none();
    let material = material
        .with_color(if is_plain { PLAIN } else { [1.0; 3] })
        .with_shading(if topology == Topology::Triangles { Shading::Phong } else { Shading::Unlit })
        // Scans have holes, and their faces are often wound either way.
        .with_cull(Cull::None);
    let material = if vertices.colors.iter().any(|color| color[3] < 1.0) {
        material.with_blend(Blend::Alpha)
    } else {
        material
    };
    let geometry = Geometry::new(
        vertices,
        ModelAttributes { topology, has_srgb_colors: true, ..ModelAttributes::default() },
    )?;
    Ok(Part::new(geometry, material))
}
