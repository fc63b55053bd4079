//! The last step of loading: the typed tables become a scene.

pub mod contents;
mod fit;
mod places;

use glam::Vec3;
use toml::Value;

use super::assets::Assets;
use super::tables::SceneTable;
use crate::scene::limits;
use crate::{Axis, Result, Scene};

/// Which defaults are fitted to the scene's size.
#[derive(Clone, Copy, PartialEq)]
pub enum Fitted {
    Nothing,
    /// The file has no camera. If overrides add one without a position, it still frames the scene.
    Framing,
    /// The camera and the fog are both fitted, for a model that is opened by itself.
    CameraAndFog,
}

/// Sets the defaults that depend on a model opened by itself. `keys` are those that its object was given.
fn follow_model(scene: &mut Scene, keys: &[String], given: &Value) {
    // A camera with an up of its own says that the model does not stand as its format suggests.
    let camera_up =
        given.get("camera").and_then(|camera| camera.get("up")?.clone().try_into::<[f32; 3]>().ok());
    let (up, along) = (scene.camera_up_axis(), scene.camera_up_axis().direction());
    let agrees = |given: Vec3| given.dot(along) > given.reject_from_normalized(along).abs().max_element();
    if up != Axis::Y && camera_up.map(Vec3::from).is_none_or(agrees) {
        scene.up = Some(up);
    }
    let Some(model) = scene.objects.first_mut() else { return };
    let lacks = |key: &str| keys.iter().all(|given| given != key);
    if lacks("animation") && model.mesh.animations().next().is_some() {
        model.animation = Some(0.into());
    }
    if lacks("point_size") {
        let scale = model.largest_scale();
        model.point_size = (scale * model.mesh.point_spacing().unwrap_or(0.0)).min(limits::MAGNITUDE);
    }
}

/// Builds the scene, and fills in the defaults that depend on what it holds.
///
/// `given` has the keys that were written, and `model_keys` names those of the first object.
pub fn fitted_scene(
    mut file: SceneTable,
    given: &Value,
    fitted: Fitted,
    fits_fade: bool,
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
    let mut scene = contents::scene(file, assets)?;
    if fitted == Fitted::CameraAndFog {
        follow_model(&mut scene, model_keys, given);
    }
    if fits_fade && given.get("ground").is_some_and(|ground| ground.get("fade").is_none()) {
        let fade = scene.fitting_fade().min(limits::MAGNITUDE);
        scene.ground.iter_mut().for_each(|ground| ground.fade = fade);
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
    scene.check_tracks()?;
    scene.round_places_near_origin();
    Ok(scene)
}
