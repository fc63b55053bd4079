//! glTF 2.0, as `.gltf` or `.glb`.
//!
//! The `gltf` crate parses the JSON into plain data. Its accessor readers are not used: they
//! panic on inconsistent files and know neither quantization nor compression.

mod accessor;
mod animations;
mod buffers;
mod cameras;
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
use super::references::References;
use super::texture::Images;
use crate::scene::{Contents, limits};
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
    let still = plan.parts(&buffers, &nodes, &mut textures)?;
    let anchor = still.anchor;
    let (lights, light_nodes) =
        lights::read(&document, &nodes, &still.parts, anchor, references)?.into_iter().unzip();
    let variants = variants::names(&document)?;

    // The model can be drawn without these two.
    let rig = (!document.animations.is_empty()).then(|| {
        let parts = doubled::separate(plan.mounted_parts(&buffers, &nodes, &still)?)?;
        animations::rig(&buffers, &nodes, parts, light_nodes, anchor)
    });
    let mut left_out = |what: &str, error: &Error| {
        references.warn(format_args!("its {what} are left out: {error}; export it again"))
    };
    let rig = rig.and_then(|rig| rig.inspect_err(|error| left_out("animations", error)).ok());
    let cameras = cameras::read(&document, &nodes, anchor)
        .inspect_err(|error| left_out("cameras", error))
        .unwrap_or_default();
    let parts = doubled::separate(still.parts)?;
    Ok(Contents { parts, lights, variants, cameras, rig, anchor, is_right_handed: true, is_z_up: false })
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
