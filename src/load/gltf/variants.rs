//! `KHR_materials_variants`: named sets of materials.

use gltf::json::{self, Index};
use serde::Deserialize;

use super::document::{Document, extension};
use crate::Result;

const NAME: &str = "KHR_materials_variants";

/// A primitive's material in some of the variants.
#[derive(Deserialize)]
pub(super) struct Mapping {
    pub material: Index<json::Material>,
    pub variants: Vec<u32>,
}

pub(super) fn names(document: &Document) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Variant {
        #[serde(default)]
        name: String,
    }
    #[derive(Deserialize)]
    struct Root {
        #[serde(default)]
        variants: Vec<Variant>,
    }
    let root: Option<Root> = extension(Some(&document.extensions.others), NAME)?;
    Ok(root.into_iter().flat_map(|root| root.variants).map(|variant| variant.name).collect())
}

pub(super) fn mappings(primitive: &super::document::Primitive) -> Result<Vec<Mapping>> {
    #[derive(Deserialize)]
    struct OfPrimitive {
        #[serde(default)]
        mappings: Vec<Mapping>,
    }
    let given: Option<OfPrimitive> = extension(primitive.extensions.as_ref().map(|all| &all.others), NAME)?;
    Ok(given.map_or_else(Vec::new, |given| given.mappings))
}
