//! Moves a camera as the mouse and the keys ask.

use glam::{Quat, Vec2, Vec3, Vec3A};

use crate::{Camera, Scene};

/// Radians for a drag over the picture's height.
const TURN_RATE: f32 = std::f32::consts::PI;
/// The view stops this many radians short of straight up or down, where it would flip.
const POLE_MARGIN: f32 = 0.01;

/// One step of the user's. Drags are in picture heights, to the right and down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Motion {
    /// The eye goes around the target.
    Orbit(Vec2),
    /// The target goes around the eye.
    Look(Vec2),
    /// What lies at the target's depth follows the pointer.
    Pan(Vec2),
    /// Multiplies the distance to the target.
    Zoom(f32),
    /// Right, up and backward, in distances to the target.
    Fly(Vec3),
}

/// `camera` after `motion`, or `None` where 32-bit numbers could no longer tell eye from target.
pub(super) fn moved(camera: &Camera, motion: Motion, time: f64) -> Option<Camera> {
    let (position, target) = (Vec3::from(camera.position), Vec3::from(camera.target));
    let offset = position - target;
    // Shifts follow the picture's axes at `time`, which differ from those at 0 if the camera orbits.
    let shifted = |along_view: Vec3| {
        let shift = Vec3::from(camera.pose(time).1 * Vec3A::from(along_view));
        camera.clone().with_position(position + shift).with_target(target + shift)
    };
    let result = match motion {
        Motion::Orbit(drag) => camera.clone().with_position(target + turned(camera, drag * TURN_RATE)),
        Motion::Look(drag) => {
            camera.clone().with_target(position - turned(camera, drag * camera.fov.to_radians()))
        }
        Motion::Pan(drag) => shifted(Vec3::new(-drag.x, drag.y, 0.0) * view_height(camera)),
        Motion::Fly(step) => shifted(step * offset.length()),
        Motion::Zoom(factor) => zoomed(camera, factor),
    };
    let (position, target) = (Vec3::from(result.position), Vec3::from(result.target));
    let precise = position.distance(target) > (target.length() * 1e-5).max(1e-9);
    (precise && Scene::default().with_camera(result.clone()).check().is_ok()).then_some(result)
}

/// `camera`, moved along its line of sight to where it sees all of `scene`.
pub(super) fn framing(camera: &Camera, scene: &Scene, aspect: f32, time: f64) -> Camera {
    let backward = Vec3::from(camera.position) - Vec3::from(camera.target);
    let mut framed = camera.framing(scene.loose_bounds(time), backward, aspect);
    if framed.orthographic.take().is_some() {
        framed.orthographic = Some(view_height(&framed));
    }
    framed
}

pub(super) fn target_distance(camera: &Camera) -> f32 {
    Vec3::from(camera.position).distance(camera.target.into())
}

/// How much of the world the picture spans from top to bottom, at the target's depth.
fn view_height(camera: &Camera) -> f32 {
    camera.orthographic.unwrap_or(2.0 * target_distance(camera) * (camera.fov.to_radians() / 2.0).tan())
}

/// The offset from the target to the eye, after turning about the up and the right axis.
fn turned(camera: &Camera, radians: Vec2) -> Vec3 {
    let offset = Vec3::from(camera.position) - Vec3::from(camera.target);
    let up = Vec3::from(camera.up).normalize_or(Vec3::Y);
    let right = Vec3::from(camera.pose(0.0).1.x_axis);
    let from_pole = offset.angle_between(up);
    let wanted = (from_pole - radians.y).clamp(POLE_MARGIN, std::f32::consts::PI - POLE_MARGIN);
    Quat::from_axis_angle(up, -radians.x) * Quat::from_axis_angle(right, wanted - from_pole) * offset
}

fn zoomed(camera: &Camera, factor: f32) -> Camera {
    if let Some(height) = camera.orthographic {
        return camera.clone().with_orthographic(height * factor);
    }
    let zoomed = camera.clone().with_position(Vec3::from(camera.target).lerp(camera.position.into(), factor));
    let distance = target_distance(&zoomed);
    // The clipping planes give way before they reach the target.
    if factor < 1.0 {
        zoomed.with_near(camera.near.min(distance / 10.0))
    } else {
        zoomed.with_far(camera.far.max(distance * 2.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(camera: &Camera, motion: Motion) -> Camera {
        moved(camera, motion, 0.0).unwrap_or_else(|| camera.clone())
    }

    fn assert_near(found: [f32; 3], expected: [f32; 3]) {
        assert!(Vec3::from(found).abs_diff_eq(expected.into(), 1e-4), "{found:?} is not {expected:?}");
    }

    #[test]
    fn the_scene_follows_the_pointer() {
        let camera = Camera::default().with_fov(90.0);
        assert_near(after(&camera, Motion::Orbit(Vec2::X * 0.5)).position, [-5.0, 0.0, 0.0]);
        assert_near(after(&camera, Motion::Orbit(Vec2::Y * 0.25)).position, [0.0, 3.535_534, 3.535_534]);
        assert_near(after(&camera, Motion::Pan(Vec2::new(0.1, 0.2))).target, [-1.0, 2.0, 0.0]);
        assert_near(after(&camera, Motion::Look(Vec2::X)).target, [5.0, 0.0, 5.0]);
        assert_near(after(&camera, Motion::Fly(Vec3::NEG_Z)).position, [0.0; 3]);
    }

    #[test]
    fn orbiting_stops_at_the_pole_and_can_leave_it() {
        let above = after(&Camera::default(), Motion::Orbit(Vec2::Y * 10.0));
        assert!(above.position[1] > 4.99 && above.position[2] > 0.0, "{above:?}");
        let straight_down = Camera::default().with_position([0.0, 5.0, 0.0]);
        assert_near(after(&straight_down, Motion::Orbit(Vec2::NEG_Y * 0.5)).position, [0.0, 0.0, 5.0]);
    }

    #[test]
    fn no_amount_of_zoom_spoils_the_camera() {
        let far_out = Camera::default().with_position([1e4, 0.0, 5.0]).with_target([1e4, 0.0, 0.0]);
        for start in [Camera::default(), far_out, Camera::default().with_orthographic(3.0)] {
            for factor in [0.5, 2.0] {
                let camera = (0..500).fold(start.clone(), |camera, _| after(&camera, Motion::Zoom(factor)));
                assert!(camera.near < target_distance(&camera) && target_distance(&camera) < camera.far);
                assert!(moved(&camera, Motion::Zoom(1.0 / factor), 0.0).is_some(), "stuck at {camera:?}");
            }
        }
    }
}
