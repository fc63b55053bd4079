//! What to open.

use std::path::{Path, PathBuf};

use super::assets::{Assets, Caches};
use super::built_in::{self, BuiltIn};
use super::named_files::{strings_in, strings_in_overrides};
use super::pipeline::{self, Changes};
use crate::load::access::ReadAccess;
use crate::load::density::frames_of;
use crate::load::{FileStamps, file, model};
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
    readable_folders: Vec<PathBuf>,
    /// The scene file itself may read only from `readable_folders`.
    is_confined: bool,
    has_shadow: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Place {
    BuiltIn(&'static BuiltIn),
    File(PathBuf),
}

impl Source {
    /// Takes the name of a [built-in scene](Self::built_ins), or the path of a scene file
    /// (`.toml`), a model (`.gltf`, `.glb`, `.obj`, `.stl`, `.ply`) or a grid (`.vdb`, `.npy`, `.npz`). Nothing is read yet.
    pub fn new(name_or_path: impl AsRef<Path>) -> Self {
        let path = name_or_path.as_ref();
        match path.to_str().and_then(built_in::find) {
            Some(scene) => Self { place: Place::BuiltIn(scene), ..Self::file(path) },
            None => Self::file(path),
        }
    }

    fn file(path: &Path) -> Self {
        Self {
            place: Place::File(path.to_owned()),
            overrides: Vec::new(),
            readable_folders: Vec::new(),
            is_confined: false,
            has_shadow: false,
        }
    }

    /// Overrides one key, as the command's `--set` does: `fog.mode=exp2`, `object.0.scale=2`,
    /// `camera.position=[0,1,5]`. A model is `object.0`. Later overrides win.
    #[must_use]
    pub fn with_override(mut self, key_and_value: impl Into<String>) -> Self {
        self.overrides.push(key_and_value.into());
        self
    }

    /// Sets the scene up for a catalogue picture, as the command's `--shadow` does: it gets a ground, occlusion, and
    /// a `quality` and a `ground.fade` that suit it. Keys that the file or an override gives are kept.
    #[must_use]
    pub fn with_shadow(self) -> Self {
        Self { has_shadow: true, ..self }
    }

    /// Lets the scene's models read files in and below `folder`, as the command's `--allow-read` does.
    ///
    /// Otherwise a model may read only from its own folder and from that of the scene file that names it.
    #[must_use]
    pub fn with_readable_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.readable_folders.push(folder.into());
        self
    }

    /// For a file that was found in `folder`, and may be a stranger's. It and its models may read from that
    /// folder and from the [readable ones](Self::with_readable_folder), and from nowhere else. The paths in
    /// overrides are yours, and may lead anywhere.
    #[must_use]
    pub fn confined_to(self, folder: impl Into<PathBuf>) -> Self {
        Self { is_confined: true, ..self.with_readable_folder(folder) }
    }

    /// Takes over the readable folders of `other`.
    #[cfg(feature = "viewer")]
    pub(crate) fn with_readable_folders_of(self, other: &Self) -> Self {
        Self { readable_folders: other.readable_folders.clone(), ..self }
    }

    /// The name of the built-in scene, or of the file without its folder.
    pub fn name(&self) -> String {
        match &self.place {
            Place::BuiltIn(scene) => scene.name.to_owned(),
            Place::File(path) => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
        }
    }

    /// The scene files and models in and below `folder`, in the order of their paths. Hidden files and
    /// folders are left out. So are links to folders and folders that cannot be listed, each with a warning.
    ///
    /// Fails if there are none. Open each one [`confined_to`](Self::confined_to) the folder.
    pub fn files_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let (folder, mut files) = (folder.as_ref(), Vec::new());
        folder.read_dir().map_err(|error| Error::input(error).within(folder.display()))?;
        let entries = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
            match entry.map(walkdir::DirEntry::into_path) {
                // Arrays in a folder are seldom meant as scenes: they are a scene's grids, or layers.
                Ok(path)
                    if matches!(Format::of(&path), Some(Format::Scene | Format::Model)) && path.is_file() =>
                {
                    files.push(path)
                }
                Ok(path) if path.is_symlink() && path.is_dir() => {
                    log::warn!("{}: a link to a folder is not searched; name it as an input", path.display());
                }
                Ok(_) => {}
                Err(error) => log::warn!("a folder is not searched: {error}"),
            }
        }
        match files.is_empty() {
            true => {
                Err(Error::input(format!("{}: the folder has no file that is {FORMATS}", folder.display())))
            }
            false => Ok(files),
        }
    }

    /// The scene's own file, and every file that it, its overrides and its models name. An output must
    /// replace none of them.
    ///
    /// This loads no geometry and no pixels, and never fails. The list errs on the long side: it also has
    /// files that are missing or are not drawn.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let (mut names, mut caches) = (strings_in_overrides(&self.overrides), Caches::default());
        let (mut assets, mut access) = (Assets::new(Path::new(""), &mut caches), self.access(Path::new("")));
        let mut paths = Vec::new();
        if let Place::File(path) = &self.place {
            paths.push(path.clone());
            if let (Some(Format::Scene), Some(folder)) = (Format::of(path), path.parent()) {
                names.extend(strings_in(&read_text(path).unwrap_or_default()));
                (assets, access) = (assets.in_folder(folder), access.with([folder]));
            }
        }
        paths.extend(names.iter().map(|name| assets.path(name)));
        let mut files = FileStamps::default();
        for model in paths.iter().filter(|path| matches!(Format::of(path), Some(Format::Model))) {
            files.extend(&model::named_files(model, &access));
        }
        let frames = Vec::from_iter(paths.iter().flat_map(|path| frames_of(path)).map(|(_, frame)| frame));
        paths.extend(files.paths().map(Path::to_owned).chain(frames));
        paths
    }

    /// The time of the scene's last keyframe, without loading it. `None` if it has no tracks, or they cannot be read.
    #[cfg(feature = "cli")]
    pub(crate) fn tracks_end(&self) -> Option<f64> {
        let text = match &self.place {
            Place::BuiltIn(scene) => scene.text.to_owned(),
            Place::File(path) if matches!(Format::of(path), Some(Format::Scene)) => read_text(path).ok()?,
            Place::File(_) => String::new(),
        };
        pipeline::tracks_end(&text, &self.overrides)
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
        self.load_reusing(Path::new(""), &mut Caches::default()).0
    }

    /// As [`load`](Self::load), but takes from `cache` the models, textures and maps whose files have not changed.
    pub fn load_with(&self, cache: &mut AssetCache) -> Result<Scene> {
        cache.0.keeps_unused = true;
        self.load_reusing(Path::new(""), &mut cache.0).0
    }

    /// As [`load`](Self::load), but reads only the headers of images, and gives each of their textures
    /// one white texel. That is enough to count and measure a scene, but not to draw it.
    pub fn load_without_pixels(&self) -> Result<Scene> {
        self.load_reusing(Path::new(""), &mut Caches::without_pixels()).0
    }

    /// Reads only the models and textures that `caches` lacks in their present state. Relative
    /// paths count from `folder`. Also returns the files used, whether or not the scene loads.
    pub(crate) fn load_reusing(&self, folder: &Path, caches: &mut Caches) -> (Result<Scene>, FileStamps) {
        let mut files = FileStamps::default();
        let (access, given) =
            (self.access(folder), self.is_confined.then(|| strings_in_overrides(&self.overrides)));
        let mut assets = Assets::new(folder, caches).with_access(access.clone(), given);
        let scene = match &self.place {
            Place::BuiltIn(scene) => pipeline::scene(scene.name, scene.text, self.changes(), &mut assets),
            Place::File(path) => {
                let path = folder.join(path);
                files.insert(path.clone());
                // What was found in the folder may be a link that leads out of it.
                let allowed = if self.is_confined { access.check(&path) } else { Ok(()) };
                allowed
                    .map_err(|error| error.within(path.display()))
                    .and_then(|()| self.read_file(&path, assets))
            }
        };
        caches.finish(scene.is_ok(), &mut files);
        (scene, files)
    }

    /// The text of its scene, or `None` for a model; and the file, unless it is built in.
    #[cfg(feature = "binding")]
    pub(super) fn text_and_path(&self, cache: &mut AssetCache) -> Result<(Option<String>, Option<&Path>)> {
        Ok(match &self.place {
            Place::BuiltIn(scene) => (Some(scene.text.to_owned()), None),
            Place::File(path) if matches!(Format::of(path), Some(Format::Model)) => (None, Some(path)),
            Place::File(path) if matches!(Format::of(path), Some(Format::Grid)) => {
                let (folder, name) = (path.parent().unwrap_or(path), path.file_name().unwrap_or_default());
                let keys =
                    super::lone_grid::keys(&name.to_string_lossy(), &mut Assets::new(folder, &mut cache.0))?;
                (Some(keys.to_string()), Some(path))
            }
            Place::File(path) => (Some(read_text(path)?), Some(path)),
        })
    }

    fn changes(&self) -> Changes<'_> {
        Changes { overrides: &self.overrides, adds_shadow: self.has_shadow }
    }

    /// Relative paths count from `folder`.
    fn access(&self, folder: &Path) -> ReadAccess {
        ReadAccess::default().with(self.readable_folders.iter().map(|readable| folder.join(readable)))
    }

    fn read_file<'a>(&self, path: &'a Path, assets: Assets<'a>) -> Result<Scene> {
        let name = path.to_string_lossy();
        match Format::of(path).filter(|format| {
            path.is_file() || (matches!(format, Format::Grid) && !frames_of(path).is_empty())
        }) {
            Some(Format::Grid) => pipeline::grid(&name, self.changes(), &mut assets.around_model(path)),
            Some(Format::Scene) => {
                let text = read_text(path).map_err(|error| error.within(&name))?;
                pipeline::scene(
                    &name,
                    &text,
                    self.changes(),
                    &mut assets.in_folder(path.parent().unwrap_or(path)),
                )
            }
            Some(Format::Model) => {
                let mut assets = assets.around_model(path);
                let scene = pipeline::model(&name, self.changes(), &mut assets);
                // A model's own errors name it already, and no user wrote the key `mesh`.
                scene.map_err(|error| assets.failure_of(path).unwrap_or(error))
            }
            None => Err(Error::input(why_not_a_scene(path))),
        }
    }
}

impl Scene {
    /// Reads a scene file (`.toml`), or a model (`.gltf`, `.glb`, `.obj`, `.stl`, `.ply`) as a scene of one object.
    ///
    /// An error names the file, the line and the key. [`Source`] also opens the built-in scenes.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Source::file(path.as_ref()).load()
    }

    /// Reads the text of a scene file whose paths are relative to `folder`. Its models may read from that folder.
    ///
    /// ```
    /// let scene = fogbank::Scene::from_toml("[[object]]\nmesh = 'cube'", ".")?;
    /// assert_eq!(scene.triangles(), 12);
    /// # Ok::<(), fogbank::Error>(())
    /// ```
    pub fn from_toml(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        pipeline::scene(
            "the scene",
            text,
            Changes::default(),
            &mut Assets::new(Path::new(""), &mut Default::default()).in_folder(folder.as_ref()),
        )
    }
}

/// The models, textures and maps of the scenes that [`Source::load_with`] has read. Scenes that share them
/// share a renderer's copies too.
///
/// It holds those of the latest scene. Of each kind, it also keeps up to 64 recent ones, which together take
/// at most 32 MiB of memory.
#[derive(Clone, Default)]
pub struct AssetCache(pub(super) Caches);

impl std::fmt::Debug for AssetCache {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("AssetCache").finish_non_exhaustive()
    }
}

const FORMATS: &str = "a scene file (.toml) or a model (.gltf, .glb, .obj, .stl, .ply, .splat, .spz, .sog)";

enum Format {
    Scene,
    Model,
    Grid,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "toml" => Some(Self::Scene),
            "gltf" | "glb" | "vrm" | "obj" | "stl" | "ply" | "splat" | "spz" | "sog" => Some(Self::Model),
            "json" if path.file_stem()?.eq_ignore_ascii_case("meta") => Some(Self::Model),
            "vdb" | "npy" | "npz" => Some(Self::Grid),
            _ => None,
        }
    }
}

fn why_not_a_scene(path: &Path) -> String {
    let name = path.display();
    let Err(cause) = file::size(path) else {
        let advice = crate::load::converters::for_model(path);
        return format!("`{name}` is not {FORMATS}: the ending of a file's name tells its format; {advice}");
    };
    if path.is_dir() {
        let example = scenes_in(path).min().map(|file| format!(", such as {}", file.display()));
        format!("{name}: {cause}; name {FORMATS}{}", example.unwrap_or_default())
    } else if path.exists() {
        format!("{name}: {cause}; save its content as {FORMATS}, and name that")
    } else if name.to_string().contains("://") {
        format!("{name}: only local files are read, by their paths and not by a URL")
    } else if path == "-" {
        format!("a scene is not read from standard input; save it as {FORMATS}, and name that")
    } else if Format::of(path).is_some() || path.is_symlink() {
        format!("{name}: {cause}{}", what_was_meant(path))
    } else {
        format!("`{name}` is not a built-in scene, and there is no such file{}", what_was_meant(path))
    }
}

/// Suggests a replacement for a missing file: one that differs in its ending or letter case, or a built-in scene.
fn what_was_meant(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    let is_namesake = |file: &PathBuf| file.file_stem().is_some_and(|other| other.eq_ignore_ascii_case(stem));
    if let Some(file) = scenes_in(path.parent().unwrap_or(path)).filter(is_namesake).min() {
        return format!("; did you mean `{}`?", file.display());
    }
    let is_a_word = path.extension().is_none() && path.parent() == Some(Path::new(""));
    let built_ins = Source::built_ins().map(|(name, _)| name).filter(|name| is_a_word || stem == *name);
    match suggestion(&stem.to_string_lossy(), built_ins) {
        nothing if nothing.is_empty() && Format::of(path).is_none() => {
            format!("; name a built-in scene, {FORMATS}")
        }
        hint => hint,
    }
}

fn scenes_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    entries
        .map(|entry| folder.join(entry.file_name()))
        .filter(|file| Format::of(file).is_some() && file.is_file())
}

fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(file::read_decoded(path, limits::SCENE_FILE_BYTES)?)
        .map_err(|_| Error::input("the text is in another encoding than UTF-8; save it as UTF-8"))
}
