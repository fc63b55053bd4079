//! What to open.

use std::path::{Path, PathBuf};

use super::assets::Assets;
use super::blame::Document;
use super::built_in::{self, BuiltIn};
use super::read;
use crate::load::file;
use crate::scene::{limits, suggestion};
use crate::{Error, Result, Scene};

/// What to open: a built-in scene, a scene file or a model, and overrides of its keys.
///
/// ```
/// let scene = fogbank::Source::new("fog-cubes").with_override("fog.mode=exp2").load()?;
/// assert_eq!(scene.fog.unwrap().mode, fogbank::FogMode::Exp2);
/// # Ok::<(), fogbank::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    place: Place,
    overrides: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
enum Place {
    BuiltIn(&'static BuiltIn),
    File(PathBuf),
}

impl Source {
    /// Takes the name of a [built-in scene](Self::built_ins), or the path of a scene file
    /// (`.toml`) or a model (`.gltf`, `.glb`, `.obj`). Nothing is read yet.
    pub fn new(name_or_path: impl AsRef<Path>) -> Self {
        let path = name_or_path.as_ref();
        match path.to_str().and_then(built_in::find) {
            Some(scene) => Self { place: Place::BuiltIn(scene), overrides: Vec::new() },
            None => Self::file(path),
        }
    }

    pub(super) fn file(path: &Path) -> Self {
        Self { place: Place::File(path.to_owned()), overrides: Vec::new() }
    }

    /// Overrides one key, as the command's `--set` does: `fog.mode=exp2`, `object.0.scale=2`,
    /// `camera.position=[0,1,5]`. A model is `object.0`. Later overrides win.
    #[must_use]
    pub fn with_override(mut self, key_and_value: impl Into<String>) -> Self {
        self.overrides.push(key_and_value.into());
        self
    }

    /// The name of the built-in scene, or of the file without its folder.
    pub fn name(&self) -> String {
        match &self.place {
            Place::BuiltIn(scene) => scene.name.to_owned(),
            Place::File(path) => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
        }
    }

    /// The name and a one-line description of each built-in scene.
    pub fn built_ins() -> impl Iterator<Item = (&'static str, &'static str)> {
        built_in::ALL.iter().map(|scene| (scene.name, scene.description()))
    }

    /// A built-in scene as a commented scene file. Fails if there is none of that name.
    pub fn built_in_text(name: &str) -> Result<&'static str> {
        built_in::find(name).map(|scene| scene.text).ok_or_else(|| {
            let names: Vec<_> = Self::built_ins().map(|(name, _)| name).collect();
            let hint = suggestion(name, names.iter().copied());
            Error::input(format!(
                "no built-in scene is called `{name}`{hint} (the names are {})",
                names.join(", ")
            ))
        })
    }

    /// Reads the scene and every file that it names, afresh each time, and checks it.
    pub fn load(&self) -> Result<Scene> {
        self.load_noting_files(&mut Vec::new())
    }

    /// Also adds to `files` the absolute path of every file that was read or looked for, whether
    /// or not the scene loads.
    pub(crate) fn load_noting_files(&self, files: &mut Vec<PathBuf>) -> Result<Scene> {
        let path = match &self.place {
            Place::BuiltIn(_) => None,
            Place::File(path) => Some(path),
        };
        let mut assets = Assets::new(Path::new(""));
        let scene = self.read(&mut assets);
        files
            .extend(path.into_iter().chain(assets.files()).filter_map(|path| std::path::absolute(path).ok()));
        files.sort();
        files.dedup();
        scene
    }

    fn read(&self, assets: &mut Assets) -> Result<Scene> {
        let path = match &self.place {
            Place::BuiltIn(scene) => return read::scene(scene.name, scene.text, &self.overrides, assets),
            Place::File(path) => path,
        };
        let name = path.to_string_lossy();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("toml") => {
                *assets = Assets::new(path.parent().unwrap_or(path));
                let text = read_text(path).map_err(|error| error.within(&name))?;
                read::scene(&name, &text, &self.overrides, assets)
            }
            Some("gltf" | "glb" | "vrm" | "obj") => {
                *assets = Assets::around_model(path);
                let mesh = name.as_ref();
                let table = toml::toml! { object = [{ mesh = mesh }] };
                let scene = read::scene_from_table(
                    &Document { name: &name, text: "" },
                    table,
                    &self.overrides,
                    assets,
                );
                // A model's own errors name it already, and no user wrote the key `mesh`.
                scene.map_err(|error| assets.failure_of(path).unwrap_or(error))
            }
            _ => {
                let hint = suggestion(
                    &name,
                    Self::built_ins().map(|(name, _)| name).filter(|_| extension.is_empty()),
                );
                Err(Error::input(format!(
                    "`{name}` is not a built-in scene, a scene file (.toml) or a model (.gltf, .glb, .obj){hint}"
                )))
            }
        }
    }
}

fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(file::read_decoded(path, limits::SCENE_FILE_BYTES)?)
        .map_err(|_| Error::input("the text is in another encoding than UTF-8; save it as UTF-8"))
}
