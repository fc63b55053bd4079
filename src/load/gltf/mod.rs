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
#[cfg_attr(not(feature = "draco"), path = "draco_missing.rs")]
mod draco;
mod lights;
mod material;
mod matrices;
mod meshopt;
mod nodes;
mod parts;
mod physical;
mod placements;
mod pose;
mod primitive;
mod source;
mod splats;
mod textures;
mod variants;

use std::borrow::Cow;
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

/// The JSON of a GLB file follows the file's header and its chunk's header.
const GLB_JSON_START: u64 = 20;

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
    let lights = lights::read(&document, &nodes, &still.parts, anchor, references)?;
    let variants = variants::names(&document)?;

    // The model can be drawn without these two.
    let rig = (!document.animations.is_empty()).then(|| {
        let parts = doubled::separate(plan.mounted_parts(&buffers, &nodes, &still)?)?;
        animations::rig(&buffers, &nodes, parts, anchor)
    });
    let mut left_out = |what: &str, error: &Error| {
        references.warn(format_args!("its {what} are left out: {error}; export it again"))
    };
    let rig = rig.and_then(|rig| rig.inspect_err(|error| left_out("animations", error)).ok());
    let cameras = cameras::read(&document, &nodes, anchor)
        .inspect_err(|error| left_out("cameras", error))
        .unwrap_or_default();
    let parts = doubled::separate(still.parts)?;
    Ok(Contents {
        parts,
        lights,
        variants,
        cameras,
        rig,
        hierarchy: nodes.hierarchy(&document).into(),
        anchor,
        is_right_handed: true,
        ..Contents::default()
    })
}

/// Lists the files of all buffers and images.
pub(super) fn list_files(path: &Path, references: &mut References) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Files<'a> {
        #[serde(default, borrow)]
        buffers: Vec<File<'a>>,
        #[serde(default, borrow)]
        images: Vec<File<'a>>,
    }
    #[derive(serde::Deserialize)]
    struct File<'a> {
        #[serde(default, borrow)]
        uri: Cow<'a, str>,
    }
    let text = match file::read_start(path, limits::MODEL_BYTES, GLB_JSON_START)?.as_chunks().0 {
        [[b'g', b'l', b'T', b'F'], _, _, length, _] => {
            let end = GLB_JSON_START + u64::from(u32::from_le_bytes(*length));
            file::read_start(path, limits::MODEL_BYTES, end)?.split_off(GLB_JSON_START as usize)
        }
        _ => read_file(path)?,
    };
    let text = String::from_utf8_lossy(&text);
    let mut json = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
    let Files { buffers, images } = serde::Deserialize::deserialize(&mut json).map_err(Error::input)?;
    let folder = references.folder().to_owned();
    for File { uri } in buffers.iter().chain(&images) {
        if !uri.is_empty() && !uri.starts_with("data:") {
            references.list(&folder, uri.as_bytes());
        }
    }
    Ok(())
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
