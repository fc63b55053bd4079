//! Moves a camera as the mouse and the keys ask.

use glam::{DVec3, Quat, Vec2, Vec3};

use crate::{Camera, Handedness, Scene};

/// Radians for a drag over the picture's height.
const TURN_RATE: f32 = std::f32::consts::PI;
/// The view stops this many radians short of straight up or down, where it would flip.
const POLE_MARGIN: f32 = 0.01;

/// One camera movement by the user. Drags are measured in picture heights, to the right and down.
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

impl Motion {
    /// A left-handed scene is drawn as its mirror image, so the user's right is the camera's left.
    pub fn in_scene(self, handedness: Handedness) -> Self {
        let x = handedness.sign();
        match self {
            Self::Orbit(drag) => Self::Orbit(drag * Vec2::new(x, 1.0)),
            Self::Look(drag) => Self::Look(drag * Vec2::new(x, 1.0)),
            Self::Pan(drag) => Self::Pan(drag * Vec2::new(x, 1.0)),
            Self::Fly(step) => Self::Fly(step * Vec3::new(x, 1.0, 1.0)),
            Self::Zoom(_) => self,
        }
    }
}

/// Returns `camera` after `motion`, or `None` if the eye and the target would be too close to tell apart.
pub(super) fn moved(camera: &Camera, motion: Motion, time: f64) -> Option<Camera> {
    let (position, target) = camera.ends();
    let between = |position, target| camera.clone().with_ends(position, target);
    // Shifts follow the picture's axes at `time`, which differ from those at 0 if the camera orbits.
    let shifted = |along_view: Vec3| {
        let shift = (camera.pose(time).1 * along_view).as_dvec3();
        between(position + shift, target + shift)
    };
    let result = match motion {
        Motion::Orbit(drag) => between(target + turned(camera, drag * TURN_RATE), target),
        Motion::Look(drag) => {
            between(position, position - turned(camera, drag * 2.0 * camera.slope().atan()))
        }
        Motion::Pan(drag) => shifted(Vec3::new(-drag.x, drag.y, 0.0) * camera.view_height()),
        Motion::Fly(step) => shifted(step * camera.target_distance()),
        Motion::Zoom(factor) => zoomed(camera, factor),
    };
    let (position, target) = result.ends();
    let is_distinct = position.distance(target) > target.length() * 1e-12;
    let is_sound = Scene::default().with_camera(result.clone()).check().is_ok();
    (is_distinct && is_sound).then(|| result.rounded_near_origin())
}

/// `camera`, moved along its line of sight to where it sees all of `scene`.
pub(super) fn framing(camera: &Camera, scene: &Scene, aspect: f32, time: f64) -> Camera {
    let mut framed = scene.framed_from(camera, aspect, time);
    if framed.orthographic.take().is_some() {
        framed.orthographic = Some(framed.view_height());
    }
    framed
}

/// The offset from the target to the eye, after turning about the up and the right axis.
fn turned(camera: &Camera, radians: Vec2) -> DVec3 {
    let (position, target) = camera.ends();
    let (backward, distance) = (position - target).normalize_and_length();
    let up = Vec3::from(camera.up).normalize_or(Vec3::Y);
    let right = Vec3::from(camera.pose(0.0).1.x_axis);
    let from_pole = backward.as_vec3().angle_between(up);
    let wanted = (from_pole - radians.y).clamp(POLE_MARGIN, std::f32::consts::PI - POLE_MARGIN);
    let turn = Quat::from_axis_angle(up, -radians.x) * Quat::from_axis_angle(right, wanted - from_pole);
    (turn * backward.as_vec3()).as_dvec3() * distance
}

fn zoomed(camera: &Camera, factor: f32) -> Camera {
    if let Some(height) = camera.orthographic {
        return camera.clone().with_orthographic(height * factor);
    }
    let (position, target) = camera.ends();
    let zoomed = camera.clone().with_ends(target + (position - target) * f64::from(factor), target);
    let distance = zoomed.target_distance();
    // The clipping planes move as needed to keep the target between them.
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
    fn motions_are_the_same_at_any_place_and_size() {
        let motions = [
            Motion::Orbit(Vec2::new(0.1, 0.05)),
            Motion::Pan(Vec2::splat(0.01)),
            Motion::Zoom(0.9),
            Motion::Look(Vec2::splat(-0.02)),
            Motion::Fly(Vec3::splat(0.01)),
        ];
        let ends = |place: DVec3, unit: f64| {
            let camera = Camera::default().with_near(unit as f32 / 10.0).with_far(unit as f32 * 50.0);
            let start = camera.with_ends(place + DVec3::Z * 5.0 * unit, place);
            let end = motions.iter().fold(start, |camera, motion| moved(&camera, *motion, 0.0).unwrap());
            <[DVec3; 2]>::from(end.ends()).map(|end| ((end - place) / unit).as_vec3().to_array())
        };
        for (place, unit) in [(DVec3::new(5e5, 100.0, 5.4e6), 1.0), (DVec3::ZERO, 1e-10), (DVec3::ZERO, 1e10)]
        {
            for (found, expected) in ends(place, unit).into_iter().zip(ends(DVec3::ZERO, 1.0)) {
                assert_near(found, expected);
            }
        }
    }

    #[test]
    fn no_amount_of_zoom_spoils_the_camera() {
        let far_out = Camera::default().with_position([1e4, 0.0, 5.0]).with_target([1e4, 0.0, 0.0]);
        for start in [Camera::default(), far_out, Camera::default().with_orthographic(3.0)] {
            for factor in [0.5, 2.0] {
                let camera = (0..500).fold(start.clone(), |camera, _| after(&camera, Motion::Zoom(factor)));
                assert!(camera.near < camera.target_distance() && camera.target_distance() < camera.far);
                assert!(moved(&camera, Motion::Zoom(1.0 / factor), 0.0).is_some(), "stuck at {camera:?}");
            }
        }
    }
}
