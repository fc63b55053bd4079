//! Chooses the reader for a model file, and turns what it reads into a mesh.

use std::path::{Path, PathBuf};

use glam::DVec3;

use super::file::progress;
use super::references::References;
use super::texture::{Cost, Images};
use super::{FileStamps, gltf, obj};
use crate::scene::{Origin, Part, limits};
use crate::{Error, Light, Mesh, Result};

impl Mesh {
    /// Reads a `.gltf`, `.glb`, `.vrm` or `.obj` model with its materials, textures and lights.
    ///
    /// Only regular files are read, and nothing from a network. A missing texture or MTL file is
    /// logged as a warning, and so is whatever is ignored, such as animations.
    ///
    /// Fails with [`ErrorKind::Input`](crate::ErrorKind::Input) if the model is damaged, is past
    /// a limit or requires a glTF extension that is not supported, and with
    /// [`ErrorKind::OutOfMemory`](crate::ErrorKind::OutOfMemory) if its textures would not fit.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let draft = Draft::read(path, &mut FileStamps::default())?;
        draft.cost().check().map_err(|error| error.within(path.display()))?;
        draft.finish(true)
    }
}

/// What a reader finds in a file. Parts and lights count from the `anchor`.
pub(super) struct Contents {
    pub parts: Vec<Part>,
    pub lights: Vec<Light>,
    pub variants: Vec<String>,
    pub anchor: DVec3,
    /// Its format says so.
    pub is_right_handed: bool,
}

/// A model whose textures are still stand-ins.
pub(super) struct Draft {
    /// As the user gave it.
    name: PathBuf,
    absolute: PathBuf,
    contents: Contents,
    images: Images,
}

impl Draft {
    /// Also sets `files`, whether or not the model loads.
    pub fn read(path: &Path, files: &mut FileStamps) -> Result<Self> {
        let draft = std::path::absolute(path).map_err(Error::input).and_then(|absolute| {
            let (mut references, mut images) = (References::new(path, &absolute), Images::default());
            let contents = read(path, &mut references, &mut images);
            *files = references.into_files();
            Ok(Self { name: path.to_owned(), absolute, contents: contents?, images })
        });
        draft.map_err(|error| error.within(path.display()))
    }

    pub fn cost(&self) -> Cost {
        self.images.cost()
    }

    /// Unless it `decodes`, the stand-ins stay.
    pub fn finish(self, decodes: bool) -> Result<Mesh> {
        let Self { name, absolute, contents, images } = self;
        let Contents { mut parts, lights, variants, anchor, is_right_handed } = contents;
        if decodes {
            images.decode_into(&mut parts).map_err(|error| error.within(name.display()))?;
        }
        obj::note_clear_texels(&mut parts, &name);
        let mesh = Mesh::from_parts(parts, lights, variants, anchor, Origin::File(absolute), is_right_handed);
        // Vertices and transforms may each be within the limit while their products are not.
        let (bounds, most) = (mesh.0.bounds, limits::MAGNITUDE);
        let reach = (bounds.max.as_dvec3() + anchor).max(-(bounds.min.as_dvec3() + anchor));
        if !bounds.is_empty() && reach.max_element() as f32 > most {
            let problem = format!("reaches past ±{most:e} once its meshes are placed");
            return Err(Error::input(problem).within(name.display()));
        }
        Ok(mesh)
    }
}

fn read(path: &Path, references: &mut References, images: &mut Images) -> Result<Contents> {
    progress(format_args!("reading {}", path.display()));
    let contents = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb" | "vrm") => gltf::read(path, references, images)?,
        Some("obj") => obj::read(path, references, images)?,
        _ => return Err(Error::input("a model's name must end in .gltf, .glb or .obj")),
    };
    if contents.parts.is_empty() {
        references.warn("there is nothing to draw; export the model with its meshes selected");
    }
    Ok(contents)
}
