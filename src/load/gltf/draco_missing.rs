//! Replaces `draco.rs` in a build without the `draco` feature, and refuses compressed primitives.

use gltf::json::Accessor;
use gltf::json::mesh::Semantic;
use serde::de::IgnoredAny;

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::{Primitive, extension};
use crate::Result;
use crate::load::missing_feature;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Compressed {}

pub(super) type Decoded<'a> = &'a Compressed;

impl Compressed {
    pub fn of(primitive: &Primitive) -> Result<Option<Self>> {
        let extensions = primitive.extensions.as_ref().map(|all| &all.others);
        match extension::<IgnoredAny>(extensions, "KHR_draco_mesh_compression")? {
            Some(_) => Err(missing_feature::error("Draco meshes", "draco")),
            None => Ok(None),
        }
    }

    pub fn decode(&self, _: &Buffers, _: u64, _: f64) -> Result<Decoded<'_>> {
        match *self {}
    }

    pub fn indices(&self, _: usize) -> Result<Vec<u32>> {
        match *self {}
    }

    pub fn attribute(&self, _: &Semantic, _: &Accessor) -> Option<Result<Elements<'static>>> {
        match *self {}
    }
}
