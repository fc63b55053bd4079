//! Runs the steps of loading in order: read, override, build, and warn of ignored keys.

use toml::{Table, Value};

use super::assets::Assets;
use super::build::{self, Fitted};
use super::overrides::{self, Applied};
use super::read::{self, Document, spelling};
use super::{ignored, lone_grid, screening};
use crate::scene::is_usable;
use crate::{ColorSpace, Result, Scene, Track};

/// The `quality` of a catalogue picture. With four MSAA samples, that makes 16 in each pixel.
const CATALOGUE_QUALITY: i64 = 4;

/// What the caller changes in a scene as it is loaded.
#[derive(Clone, Copy, Default)]
pub struct Changes<'a> {
    pub overrides: &'a [String],
    pub adds_shadow: bool,
}

/// Loads a scene from `text`. Errors refer to the text as `name`.
pub fn scene(name: &str, text: &str, changes: Changes, assets: &mut Assets) -> Result<Scene> {
    let document = Document { name, text: &spelling::plain_text(text) };
    assets.distrust_names_in(document.text);
    screening::screen(&document, changes.overrides, assets)?;
    let table = read::plain(document.text).map_err(|error| document.syntax_error(&error))?;
    let fitted = if table.contains_key("camera") { Fitted::Nothing } else { Fitted::Framing };
    override_and_build(&document, table, fitted, changes, assets)
}

/// The scene whose one object is the model at `path`.
pub fn model(path: &str, changes: Changes, assets: &mut Assets) -> Result<Scene> {
    let table = toml::toml! { object = [{ mesh = path }] };
    override_and_build(&Document { name: path, text: "" }, table, Fitted::CameraAndFog, changes, assets)
}

/// The scene that shows the grid at `path`.
pub fn grid(path: &str, changes: Changes, assets: &mut Assets) -> Result<Scene> {
    let table = lone_grid::keys(path, assets)?;
    override_and_build(&Document { name: path, text: "" }, table, Fitted::Framing, changes, assets)
}

pub fn override_and_build(
    document: &Document,
    mut table: Table,
    fitted: Fitted,
    changes: Changes,
    assets: &mut Assets,
) -> Result<Scene> {
    let applied: Vec<Applied> =
        changes.overrides.iter().map(|text| overrides::apply(text, &mut table)).collect::<Result<_>>()?;
    if !applied.is_empty() {
        spelling::lower_keys(&mut table);
    }
    if fitted != Fitted::Nothing {
        add_tracked_camera(&mut table);
    }
    if changes.adds_shadow {
        add_shadow(&mut table);
    }
    let own_keys = Vec::from_iter(table.keys().cloned());
    if fitted == Fitted::CameraAndFog {
        add_studio(&mut table);
    }
    let model_keys = table.get("object").and_then(|objects| objects.get(0)?.as_table());
    let model_keys: Vec<_> = model_keys.into_iter().flat_map(Table::keys).cloned().collect();
    // The typed tables cannot tell a given key from a default, and lose digits, so the plain settings are kept too.
    let settings = table.iter().filter(|(key, _)| !["object", "emitter", "material"].contains(&key.as_str()));
    let given = spelling::with_integers(settings.map(|(key, value)| (key.clone(), value.clone())).collect());
    let scene = read::typed(spelling::with_integers(table))
        .and_then(|file| build::fitted_scene(file, &given, fitted, changes.adds_shadow, &model_keys, assets));
    let mut scene = scene.map_err(|error| overrides::blame(document, error, &applied))?;
    if fitted == Fitted::CameraAndFog && scene.objects.iter().all(|object| object.mesh.0.has_only_splats()) {
        remove_studio(&mut scene, &own_keys);
    }
    applied.iter().for_each(|applied| applied.warn_if_idle(&scene));
    ignored::warn(&scene, &given, &applied);
    let has_no_parts = |object: &crate::Object| object.mesh.0.parts.is_empty();
    let has_only_lamps_and_cameras = scene.objects.iter().all(has_no_parts)
        && scene
            .objects
            .iter()
            .any(|it| it.mesh.0.lights.len() + it.mesh.0.cameras.len() + it.mesh.0.hidden_nodes.len() > 0)
        && scene.emitters.is_empty()
        && scene.backdrop.is_none()
        && !scene.has_atmosphere();
    if has_only_lamps_and_cameras {
        log::warn!(
            "{}: there is nothing to draw; export the model with its meshes selected, and hide only some",
            document.name
        );
    }
    Ok(scene)
}

/// The time of the last keyframe in the scene file `text`. This loads nothing, and is `None` if the tracks cannot be read.
#[cfg(feature = "cli")]
pub fn tracks_end(text: &str, overrides: &[String]) -> Option<f64> {
    let mut table = read::plain(&spelling::plain_text(text)).ok()?;
    overrides.iter().try_for_each(|text| overrides::apply(text, &mut table).map(drop)).ok()?;
    let mut scene = Scene::default();
    scene.tracks = tracks_in(&table);
    scene.tracks_end()
}

fn tracks_in(table: &Table) -> Vec<Track> {
    table.get("track").and_then(|tracks| tracks.clone().try_into().ok()).unwrap_or_default()
}

/// Gives a file without a camera the first place of its camera's tracks, to which the other keys are then fitted.
fn add_tracked_camera(table: &mut Table) {
    for track in tracks_in(table) {
        let first = track.values.first().map(|value| value.numbers(ColorSpace::Linear)).unwrap_or_default();
        if let [camera, key] = &track.steps()[..]
            && camera == "camera"
            && ["position", "target"].contains(&key.as_str())
            && first.len() == 3
            && first.iter().all(|&number| is_usable(number as f32))
            && let Value::Table(camera) = table.entry("camera").or_insert(Table::new().into())
        {
            camera.entry(key).or_insert(first.into());
        }
    }
}

/// Adds studio lighting and MSAA for a model that is opened by itself, unless overrides have set those keys.
fn add_studio(table: &mut Table) {
    table.entry("background_tone_mapped").or_insert(false.into());
    table.entry("samples").or_insert(4.into());
    let space = table.get("color_space").and_then(|space| space.clone().try_into().ok());
    let has_own_light = ["light", "ambient"].iter().any(|key| table.contains_key(*key));
    let (is_linear, has_environment) = (space != Some(ColorSpace::Gamma), table.contains_key("environment"));
    if is_linear && (!has_own_light || has_environment) {
        table.entry("environment").or_insert(Table::new().into());
        table.entry("tone_map").or_insert("neutral".into());
    }
}

/// A capture has its own light, and no edges for MSAA to smooth. `own_keys` are those that were given.
fn remove_studio(scene: &mut Scene, own_keys: &[String]) {
    let (lacks, plain) = (|key: &str| own_keys.iter().all(|own| own != key), Scene::default());
    scene.environment.take_if(|_| lacks("environment"));
    if lacks("tone_map") {
        scene.tone_map = plain.tone_map;
    }
    if lacks("samples") {
        scene.samples = plain.samples;
    }
}

/// Adds a ground and what casts a soft shadow on it, unless those keys are given.
fn add_shadow(table: &mut Table) {
    let has_lens_blur = |camera: &Value| ["aperture", "shutter"].iter().any(|key| camera.get(key).is_some());
    if !table.get("camera").is_some_and(has_lens_blur) {
        table.entry("quality").or_insert(CATALOGUE_QUALITY.into());
    }
    table.entry("samples").or_insert(4.into());
    table.entry("ground").or_insert(Table::new().into());
    if let Value::Table(environment) = table.entry("environment").or_insert(Table::new().into()) {
        environment.entry("occlusion").or_insert(true.into());
    }
}
