//! The steps from text to a checked scene.

use glam::Vec3;
use toml::{Table, Value};

use super::assets::Assets;
use super::blame::Document;
use super::overrides::{self, Applied};
use super::tables::SceneTable;
use super::{VERSION, build, fit, ignored, places, screening, spelling, wording};
use crate::{ColorSpace, Error, Light, Result, Scene};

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
    let has_usual_light = fitted == Fitted::CameraAndFog && add_studio(&mut table);
    let first_object = table.get("object").and_then(|objects| objects.get(0));
    let plays = fitted == Fitted::CameraAndFog
        && first_object.is_some_and(|object| object.get("animation").is_none());
    // Typed tables do not tell a key that is given from a default, nor keep all its digits.
    let settings = table.iter().filter(|(key, _)| !["object", "emitter", "material"].contains(&key.as_str()));
    let given = spelling::evened(settings.map(|(key, value)| (key.clone(), value.clone())).collect());
    let scene = typed(spelling::evened(table)).and_then(|file| built(file, &given, fitted, plays, assets));
    let mut scene = scene.map_err(|error| document.blame(error, &applied))?;
    applied.iter().for_each(|applied| applied.warn_if_idle(&scene));
    ignored::warn(&scene, &given, &applied);
    if has_usual_light && scene.usual_up() == Vec3::Z {
        // The studio has Y up, so such a model turns its front to the dark floor.
        scene.lights.push(Light::default().with_direction([-0.25, 0.35, -0.9]).with_intensity(0.35));
    }
    Ok(scene)
}

/// Makes a product photograph of a model opened by itself, as far as overrides leave that open. Returns whether
/// they leave all of its light open.
fn add_studio(table: &mut Table) -> bool {
    table.entry("samples").or_insert(4.into());
    let space = table.get("color_space").and_then(|space| space.clone().try_into().ok());
    let has_own_light = ["light", "ambient"].iter().any(|key| table.contains_key(*key));
    let (is_linear, has_environment) = (space != Some(ColorSpace::Gamma), table.contains_key("environment"));
    if is_linear && (!has_own_light || has_environment) {
        table.entry("environment").or_insert(Table::new().into());
        table.entry("tone_map").or_insert("neutral".into());
    }
    is_linear && !has_own_light && !has_environment
}

/// If it `plays`, the first object gets its first animation.
fn built(
    mut file: SceneTable,
    given: &Value,
    fitted: Fitted,
    plays: bool,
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
    if let Some(model) =
        scene.objects.first_mut().filter(|object| plays && object.mesh.animations().next().is_some())
    {
        model.animation = Some(0.into());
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
