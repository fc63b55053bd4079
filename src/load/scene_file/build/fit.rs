//! Fills in the keys whose defaults depend on what the scene holds. `given` has those that do not.

use toml::Value;

use crate::load::scene_file::address::cameras;
use crate::scene::keys::{KeyValue, Range, Table};
use crate::scene::limits::MAGNITUDE;
use crate::{Camera, Fog, Result, Scene};

/// Checks those keys of `lens` that fitting reads. The others may not agree with its defaults yet.
pub fn check_lens(lens: &Camera) -> Result<()> {
    let Camera { up, fov, orthographic, intrinsics, orbit, azimuth, elevation, .. } = *lens;
    lens.world_from_camera.check(
        "world_from_camera",
        &Range::Finite,
        &Table { name: &|| "camera".to_owned() },
    )?;
    Scene::default()
        .with_camera(Camera {
            up,
            fov,
            orthographic,
            intrinsics,
            orbit,
            azimuth,
            elevation,
            ..Camera::default()
        })
        .check()
        .map(drop)
}

/// Completes a camera. Without a given position, it frames the scene. With one, only its depth range and target
/// are fitted.
pub fn camera(scene: &Scene, lens: Camera, given: &Value) -> Camera {
    let has = |key: &str| given.get(key).is_some();
    let lens = if has("up") { lens } else { lens.with_up(scene.camera_up_axis().direction()) };
    if lens.model.is_some() {
        return lens;
    }
    let (camera, [near, far]) = if lens.world_from_camera.is_some() {
        (lens.clone(), scene.fitting_depths(&scene.placed(&lens, 1.0, 0.0)))
    } else if has("position") {
        let camera = if has("target") { lens.clone() } else { scene.aimed(lens.clone()) };
        let depths = scene.fitting_depths(&camera);
        (camera, depths)
    } else {
        scene.framing_warnings().iter().for_each(|warning| log::warn!("{warning}"));
        // The picture's shape is not known yet. What fits a square fits any wider picture too.
        let framed = scene.framed_with(&lens, 1.0);
        let (depths, (position, target)) = ([framed.near, framed.far], framed.ends());
        let ends = if lens.has_angles() {
            lens.ends()
        } else {
            (position, if has("target") { lens.ends().1 } else { target })
        };
        (framed.with_ends(ends.0, ends.1), depths)
    };
    // If only one of `near` and `far` is given, the other is moved to stay consistent with it.
    let [near, far] = match (has("near"), has("far")) {
        (true, true) => [lens.near, lens.far],
        (true, false) if lens.near >= far => [lens.near, (lens.near * 1000.0).min(MAGNITUDE)],
        (true, false) => [lens.near, far],
        (false, true) if lens.far > 0.0 && lens.far <= near => [lens.far / 1000.0, lens.far],
        (false, true) => [near, lens.far],
        (false, false) => [near, far],
    };
    Camera { near, far, ..camera }
}

/// Resolves which keys apply on each camera that has a `model` or angles. `given` is the whole file.
pub fn cameras_that_follow(scene: &mut Scene, given: &Value) {
    let fitted = cameras(scene).map(|(table, camera)| {
        let (has, mut camera) = (|key| table.clone().key(key).find(given).is_some(), camera.clone());
        let ignore = |keys: &[&'static str], decider: &str| {
            for key in keys.iter().filter(|key| has(key)) {
                log::warn!(
                    "`{table}.{key}` is ignored, because `{table}.{decider}` replaces it; remove one of them"
                );
            }
        };
        if let Some((_, own)) = camera.model.as_ref().and_then(|choice| scene.find_camera(choice)) {
            ignore(&["position", "target", "up", "azimuth", "elevation", "world_from_camera"], "model");
            let from =
                |keys: &[&'static str]| if keys.iter().any(|key| has(key)) { &camera } else { &own.lens };
            let (projection, near, far) =
                (from(&["fov", "orthographic", "intrinsics"]), from(&["near"]).near, from(&["far"]).far);
            camera = Camera {
                fov: projection.fov,
                orthographic: projection.orthographic,
                near,
                far,
                ..camera.clone()
            };
        } else if camera.world_from_camera.is_some() {
            ignore(&["position", "target", "up", "azimuth", "elevation"], "world_from_camera");
        } else if has("position") {
            ignore(&["azimuth", "elevation"], "position");
            (camera.azimuth, camera.elevation) = (None, None);
        } else if camera.has_angles() {
            ignore(&["target"], if has("azimuth") { "azimuth" } else { "elevation" });
            camera.up = if has("up") { camera.up } else { scene.camera_up_axis().direction().into() };
        }
        camera
    });
    let fitted: Vec<_> = fitted.collect();
    let places =
        scene.camera.iter_mut().chain(scene.targets.iter_mut().filter_map(|target| target.camera.as_mut()));
    places.zip(fitted).for_each(|(place, camera)| *place = camera);
}

pub fn fog(scene: &Scene, fog: Fog, given: &Value) -> Fog {
    let (has, fitted) = (|key: &str| given.get(key).is_some(), scene.fitting_fog(&fog));
    let chosen = |key| if has(key) { &fog } else { &fitted };
    // If only one of `start` and `end` is given, the fitted value of the other must not reverse the ramp.
    let (start, end) = match (has("start"), has("end")) {
        (true, false) => (fog.start, fitted.end.max(fog.start * 2.0).min(MAGNITUDE)),
        (_, true) => (fog.start, fog.end),
        (false, false) => (fitted.start, fitted.end),
    };
    Fog { start, end, density: chosen("density").density, falloff: chosen("falloff").falloff, ..fog.clone() }
        .with_level(chosen("height").level())
}
