//! The meshes and textures that a scene file names, each loaded once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::scene::{plain_spelling, suggestion};
use crate::{Error, Mesh, Result, Texture};

pub const BUILT_IN_PREFIX: &str = "builtin:";
pub const TARGET_PREFIX: &str = "target:";

type BuiltIns<T> = &'static [(&'static str, fn() -> T)];
const MESHES: BuiltIns<Mesh> =
    &[("cube", Mesh::cube), ("quad", Mesh::quad), ("sphere", Mesh::sphere), ("teapot", Mesh::teapot)];
const TEXTURES: BuiltIns<Texture> = &[("checker", Texture::checker), ("crate", Texture::wooden_crate)];

pub struct Assets {
    folder: PathBuf,
    /// A model opened as a scene. Its path comes from the system, so it is used as it is.
    model: Option<PathBuf>,
    meshes: HashMap<PathBuf, Result<Mesh>>,
    textures: HashMap<PathBuf, Result<Texture>>,
}

impl Assets {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), model: None, meshes: HashMap::new(), textures: HashMap::new() }
    }

    pub fn around_model(path: &Path) -> Self {
        Self { model: Some(path.to_owned()), ..Self::new(Path::new("")) }
    }

    /// Loads, side by side, the files among these names. Must come before they are asked for.
    pub fn load<'a>(
        &mut self,
        meshes: impl Iterator<Item = &'a str>,
        textures: impl Iterator<Item = &'a str>,
    ) {
        let meshes = meshes.filter(|name| is_path(name)).map(|name| self.path(name));
        self.meshes = load_each(meshes, |path| Mesh::load(path));
        let textures =
            textures.filter(|name| without(BUILT_IN_PREFIX, name).or(without(TARGET_PREFIX, name)).is_none());
        self.textures = load_each(textures.map(|name| self.path(name)), |path| Texture::load(path));
    }

    pub fn mesh(&self, name: &str) -> Result<Mesh> {
        if is_path(name) {
            return self.meshes[&self.path(name)].clone();
        }
        built_in(MESHES, name, "mesh", ", or the path of a .gltf, .glb or .obj model")
    }

    pub fn texture(&self, name: &str) -> Result<Texture> {
        match (without(BUILT_IN_PREFIX, name), without(TARGET_PREFIX, name)) {
            (Some(name), _) => built_in(TEXTURES, name, "built-in texture", ""),
            (_, Some(name)) => Ok(Texture::target(name)),
            _ => self.textures[&self.path(name)].clone(),
        }
    }

    pub fn failure_of(&self, model: &Path) -> Option<Error> {
        self.meshes.get(model)?.as_ref().err().cloned()
    }

    /// Every file that was read or looked for.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let of_models = self.meshes.values().flatten().flat_map(|mesh| &mesh.0.files);
        self.meshes.keys().chain(self.textures.keys()).chain(of_models)
    }

    fn path(&self, name: &str) -> PathBuf {
        match &self.model {
            Some(model) if model.to_string_lossy() == name => model.clone(),
            // Collecting the components makes `./a.png` and `a.png` one path.
            _ => {
                let path = self.folder.join(name.replace('\\', "/"));
                path.strip_prefix(".").unwrap_or(&path).components().collect()
            }
        }
    }
}

fn is_path(mesh: &str) -> bool {
    mesh.contains(['.', '/', '\\'])
}

fn without<'a>(prefix: &str, name: &'a str) -> Option<&'a str> {
    name.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

fn load_each<T: Send>(paths: impl Iterator<Item = PathBuf>, load: fn(&Path) -> T) -> HashMap<PathBuf, T> {
    let paths: std::collections::HashSet<_> = paths.collect();
    let loaded = |path: PathBuf| (path.clone(), load(&path));
    // Starting the thread pool would be most of the time that a small scene takes.
    if paths.len() < 2 {
        paths.into_iter().map(loaded).collect()
    } else {
        paths.into_par_iter().map(loaded).collect()
    }
}

fn built_in<T>(known: BuiltIns<T>, name: &str, kind: &str, others: &str) -> Result<T> {
    let spelling = plain_spelling(name);
    known.iter().find(|(known, _)| *known == spelling).map(|(_, make)| make()).ok_or_else(|| {
        let names: Vec<_> = known.iter().map(|(name, _)| *name).collect();
        let hint = suggestion(&spelling, names.iter().copied());
        Error::input(format!("unknown {kind} `{name}`{hint} (the names are {}{others})", names.join(", ")))
    })
}
