//! A mesh whose vertices stand in the scene file itself.

use serde::{Deserialize, Serialize};

use super::shapes::OneOrList;
use crate::scene::{Geometry, ModelAttributes, Origin};
use crate::{Color, ColorSpace, Error, Mesh, Result, Vertices};

/// Triangles, taken as written. Each list but `indices` has one entry for each position.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Mesh"))]
#[serde(default, deny_unknown_fields)]
pub struct MeshTable {
    /// Each is `[x, y, z]`.
    pub positions: Vec<[f32; 3]>,
    /// Three for each triangle, from 0, with or without brackets around each three. Default: the positions in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub indices: Vec<OneOrList<u32>>,
    /// Default: each face is lit flat.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub normals: Vec<[f32; 3]>,
    /// Texture coordinates: `[0, 0]` is the picture's top left corner.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uvs: Vec<[f32; 2]>,
    /// A second set, which a texture chooses with `uv = 1`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uvs1: Vec<[f32; 2]>,
    /// They multiply the material's colour. Default: white.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub colors: Vec<Color>,
}

impl MeshTable {
    /// Builds the mesh. `key` is this table's key, for error messages.
    pub fn build(&self, key: &str, space: ColorSpace) -> Result<Mesh> {
        let fault = |list: &str, problem: String| Err(Error::at_key(format!("{key}.{list}"), problem));
        let count = self.positions.len();
        if count == 0 {
            return Err(Error::at_key(key, "needs the key `positions`, with three or more of [x, y, z]"));
        }
        let lengths = [
            ("normals", self.normals.len()),
            ("uvs", self.uvs.len()),
            ("uvs1", self.uvs1.len()),
            ("colors", self.colors.len()),
        ];
        if let Some((list, length)) = lengths.into_iter().find(|&(_, length)| length != 0 && length != count)
        {
            return fault(
                list,
                format!("must have one entry for each of the {count} positions, not {length}"),
            );
        }
        if let Some(place) = self.indices.iter().position(|entry| ![1, 3].contains(&entry.0.len())) {
            return fault(&format!("indices[{place}]"), "must be a number, or a triangle's three".to_owned());
        }
        let indices: Vec<_> = self.indices.iter().flat_map(|entry| &entry.0).copied().collect();
        if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
            return fault("indices", format!("has {index}, but the {count} positions are numbered from 0"));
        }
        let (list, corners) =
            if indices.is_empty() { ("positions", count) } else { ("indices", indices.len()) };
        if !corners.is_multiple_of(3) {
            return fault(
                list,
                format!("gives {corners} corners, and `indices` must list three for each triangle"),
            );
        }
        // Hexadecimal colours stay in sRGB, so that they follow a later change of the colour space.
        let has_srgb_colors = !self.colors.is_empty() && self.colors.iter().all(|color| color.is_srgb());
        let space = if has_srgb_colors { ColorSpace::Gamma } else { space };
        let colors: Vec<_> = self.colors.iter().map(|color| color.to_array(space)).collect();
        if let Some(place) =
            colors.iter().position(|color| color.iter().any(|&it| it < 0.0) || color[3] > 1.0)
        {
            return fault(
                &format!("colors[{place}]"),
                "must be 0 or more, with an alpha of at most 1".to_owned(),
            );
        }
        let [positions, normals] = [&self.positions, &self.normals].map(Vec::clone);
        let vertices =
            Vertices { positions, normals, uvs: self.uvs.clone(), uvs1: self.uvs1.clone(), colors, indices };
        let geometry =
            Geometry::new(vertices, ModelAttributes { has_srgb_colors, ..ModelAttributes::default() });
        geometry
            .map(|geometry| Mesh::plain(geometry, Origin::Code))
            .map_err(|error| Error::at_key(key, format!("cannot be drawn: {error}")))
    }

    /// The table for a mesh that was made in code.
    pub fn of(mesh: &Mesh) -> Self {
        let Some(part) = mesh.0.parts.first() else {
            // An empty mesh is written as one degenerate triangle, which also draws nothing.
            return Self { positions: vec![[0.0; 3]; 3], ..Self::default() };
        };
        let Vertices { positions, normals, uvs, uvs1, colors, indices } = part.geometry.vertices.clone();
        let color = |channels: [f32; 4]| match part.geometry.attributes.has_srgb_colors {
            true => Color::srgb(channels.map(|channel| (channel * 255.0).round() as u8)),
            false => channels.into(),
        };
        let indices = indices.chunks(3).map(|triangle| OneOrList(triangle.to_vec())).collect();
        Self { positions, indices, normals, uvs, uvs1, colors: colors.into_iter().map(color).collect() }
    }
}
