//! Primitives under `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder};
use gltf::json::buffer::View;
use gltf::json::mesh::Semantic;
use gltf::json::{Accessor, Index};
use serde::Deserialize;

use super::accessor::{Elements, in_range};
use super::buffers::Buffers;
use super::document::Primitive;
use super::document::extension;
use crate::scene::limits;
use crate::{Error, Result};

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Compressed {
    buffer_view: Index<View>,
    /// Draco's number for each attribute.
    attributes: BTreeMap<String, u32>,
}

pub(super) struct Decoded<'a> {
    mesh: draco_core::Mesh,
    attributes: &'a BTreeMap<String, u32>,
}

impl Compressed {
    pub fn of(primitive: &Primitive) -> Result<Option<Self>> {
        extension(primitive.extensions.as_ref().map(|all| &all.others), "KHR_draco_mesh_compression")
    }

    /// `corners` is what the accessors declare and the limits were checked against. Encoders split
    /// vertices after the accessors are written, so the stream may hold `slack` times as many.
    pub fn decode(&self, buffers: &Buffers, corners: u64, slack: f64) -> Result<Decoded<'_>> {
        let faces = (corners as f64 * slack / 3.0) as u64;
        let limits = DecodeLimits::default().with_max_faces(faces).with_max_points(corners * 3);
        let mut source = DecoderBuffer::new(buffers.view(self.buffer_view)?).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        let decoded = MeshDecoder::new().decode(&mut source, &mut mesh);
        decoded.map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded => Error::input(format!(
                "the Draco data holds more than the {} triangles that its accessors declare, and that count \
                 toward the limit of {}: {error}",
                corners / 3,
                limits::TRIANGLES
            )),
            _ => Error::input(format!("the Draco data is damaged: {error}")),
        })?;
        Ok(Decoded { mesh, attributes: &self.attributes })
    }
}

impl Decoded<'_> {
    /// Three for each triangle, each below `vertices`.
    pub fn indices(&self, vertices: usize) -> Result<Vec<u32>> {
        in_range(self.mesh.faces().iter().flatten().map(|point| point.0).collect(), vertices)
    }

    /// `None` for an attribute that was left uncompressed.
    pub fn attribute(&self, semantic: &Semantic, accessor: &Accessor) -> Option<Result<Elements<'static>>> {
        let id = *self.attributes.get(&semantic.to_string())?;
        let stored = self.mesh.attribute_by_unique_id(id);
        let stored = stored.ok_or_else(|| Error::input(format!("the Draco data has no attribute {id}")));
        let points = self.mesh.num_points();
        Some(stored.and_then(|stored| Elements::decoded(accessor, |width| stored.read_f32s(points, width))))
    }
}
