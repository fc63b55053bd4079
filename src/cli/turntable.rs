//! `--turntable`: the camera goes once around, so that the last frame leads into the first.

use fogbank::{Axis, Choice, Object, Scene, Source};
use glam::Vec3;

use super::failure::Outcome;
use super::terminal;

/// The duration of a turn, unless `--frames` says otherwise.
pub const USUAL_SECONDS: f64 = 4.0;
/// The most by which an animation is sped up to fit a turn.
const MAX_SPEEDUP: f64 = 1.5;

/// `source` is loaded twice, because the axis depends on the scene, and the framing on the orbit.
pub fn scene(
    source: Source,
    seconds: f64,
    fps: f64,
    mut load: impl FnMut(&Source) -> Outcome<Scene>,
) -> Outcome<Scene> {
    let still = load(&source)?;
    let up = Vec3::from(still.camera.clone().unwrap_or_else(|| still.framing_camera(1.0)).up).abs();
    let orbit = Vec3::AXES[up.max_position()] * (360.0 / seconds) as f32;
    let mut source = source.with_override(format!("camera.orbit={:?}", orbit.to_array()));
    if still.camera.is_none() {
        // A camera with an azimuth is framed for the picture's own aspect ratio.
        source = source.with_override("camera.azimuth=35");
    }
    let mut scene = load(&source)?;
    // The light stays with the camera, as if the model turned. Lights of the scene's own belong to its world.
    if let Some(environment) = scene.environment.as_mut().filter(|_| scene.lights.is_empty()) {
        environment.spin += orbit.dot(direction_of(scene.up.unwrap_or_default()));
    }
    scene.objects.iter_mut().for_each(|object| fit_animation(object, seconds, fps));
    Ok(scene)
}

fn direction_of(axis: Axis) -> Vec3 {
    match axis {
        Axis::X => Vec3::X,
        Axis::Z => Vec3::Z,
        Axis::NegativeX => Vec3::NEG_X,
        Axis::NegativeY => Vec3::NEG_Y,
        Axis::NegativeZ => Vec3::NEG_Z,
        _ => Vec3::Y,
    }
}

/// Changes the object's animation speed so that a turn of `seconds` holds a whole number of loops.
fn fit_animation(object: &mut Object, seconds: f64, fps: f64) {
    let is_played = |choice: Choice| object.animation == Some(choice);
    let played = object.mesh.animations().enumerate().find(|&(index, (name, _))| {
        is_played(index.into()) || name.is_some_and(|name| is_played(name.into()))
    });
    let Some(lap) = played
        .map(|(_, (_, duration))| f64::from(duration / object.animation_speed.abs()))
        .filter(|lap| lap.is_normal())
    else {
        return;
    };
    match (seconds / lap).round().max(1.0) * lap / seconds {
        speedup if speedup <= MAX_SPEEDUP => object.animation_speed *= speedup as f32,
        _ => terminal::warn(format!(
            "the animation is longer than the turn, so it jumps at the end; give --frames 0..{:.0}",
            lap * fps
        )),
    }
}
