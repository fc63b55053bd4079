//! The steps from text to a checked scene.

use toml::{Table, Value};

use super::assets::Assets;
use super::blame::Document;
use super::overrides::{self, Applied};
use super::tables::SceneTable;
use super::{VERSION, build, fit, ignored, places, screening, spelling, wording};
use crate::scene::limits;
use crate::{Axis, ColorSpace, Error, Result, Scene};

/// Which defaults follow the size of what is shown.
#[derive(Clone, Copy, PartialEq)]
enum Fitted {
    Nothing,
    /// A camera that only overrides give, and no position, in a scene that was framed.
    Framing,
    /// For a model opened by itself.
    CameraAndFog,
}

/// `name` is what errors call the text.
pub fn scene(name: &str, text: &str, overrides: &[String], assets: &mut Assets) -> Result<Scene> {
    let document = Document { name, text: &spelling::plain_text(text) };
    assets.distrust_names_in(document.text);
    screening::screen(&document, overrides, assets)?;
    let mut table: Table = document.text.parse().map_err(|error| document.syntax_error(&error))?;
    spelling::lower_keys(&mut table);
    let fitted = if table.contains_key("camera") { Fitted::Nothing } else { Fitted::Framing };
    overridden(&document, table, fitted, overrides, assets)
}

/// The scene whose one object is the model at `path`.
pub fn model(path: &str, overrides: &[String], assets: &mut Assets) -> Result<Scene> {
    let table = toml::toml! { object = [{ mesh = path }] };
    overridden(&Document { name: path, text: "" }, table, Fitted::CameraAndFog, overrides, assets)
}

fn overridden(
    document: &Document,
    mut table: Table,
    fitted: Fitted,
    overrides: &[String],
    assets: &mut Assets,
) -> Result<Scene> {
    let applied: Vec<Applied> =
        overrides.iter().map(|text| overrides::apply(text, &mut table)).collect::<Result<_>>()?;
    if !applied.is_empty() {
        spelling::lower_keys(&mut table);
    }
    if fitted == Fitted::CameraAndFog {
        add_studio(&mut table);
    }
    let model_keys = table.get("object").and_then(|objects| objects.get(0)?.as_table());
    let model_keys: Vec<_> = model_keys.into_iter().flat_map(Table::keys).cloned().collect();
    // Typed tables do not tell a key that is given from a default, nor keep all its digits.
    let settings = table.iter().filter(|(key, _)| !["object", "emitter", "material"].contains(&key.as_str()));
    let given = spelling::evened(settings.map(|(key, value)| (key.clone(), value.clone())).collect());
    let scene =
        typed(spelling::evened(table)).and_then(|file| built(file, &given, fitted, &model_keys, assets));
    let scene = scene.map_err(|error| document.blame(error, &applied))?;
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

/// Makes a product photograph of a model opened by itself, as far as overrides leave that open.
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

/// Sets the defaults that depend on a model opened by itself. `keys` are those that its object was given.
fn follow_model(scene: &mut Scene, keys: &[String], given: &Value) {
    // A camera with an up of its own says that the model does not stand as its format suggests.
    let camera_up =
        given.get("camera").and_then(|camera| camera.get("up")?.clone().try_into::<[f32; 3]>().ok());
    if scene.camera_up_axis() == Axis::Z && camera_up.is_none_or(|[x, y, z]| z > x.abs().max(y.abs())) {
        scene.up = Some(Axis::Z);
    }
    let Some(model) = scene.objects.first_mut() else { return };
    let lacks = |key: &str| keys.iter().all(|given| given != key);
    if lacks("animation") && model.mesh.animations().next().is_some() {
        model.animation = Some(0.into());
    }
    if lacks("point_size") {
        let scale = model.scale.into_iter().map(f32::abs).fold(0.0, f32::max);
        model.point_size = (scale * model.mesh.point_spacing().unwrap_or(0.0)).min(limits::MAGNITUDE);
    }
}

/// `model_keys` are those that the first object was given.
fn built(
    mut file: SceneTable,
    given: &Value,
    fitted: Fitted,
    model_keys: &[String],
    assets: &mut Assets,
) -> Result<Scene> {
    places::read(&mut file, given);
    let given_camera = given.get("camera").filter(|camera| match fitted {
        Fitted::Nothing => false,
        Fitted::Framing => camera.get("position").is_none(),
        Fitted::CameraAndFog => true,
    });
    let lens = file.camera.take_if(|_| given_camera.is_some());
    lens.iter().try_for_each(fit::check_lens)?;
    let mut scene = build::scene(file, assets)?;
    if fitted == Fitted::CameraAndFog {
        follow_model(&mut scene, model_keys, given);
    }
    if let Some((lens, given)) = lens.zip(given_camera) {
        scene.camera = Some(fit::camera(&scene, lens, given));
    }
    fit::cameras_that_follow(&mut scene, given);
    scene.check_model_cameras()?;
    scene.check_settings()?;
    if let Some((fog, given)) =
        scene.fog.clone().zip(given.get("fog")).filter(|_| fitted == Fitted::CameraAndFog)
    {
        scene.fog = Some(fit::fog(&scene, fog, given));
    }
    scene.round_places_near_origin();
    Ok(scene)
}

pub fn typed(file: Value) -> Result<SceneTable> {
    // A newer file may well have keys that are unknown here, and its version is the reason.
    match file.get("version").and_then(Value::as_integer) {
        Some(version) if version > VERSION.into() => {
            let problem =
                format!("is {version}, but this fogbank reads only version {VERSION}: it needs a newer one");
            return Err(Error::at_key("version", problem));
        }
        Some(version @ ..1) => {
            return Err(Error::at_key("version", format!("must be {VERSION}, not {version}")));
        }
        _ => wording::check_brackets(&file)?,
    }
    serde_path_to_error::deserialize(file).map_err(|error| wording::in_plain_words(&error))
}
