//! The camera of one picture, as computer vision describes it.

use glam::{DMat4, Vec2};
use serde::Serialize;

use super::{Camera, Scene};
use crate::Result;

/// Where the points of the world land in a picture, in OpenCV's terms: the camera's X points right, its Y
/// down and its Z forward, and the first pixel's centre is (0, 0).
///
/// It serializes as the file of the command's `--camera`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Calibration {
    /// The intrinsic matrix, by rows. The camera's point (x, y, z) lands at `K · (x/z, y/z, 1)`; or, if
    /// `orthographic`, at `K · (x, y, 1)`.
    #[serde(rename = "K")]
    pub k: [[f64; 3]; 3],
    /// The camera's pose, by rows. In a left-handed scene the matrix mirrors.
    pub world_from_camera: [[f64; 4]; 4],
    /// Whether the rays are parallel.
    pub orthographic: bool,
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// The depth before which nothing is drawn.
    pub near: f32,
    /// The depth beyond which nothing is drawn.
    pub far: f32,
    /// In seconds.
    pub time: f64,
}

impl Scene {
    /// The camera of the picture of this `size` at `time`. Fails if the scene's settings cannot be drawn.
    pub fn calibration(&self, size: [u32; 2], time: f64) -> Result<Calibration> {
        let moment = self.at(time)?;
        moment.check_settings()?;
        let camera = moment.camera_for(size, size, time);
        let (half_size, shift) = camera.projection(size, self.pixel_center);
        let middle = Vec2::from(size.map(|side| side as f32)).as_dvec2() / 2.0;
        let (focal, centre) = (middle / half_size.as_dvec2(), middle * (1.0 + shift.as_dvec2()) - 0.5);
        let [fx, fy, cx, cy] =
            camera.lens().map_or([focal.x, focal.y, centre.x, centre.y], |given| given.map(super::shortest));

        let (eye, axes) = camera.pose(time);
        // Adding 0 turns -0 into 0.
        let [x, y, z] = [axes.x_axis * self.handedness.sign(), -axes.y_axis, -axes.z_axis]
            .map(|axis| axis.as_dvec3().extend(0.0) + 0.0);
        Ok(Calibration {
            k: [[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]],
            world_from_camera: DMat4::from_cols(x, y, z, eye.extend(1.0)).transpose().to_cols_array_2d(),
            orthographic: camera.orthographic.is_some(),
            size,
            near: camera.near,
            far: camera.far,
            time,
        })
    }

    /// The camera in effect, with any `intrinsics` in the pixels of a picture of `size`. They are given in
    /// those of the backdrop, or else of `full_size`.
    pub(crate) fn camera_for(&self, size: [u32; 2], full_size: [u32; 2], time: f64) -> Camera {
        let camera = self.camera_in_effect(size[0] as f32 / size[1] as f32, time);
        camera.resized(self.backdrop.as_ref().map_or(full_size, |backdrop| backdrop.size()), size)
    }

    /// The camera that is drawn with, resolved to a `position` and a `target`, for a picture with this aspect ratio.
    pub(crate) fn camera_in_effect(&self, aspect: f32, time: f64) -> Camera {
        self.camera
            .as_ref()
            .map_or_else(|| self.framing_camera(aspect), |camera| self.placed(camera, aspect, time))
    }
}

impl Camera {
    /// Rescales the camera's `intrinsics`, if it has any, from one picture size to another.
    pub(crate) fn resized(mut self, from: [u32; 2], to: [u32; 2]) -> Self {
        if let Some([fx, fy, cx, cy]) = self.intrinsics.filter(|_| from != to) {
            let [x, y] = [0, 1].map(|axis| to[axis] as f32 / from[axis] as f32);
            self.intrinsics = Some([fx * x, fy * y, (cx + 0.5) * x - 0.5, (cy + 0.5) * y - 0.5]);
        }
        if let Some((half_size, _)) = &mut self.given_projection {
            half_size.x *= (to[0] as f32 / to[1] as f32) / (from[0] as f32 / from[1] as f32);
        }
        self
    }
}
