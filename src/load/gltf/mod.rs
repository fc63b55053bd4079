//! glTF 2.0, as `.gltf` or `.glb`.
//!
//! The `gltf` crate parses the JSON into plain data. Its accessor readers are not used: they
//! panic on inconsistent files and know neither quantization nor compression.

mod accessor;
mod buffers;
mod document;
mod doubled;
mod draco;
mod lights;
mod material;
mod meshopt;
mod nodes;
mod parts;
mod physical;
mod placements;
mod pose;
mod primitive;
mod textures;
mod variants;

use std::io::{BufReader, Read};
use std::path::Path;

use bytes::Bytes;

use self::buffers::Buffers;
use self::document::Document;
use self::nodes::Nodes;
use self::parts::Plan;
use self::textures::Textures;
use super::file;
use super::model::Contents;
use super::references::References;
use super::texture::Images;
use crate::scene::limits;
use crate::{Error, Result};

pub(super) fn read(path: &Path, references: &mut References, images: &mut Images) -> Result<Contents> {
    let bytes = Bytes::from(read_file(path)?);
    let (document, binary_chunk) = Document::parse(&bytes)?;
    let binary_chunk = binary_chunk.map(|chunk| bytes.slice_ref(chunk));
    drop(bytes);
    document.check_extensions(references)?;
    let nodes = Nodes::new(&document, references)?;
    let plan = Plan::new(&document, &nodes, references)?;

    let buffers = Buffers::read(&document, binary_chunk, references)?;
    let mut textures = Textures::gather(&buffers, plan.textures(), references, images)?;
    let (parts, anchor) = plan.into_parts(&buffers, &nodes, &mut textures)?;
    let lights = lights::read(&document, &nodes, &parts, anchor, references)?;
    let variants = variants::names(&document)?;
    Ok(Contents { parts: doubled::separate(parts)?, lights, variants, anchor, is_right_handed: true })
}

/// Looks at the start first, so that a huge file of another kind is not read in vain.
fn read_file(path: &Path) -> Result<Vec<u8>> {
    let start = file::read_start(path, limits::MODEL_BYTES, 12)?;
    if start.starts_with(b"glTF") {
        return file::read(path, limits::MODEL_BYTES);
    }
    if BufReader::new(file::decoded(&start[..])).bytes().flatten().any(|byte| byte == 0) {
        return Err(Error::input(
            "is neither GLB nor text: it is another format, or UTF-16 without a byte-order mark",
        ));
    }
    file::read_decoded(path, limits::MODEL_BYTES)
}
