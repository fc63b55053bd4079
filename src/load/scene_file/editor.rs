//! Makes scenes from keys that a program holds and changes, with a scene file's checks and messages.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::assets::{Assets, Caches};
use super::build::Fitted;
use super::given::Given;
use super::pipeline::{self, Changes};
use super::read::{self, Document, spelling};
use super::source::{AssetCache, Source};
use crate::load::FileStamps;
use crate::load::access::ReadAccess;
use crate::scene::keys::{self, Key};
use crate::scene::shortest;
use crate::{Emitter, Environment, Error, Material, MaterialId, Mesh, Object, Result, Scene};

/// What decides a scene beside its keys. It serializes, so that another process can make the same scene.
#[derive(Clone, Serialize, Deserialize)]
pub struct Editor {
    /// What messages call the scene.
    pub name: String,
    /// Where relative paths count from.
    folder: PathBuf,
    /// What models may read, besides their own folders.
    readable_folders: Vec<PathBuf>,
    /// A model that is opened by itself.
    model: Option<PathBuf>,
    /// Whether the scene began with a camera, which then frames nothing by itself.
    has_camera: bool,
    adds_shadow: bool,
}

/// One step of the way to a key.
pub enum Step {
    /// Into a table.
    Key(String),
    /// Into a list.
    Entry(usize),
}

impl Editor {
    /// For a scene that begins as `keys`, with paths that count from the working folder.
    pub fn new(keys: &Table, readable_folders: Vec<PathBuf>, adds_shadow: bool) -> Result<Self> {
        let folder = std::env::current_dir().map_err(Error::input)?;
        let readable_folders = readable_folders.iter().map(|it| folder.join(it)).collect();
        let has_camera = keys.contains_key("camera");
        Ok(Self { name: "the scene".into(), folder, readable_folders, model: None, has_camera, adds_shadow })
    }

    /// Loads a built-in scene, a scene file or a model, so that errors name their lines. Returns its keys too.
    pub fn open(
        name_or_path: &Path,
        readable_folders: Vec<PathBuf>,
        adds_shadow: bool,
        cache: &mut AssetCache,
    ) -> Result<(Self, Table, Scene)> {
        let mut editor = Self::new(&Table::new(), readable_folders, adds_shadow)?;
        let source =
            editor.readable_folders.iter().fold(Source::new(name_or_path), Source::with_readable_folder);
        let source = if adds_shadow { source.with_shadow() } else { source };
        let (scene, (text, path)) = (source.load_with(cache)?, source.text_and_path(cache)?);
        let path = path.map(|path| editor.folder.join(path));
        let keys = match text {
            Some(text) => {
                if let Some(folder) = path.as_deref().and_then(Path::parent) {
                    editor.folder = folder.to_owned();
                    editor.readable_folders.push(folder.to_owned());
                }
                read::plain(&spelling::plain_text(&text)).map_err(Error::input)?
            }
            None => {
                let name = editor.model.insert(path.unwrap_or_default()).to_string_lossy().into_owned();
                toml::toml! { object = [{ mesh = name }] }
            }
        };
        Ok((Self { name: source.name(), has_camera: keys.contains_key("camera"), ..editor }, keys, scene))
    }

    /// Reads only the files that `cache` lacks in their present state.
    pub fn build(&self, mut keys: Table, given: Given, cache: &mut AssetCache) -> Result<Scene> {
        spelling::lower_keys(&mut keys);
        let caches: &mut Caches = &mut cache.0;
        caches.keeps_unused = true;
        let access = ReadAccess::default().with(self.readable_folders.iter().cloned());
        let assets = Assets::new(&self.folder, caches).with_access(access, None).with_given(given);
        let (mut assets, fitted) = match &self.model {
            Some(model) => (assets.around_model(model), Fitted::CameraAndFog),
            None => (assets, if self.has_camera { Fitted::Nothing } else { Fitted::Framing }),
        };
        let (document, changes) = (
            Document { name: &self.name, text: "" },
            Changes { overrides: &[], adds_shadow: self.adds_shadow },
        );
        let scene = pipeline::override_and_build(&document, keys, fitted, changes, &mut assets);
        caches.finish(scene.is_ok(), &mut FileStamps::default());
        scene
    }

    /// Checks the name, the type and the range of each of a few `keys`, but not how they go with others.
    pub fn check_alone(mut keys: Table) -> Result<()> {
        spelling::lower_keys(&mut keys);
        let file = read::typed(spelling::with_integers(keys))?;
        macro_rules! table {
            ($($name:tt)*) => { &keys::Table { name: &|| format!($($name)*) } };
        }
        let mut scene = Scene::default();
        file.apply_to(&mut scene);
        scene.check_keys(&keys::Table { name: &String::new })?;
        file.camera.iter().try_for_each(|it| it.check_keys(table!("camera")))?;
        file.fog.iter().try_for_each(|it| it.check_keys(table!("fog")))?;
        file.ground.iter().try_for_each(|it| it.check_keys(table!("ground")))?;
        file.light.iter().enumerate().try_for_each(|(index, it)| it.check_keys(table!("light[{index}]")))?;
        file.fog_volume
            .iter()
            .enumerate()
            .try_for_each(|(index, it)| it.check_keys(table!("fog_volume[{index}]")))?;
        if let Some(given) = &file.environment {
            let mut environment = Environment::default();
            given.apply_to(&mut environment);
            environment.check_keys(table!("environment"))?;
        }
        let mut materials = Vec::from_iter(
            file.material.iter().flat_map(|it| &it.0).map(|(name, it)| (format!("material.{name}"), it)),
        );
        for (index, given) in file.object.iter().enumerate() {
            let mut object = Object::new(Mesh::quad()).with_scale(given.scale.unwrap_or([1.0; 3]));
            given.apply_to(&mut object);
            object.move_to(given.position.unwrap_or_default().into());
            object.check_numbers(table!("object[{index}]"))?;
            materials.extend(
                given
                    .material
                    .iter()
                    .flat_map(|it| it.as_table())
                    .map(|it| (format!("object[{index}].material"), &**it)),
            );
        }
        for (index, given) in file.emitter.iter().enumerate() {
            let mut emitter = Emitter::default();
            given.apply_to(&mut emitter);
            emitter.check_keys(table!("emitter[{index}]"))?;
        }
        materials.into_iter().try_for_each(|(key, given)| {
            let mut material = Material::default();
            given.apply_to(&mut material);
            material.check_keys(table!("{key}"))
        })
    }

    /// The value that a key has in `scene`, whether it was given, fitted or left at its default. `None` if it is not set, or
    /// is no number, name or colour.
    pub fn value_in(scene: &Scene, path: &[Step]) -> Option<Value> {
        use Step::{Entry, Key};
        let [tables @ .., Key(key)] = path else { return None };
        let of_material = |id: Option<MaterialId>| value_of(scene, scene.material(id?)?, Material::KEYS, key);
        macro_rules! of {
            ($type:ident, $table:expr) => {
                value_of(scene, $table, crate::$type::KEYS, key)
            };
        }
        match tables {
            [] if key == "background" => Some(color(scene, scene.background_or_default())),
            [] => of!(Scene, scene),
            [Key(table)] => match table.as_str() {
                "camera" => of!(Camera, &scene.camera_in_effect(1.0, 0.0))
                    .or_else(|| of!(Camera, scene.camera.as_ref()?)),
                "fog" => of!(Fog, &scene.fog.clone().unwrap_or_default()),
                "ground" => of!(Ground, &scene.ground.clone().unwrap_or_default()),
                "environment" => of!(Environment, &scene.environment.clone().unwrap_or_default()),
                _ => None,
            },
            [Key(list), Entry(index)] => match (list.as_str(), key.as_str()) {
                ("light", _) => of!(Light, scene.lights.get(*index)?),
                ("fog_volume", _) => of!(FogVolume, scene.fog_volumes.get(*index)?),
                ("emitter", "position") => Some(numbers(&scene.emitters.get(*index)?.position)),
                ("emitter", _) => of!(Emitter, scene.emitters.get(*index)?),
                ("object", "position") => Some(scene.objects.get(*index)?.place().to_array().to_vec().into()),
                ("object", "scale") => Some(numbers(&scene.objects.get(*index)?.scale)),
                ("object", _) => of!(Object, scene.objects.get(*index)?),
                _ => None,
            },
            [Key(list), Entry(index), Key(_)] if list == "object" => {
                of_material(scene.objects.get(*index)?.material)
            }
            [Key(table), Key(name)] if table == "material" => of_material(scene.find_material(name)),
            _ => None,
        }
    }
}

fn value_of<T, Mode, Need>(
    scene: &Scene,
    table: &T,
    all: &[Key<T, Mode, Need>],
    name: &str,
) -> Option<Value> {
    Some(match (all.iter().find(|key| key.name == name)?.get)(table)? {
        keys::Value::Bool(flag) => flag.into(),
        keys::Value::Integer(number) => number.into(),
        keys::Value::Number(number) => shortest(number).into(),
        keys::Value::Vector(vector) => numbers(&vector),
        keys::Value::Color(value) => color(scene, value),
        keys::Value::Name(name, _) => name.into(),
        keys::Value::Other => return None,
    })
}

fn numbers(numbers: &[f32]) -> Value {
    Value::Array(numbers.iter().map(|&number| shortest(number).into()).collect())
}

fn color(scene: &Scene, color: crate::Color) -> Value {
    numbers(&color.to_array(scene.color_space)[..if color.alpha() < 1.0 { 4 } else { 3 }])
}
