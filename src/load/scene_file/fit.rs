//! Fills in the keys whose defaults depend on what the scene holds. `given` has those that do not.

use toml::Value;

use crate::scene::limits::MAGNITUDE;
use crate::{Camera, Fog, Result, Scene};

/// Checks those keys of `lens` that fitting reads. The others may not agree with its defaults yet.
pub fn check_lens(lens: &Camera) -> Result<()> {
    let Camera { up, fov, orthographic, intrinsics, orbit, .. } = *lens;
    Scene::default()
        .with_camera(Camera { up, fov, orthographic, intrinsics, orbit, ..Camera::default() })
        .check()
        .map(drop)
}

/// Without a position, the scene stays in the frame. With one, only the depths follow it.
pub fn camera(scene: &Scene, lens: Camera, given: &Value) -> Camera {
    let has = |key: &str| given.get(key).is_some();
    let (camera, [near, far]) = if has("position") {
        let camera = if has("target") { lens.clone() } else { scene.aimed(lens.clone()) };
        let depths = scene.fitting_depths(&camera);
        (camera, depths)
    } else {
        scene.framing_warnings().iter().for_each(|warning| log::warn!("{warning}"));
        // The picture's shape is not known yet. What fits a square fits any wider picture too.
        let framed = scene.framed_with(&lens, 1.0);
        let (depths, (position, target)) = ([framed.near, framed.far], framed.ends());
        (framed.with_ends(position, if has("target") { lens.ends().1 } else { target }), depths)
    };
    // A default gives way to what the user has chosen.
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

pub fn fog(scene: &Scene, fog: Fog, given: &Value) -> Fog {
    let (has, fitted) = (|key: &str| given.get(key).is_some(), scene.fitting_fog(&fog));
    let chosen = |key| if has(key) { &fog } else { &fitted };
    // Half a ramp must not be turned round by the default of its other half.
    let (start, end) = match (has("start"), has("end")) {
        (true, false) => (fog.start, fitted.end.max(fog.start * 2.0).min(MAGNITUDE)),
        (_, true) => (fog.start, fog.end),
        (false, false) => (fitted.start, fitted.end),
    };
    Fog { start, end, density: chosen("density").density, falloff: chosen("falloff").falloff, ..fog.clone() }
        .with_level(chosen("height").level())
}
