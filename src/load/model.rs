//! Chooses the reader for a model file, and turns what it reads into a mesh.

use std::path::{Path, PathBuf};

use super::access::ReadAccess;
use super::file::progress;
use super::references::References;
use super::texture::{Cost, Images};
use super::{FileStamps, gltf, obj, ply, splats, stl};
use crate::scene::{Contents, Origin, limits};
use crate::{Error, Mesh, Result};

impl Mesh {
    /// Reads a `.gltf`, `.glb`, `.vrm`, `.obj`, `.stl` or `.ply` model with its materials, textures, lights,
    /// cameras and animations. It also reads Gaussian splats: `.ply`, `.splat`, `.spz`, `.sog`, SOG's `meta.json`, and glTF.
    ///
    /// The model may read only regular files in and below its own folder, and nothing from a network. A
    /// missing texture or MTL file is logged as a warning, and so is whatever is ignored.
    ///
    /// Fails with [`ErrorKind::Input`](crate::ErrorKind::Input) if the model is damaged, is past
    /// a limit or requires a glTF extension that is not supported, and with
    /// [`ErrorKind::OutOfMemory`](crate::ErrorKind::OutOfMemory) if its textures would not fit.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with_readable_folders(path, [] as [&Path; 0])
    }

    /// As [`load`](Self::load), for a model that may also read files in and below `folders`.
    pub fn load_with_readable_folders(
        path: impl AsRef<Path>,
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self> {
        let path = path.as_ref();
        let draft = Draft::read(path, &ReadAccess::default().with(folders), &mut FileStamps::default())?;
        draft.cost().check().map_err(|error| error.within(path.display()))?;
        draft.finish(true)
    }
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
    pub fn read(path: &Path, access: &ReadAccess, files: &mut FileStamps) -> Result<Self> {
        let draft = std::path::absolute(path).map_err(Error::input).and_then(|absolute| {
            let (mut references, mut images) = (References::new(path, &absolute, access), Images::default());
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
        let Self { name, absolute, mut contents, images } = self;
        let (parts, anchor) = (&mut contents.parts, contents.anchor);
        let still_parts = parts.len();
        parts.extend(contents.rig.iter_mut().flat_map(|rig| std::mem::take(&mut rig.parts)));
        if decodes {
            images.decode_into(parts).map_err(|error| error.within(name.display()))?;
        }
        contents.rig.iter_mut().for_each(|rig| rig.parts = parts.split_off(still_parts));
        obj::note_clear_texels(parts, &name);
        let mesh = Mesh::of(contents, Origin::File(absolute));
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
        Some("stl") => stl::read(path, references)?,
        Some("ply") => ply::read(path, references, images)?,
        Some("splat") => splats::antimatter::read(path, references)?,
        Some("spz") => splats::spz::read(path, references)?,
        Some("sog") => splats::sog::read_archive(path, references)?,
        Some("json") => splats::sog::read_folder(path, references)?,
        _ => {
            let problem = "a model's name must end in .gltf, .glb, .obj, .stl or .ply, or for splats in .splat, .spz or .sog";
            return Err(Error::input(format!("{problem}; {}", super::converters::for_model(path))));
        }
    };
    if contents.parts.is_empty() && contents.lights.is_empty() && contents.cameras.is_empty() {
        references.warn("there is nothing to draw; export the model with its meshes selected");
    }
    Ok(contents)
}

/// The model at `path` and every file that it names, whether or not that file is drawn. It reads no geometry.
pub(super) fn named_files(path: &Path, access: &ReadAccess) -> FileStamps {
    let absolute = std::path::absolute(path).unwrap_or(path.to_owned());
    let mut references = References::new(path, &absolute, access);
    // A damaged model names the files that were found before the damage. Loading it reports the error.
    let _listed = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb" | "vrm") => gltf::list_files(path, &mut references),
        Some("obj") => obj::list_files(path, &mut references),
        Some("ply") => ply::list_files(path, &mut references),
        Some("json") => splats::sog::list_files(path, &mut references),
        _ => Ok(()),
    };
    references.into_files()
}
