//! Reads a camera out of a view matrix and a projection matrix.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, Vec4Swizzles};

use super::{Camera, Scene};
use crate::{Error, Result};

/// For a projection with an infinite far plane, `far` is this many times `near`.
const ENDLESS: f64 = 1e7;

pub(crate) struct MatrixCamera {
    pub camera: Camera,
    /// The z that the matrices give at the camera's `near` and `far`.
    pub z_range: [f64; 2],
}

impl MatrixCamera {
    /// Clip space is Vulkan's: Y runs down, and z from 0 to 1 either way.
    pub fn new(scene: &Scene, view_from_world: DMat4, clip_from_view: DMat4) -> Result<Self> {
        let clip_from_world = clip_from_view * view_from_world;
        if !clip_from_world.inverse().is_finite() {
            return Err(unusable("they are not finite, or flatten the world"));
        }
        if view_from_world.row(3).xyz() != DVec3::ZERO {
            return Err(unusable(
                "the last row of `view` is not 0, 0, 0, 1; give columns, and the view first",
            ));
        }
        let rows = [0, 1, 2, 3].map(|index| clip_from_world.row(index));
        let is_parallel = rows[3].xyz() == DVec3::ZERO;
        // A projection matrix is defined only up to scale. This scale makes w the depth in perspective, and 1
        // otherwise.
        let scale = if is_parallel { rows[3].w } else { rows[3].xyz().length() };
        let [x, y, z, w] = rows.map(|row| row / scale);

        let (eye, forward) = if is_parallel {
            // An orthographic view looks toward the middle of its depth range. If the eye is there, the
            // handedness decides.
            let backward = y.xyz().cross(x.xyz()).normalize() * f64::from(scene.handedness.sign());
            let eye = view_from_world.inverse().w_axis.xyz();
            let middle = (0.5 - z.dot(eye.extend(1.0))) / z.xyz().dot(backward);
            (eye, if middle.abs() > 1e-6 { backward * middle.signum() } else { -backward })
        } else {
            let planes = DMat3::from_cols(x.xyz(), y.xyz(), w.xyz()).transpose();
            (planes.inverse() * -DVec3::new(x.w, y.w, w.w), w.xyz())
        };
        let at_eye = |row: DVec4| row.dot(eye.extend(1.0));
        let along = |row: DVec4| row.xyz().dot(forward);
        let aside = |row: DVec4| row.xyz() - along(row) * forward;
        let (right, down) = (aside(x), aside(y));
        let is_square = right.normalize().dot(down.normalize()).abs() < 1e-4;
        if !is_square || aside(z).length() > 1e-4 * along(z).abs().max(if is_parallel { 0.0 } else { 0.01 }) {
            return Err(unusable("they shear the picture or tilt the near plane; give columns, not rows"));
        }

        // In perspective, z is `along + at_eye / depth`; in parallel, `along * depth + at_eye`.
        let depth_at = |ndc: f64| match is_parallel {
            true => (ndc - at_eye(z)) / along(z),
            false => Some(at_eye(z) / (ndc - along(z))).filter(|depth| *depth > 0.0).unwrap_or(f64::INFINITY),
        };
        let z_at = |depth: f64| {
            if is_parallel { along(z) * depth + at_eye(z) } else { along(z) + at_eye(z) / depth }
        };
        let (near, far) = (depth_at(0.0).min(depth_at(1.0)), depth_at(0.0).max(depth_at(1.0)));
        let far = if is_parallel { far } else { far.min(ENDLESS * near) };
        if !(near < far && far.is_finite()) {
            return Err(unusable("they leave nothing between z = 0 and z = 1"));
        }

        let shift = if is_parallel { [x, y].map(at_eye) } else { [x, y].map(along) };
        let mirror = down.cross(forward).dot(right).signum() * f64::from(scene.handedness.sign());
        let half_size = DVec2::new(mirror / right.length(), 1.0 / down.length());
        let usual_focus =
            if is_parallel { 4.0 * half_size.y } else { (100.0 * near).min(near.midpoint(far)) };
        let focus = scene.camera.as_ref().map_or(usual_focus, |camera| camera.target_distance().into());
        let camera = Camera {
            up: (-down.normalize().as_vec3()).into(),
            fov: (2.0 * half_size.y.atan().to_degrees()) as f32,
            near: near as f32,
            far: far as f32,
            orthographic: is_parallel.then_some(2.0 * half_size.y as f32),
            given_projection: Some((half_size.as_vec2(), DVec2::from(shift).as_vec2())),
            ..Camera::default()
        };
        Ok(Self { camera: camera.with_ends(eye, eye + focus * forward), z_range: [near, far].map(z_at) })
    }
}

fn unusable(cause: &str) -> Error {
    Error::input(format!("the `view` and `projection` matrices are no camera: {cause}"))
}
