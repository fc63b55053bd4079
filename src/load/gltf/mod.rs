//! glTF 2.0, as `.gltf` or `.glb`.
//!
//! The `gltf` crate parses the JSON into plain data. Its accessor readers are not used: they
//! panic on inconsistent files and know neither quantization nor compression.

mod accessor;
mod buffers;
mod document;
mod draco;
mod lights;
mod material;
mod meshopt;
mod nodes;
mod parts;
mod pose;
mod primitive;
mod tangents;
mod textures;

use std::path::Path;

use self::buffers::Buffers;
use self::document::Document;
use self::nodes::Nodes;
use self::parts::Plan;
use self::textures::Textures;
use super::file;
use super::references::References;
use crate::scene::{Part, limits};
use crate::{Error, Light, Result};

pub(super) fn read(path: &Path, references: &mut References) -> Result<(Vec<Part>, Vec<Light>)> {
    let bytes = read_file(path)?;
    let (document, binary_chunk) = Document::parse(&bytes)?;
    document.check_extensions(references)?;
    let nodes = Nodes::new(&document)?;
    let plan = Plan::new(&document, &nodes)?;

    let buffers = Buffers::read(&document, binary_chunk, references)?;
    let (places, images) = textures::gather(&buffers, plan.textures(), references)?;
    let (textures, geometries) =
        rayon::join(|| Textures::decode(places, images), || plan.geometries(&buffers, &nodes));
    let parts = plan.into_parts(&buffers, &nodes, &geometries?, &textures?)?;
    let lights = lights::read(&document, &nodes, &parts, references)?;
    Ok((parts, lights))
}

/// Looks at the start first, so that a huge file of another kind is not read in vain.
fn read_file(path: &Path) -> Result<Vec<u8>> {
    let start = file::read_start(path, limits::MODEL_BYTES, 12)?;
    if !start.starts_with(b"glTF") && start.contains(&0) {
        return Err(Error::input("is neither GLB nor UTF-8 text: it is another format, or UTF-16"));
    }
    file::read(path, limits::MODEL_BYTES)
}
