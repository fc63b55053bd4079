//! Chooses the reader for a model file.

use std::path::{Path, PathBuf};

use super::file::progress;
use super::references::References;
use super::{FileStamps, gltf, obj};
use crate::scene::{Origin, limits};
use crate::{Error, Mesh, Result};

impl Mesh {
    /// Reads a `.gltf`, `.glb` or `.obj` model with its materials, textures and lights.
    ///
    /// Only regular files are read, and nothing from a network. A missing texture or MTL file is
    /// logged as a warning, and so is whatever is ignored, such as animations.
    ///
    /// Fails with [`ErrorKind::Input`](crate::ErrorKind::Input) if the model is damaged, is past
    /// a limit or requires a glTF extension that is not supported.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_noting_files(path.as_ref(), &mut FileStamps::default())
    }

    /// Also sets `files`, whether or not the model loads.
    pub(super) fn load_noting_files(path: &Path, files: &mut FileStamps) -> Result<Self> {
        let mesh = std::path::absolute(path).map_err(Error::input).and_then(|absolute| {
            let mut references = References::new(path, &absolute);
            let mesh = read(path, absolute, &mut references);
            *files = references.into_files();
            mesh
        });
        mesh.map_err(|error| error.within(path.display()))
    }
}

fn read(path: &Path, absolute: PathBuf, references: &mut References) -> Result<Mesh> {
    progress(format_args!("reading {}", path.display()));
    let (parts, lights) = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb" | "vrm") => gltf::read(path, references)?,
        Some("obj") => (obj::read(path, references)?, Vec::new()),
        _ => return Err(Error::input("a model's name must end in .gltf, .glb or .obj")),
    };
    if parts.is_empty() {
        references.warn("there is nothing to draw");
    }
    let mesh = Mesh::from_parts(parts, lights, glam::DVec3::ZERO, Origin::File(absolute));
    // Vertices and transforms may each be within the limit while their products are not.
    let (bounds, most) = (mesh.0.bounds, limits::MAGNITUDE);
    if !bounds.is_empty() && bounds.max.max(-bounds.min).max_element() > most {
        return Err(Error::input(format!("reaches past ±{most:e} once its meshes are placed")));
    }
    Ok(mesh)
}
