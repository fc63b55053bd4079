//! The eye.

use std::ops::Bound::{Excluded, Included};

use glam::{DVec3, Mat3A, Vec2, Vec3A};
use serde::{Deserialize, Serialize};

use super::keys::is_default;
use super::{Choice, Matrix, Precise, space};

named_values! {
    /// Which way Z points, with X to the right and Y up.
    #[derive(Default)]
    pub enum Handedness {
        /// Toward the viewer, as in glTF. Counter-clockwise faces are front faces.
        #[default]
        Right = "right",
        /// Away from the viewer, as in Direct3D. Clockwise faces are front faces. Your own vertices and
        /// OBJ files are taken as written; built-in shapes and glTF models are mirrored in Z, to look as usual.
        Left = "left",
    }
}

impl Handedness {
    /// The factor that mirrors the picture's X. All other arithmetic is the same for both conventions.
    pub(crate) fn sign(self) -> f32 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }
}

named_values! {
    /// Which point of the picture the pixel (i, j) shows.
    #[derive(Default)]
    pub enum PixelCenter {
        /// (i + 0.5, j + 0.5), as in Vulkan and OpenGL.
        #[default]
        Half = "half",
        /// (i, j), as in Direct3D 9.
        Integer = "integer",
    }
}

keys! {
    /// Where a scene is seen from.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[serde(default, deny_unknown_fields)]
    pub struct Camera {
        #[serde(skip)]
        pub(crate) precise_position: Precise = Precise::default(),
        #[serde(skip)]
        pub(crate) precise_target: Precise = Precise::default(),
        /// What [`projection`](Self::projection) returns, for a camera that was given as matrices. A negative
        /// width mirrors the picture.
        #[serde(skip)]
        pub(crate) given_projection: Option<(Vec2, Vec2)> = None,
    }
    keys {
        /// Where the eye is. Default `[0, 0, 5]`.
        position: [f32; 3] = [0.0, 0.0, 5.0] => with_position(impl Into<[f32; 3]>), unit(Length);
        /// The point in the middle of the picture; not the eye itself. Default `[0, 0, 0]`.
        target: [f32; 3] = [0.0; 3] => with_target(impl Into<[f32; 3]>), unit(Length);
        /// The direction that points up in the picture. Default `[0, 1, 0]`.
        up: [f32; 3] = [0.0, 1.0, 0.0] => with_up(impl Into<[f32; 3]>);
        /// The camera's pose as a 4x4 matrix by rows, in place of `position`, `target` and `up`. Its axes are OpenCV's: X points
        /// right, Y down and Z forward. Default: none.
        #[serde(skip_serializing_if = "Option::is_none")]
        world_from_camera: Option<Matrix> = None => with_world_from_camera(Matrix);
        /// The vertical field of view in degrees, between 0 and 180. Default 45.
        fov: f32 = 45.0 => with_fov(f32),
            range(Between(Excluded(1e-4), Excluded(180.0), "above 0.0001 and below 180 degrees")),
            unit(Degrees), slider(5.0, 140.0);
        /// The depth before which nothing is drawn; above 0 in perspective. Default 0.1.
        near: f32 = 0.1 => with_near(f32), unit(Length);
        /// The depth beyond which nothing is drawn; above `near`. Default 1000.
        far: f32 = 1000.0 => with_far(f32), unit(Length);
        /// The height of an orthographic view, above 0; replaces `fov`. Default: perspective.
        #[serde(skip_serializing_if = "Option::is_none")]
        orthographic: Option<f32> = None => with_orthographic(f32), range(Positive), unit(Length);
        /// `[fx, fy, cx, cy]` in pixels, with the first pixel's centre at (0, 0), as in OpenCV; replaces `fov`.
        /// The pixels are the backdrop's, if there is one, and else the picture's. Default: none.
        #[serde(skip_serializing_if = "Option::is_none")]
        intrinsics: Option<[f32; 4]> = None => with_intrinsics(impl Into<[f32; 4]>);
        /// The lens's diameter in scene units, which gives depth of field. Default 0.
        #[serde(skip_serializing_if = "is_default")]
        aperture: f32 = 0.0 => with_aperture(f32), range(NotNegative), unit(Length), log_slider(0.5);
        /// The depth that is sharp under an `aperture`, above 0. Default: the target's.
        #[serde(skip_serializing_if = "Option::is_none")]
        focus: Option<f32> = None => with_focus(f32), range(Positive), unit(Length), log_slider(10.0);
        /// The seconds for which the shutter is open, which gives motion blur. They are centred on the picture's
        /// time. Default 0.
        #[serde(skip_serializing_if = "is_default")]
        shutter: f32 = 0.0 => with_shutter(f32), range(NotNegative), unit(Seconds), log_slider(1.0);
        /// Degrees a second around `target`, about the X, then Y, then Z axis. Default `[0, 0, 0]`.
        orbit: [f32; 3] = [0.0; 3] => with_orbit(impl Into<[f32; 3]>), unit(DegreesPerSecond);
        /// Frames the scene from this side, in place of `position` and `target`: degrees about `up`, with 0
        /// from +Z and 90 from +X. Default: none; or 35 with an `elevation`.
        #[serde(skip_serializing_if = "Option::is_none")]
        azimuth: Option<f32> = None => with_azimuth(f32), unit(Degrees);
        /// Frames the scene from this many degrees above the horizon, from -90 to 90. Default: none; or 27 with
        /// an `azimuth`.
        #[serde(skip_serializing_if = "Option::is_none")]
        elevation: Option<f32> = None => with_elevation(f32),
            range(Between(Included(-90.0), Included(90.0), "from -90 to 90 degrees")), unit(Degrees);
        /// A glTF model's camera, by name or number, in place of `position`, `target` and `up`. A scene file
        /// takes its lens too. Default: none.
        #[serde(deserialize_with = "Choice::read")]
        #[serde(skip_serializing_if = "Option::is_none")]
        model: Option<Choice> = None => with_model(impl Into<Choice>);
    }
}

impl Camera {
    /// `position` and `target` in double precision.
    pub(crate) fn ends(&self) -> (DVec3, DVec3) {
        (self.precise_position.of(self.position), self.precise_target.of(self.target))
    }

    pub(crate) fn with_ends(mut self, position: DVec3, target: DVec3) -> Self {
        (self.position, self.precise_position) = Precise::split(position);
        (self.target, self.precise_target) = Precise::split(target);
        self
    }

    pub(crate) fn target_distance(&self) -> f32 {
        let (position, target) = self.ends();
        position.distance(target) as f32
    }

    /// How much of the world the picture spans from top to bottom, at the target's depth.
    pub(crate) fn view_height(&self) -> f32 {
        self.orthographic.unwrap_or(2.0 * self.target_distance() * self.slope())
    }

    /// Its `intrinsics`, unless it is orthographic.
    pub(crate) fn lens(&self) -> Option<[f32; 4]> {
        self.intrinsics.filter(|_| self.orthographic.is_none())
    }

    /// Half its `aperture`. An orthographic camera has no lens.
    pub(crate) fn lens_radius(&self) -> f32 {
        if self.orthographic.is_some() { 0.0 } else { self.aperture / 2.0 }
    }

    /// The tangent of half the vertical field of view.
    pub(crate) fn slope(&self) -> f32 {
        self.lens()
            .map_or((self.fov.to_radians() / 2.0).tan(), |[_, fy, _, cy]| (cy + 0.5).abs().max(0.5) / fy)
    }

    /// Half the width and height of a picture of `size`, at depth 1 in perspective; and where the view axis
    /// lies in it, from -1 to 1.
    pub(crate) fn projection(&self, size: [u32; 2], pixel_center: PixelCenter) -> (Vec2, Vec2) {
        if let Some(given) = self.given_projection {
            return given;
        }
        let size = Vec2::from(size.map(|side| side as f32));
        if let Some([fx, fy, cx, cy]) = self.lens() {
            return (size / Vec2::new(fx, fy) / 2.0, (2.0 * Vec2::new(cx, cy) + 1.0 - size) / size);
        }
        let half_height = self.orthographic.map_or(self.slope(), |height| height / 2.0);
        let shift = if pixel_center == PixelCenter::Integer { size.recip() } else { Vec2::ZERO };
        (Vec2::new(half_height * size.x / size.y, half_height), shift)
    }

    /// The eye, and the picture's right, up and backward directions, at `time`. A left-handed
    /// scene's right is the opposite.
    pub(crate) fn pose(&self, time: f64) -> (DVec3, Mat3A) {
        let orbit = space::rotation(space::turned(self.orbit, time));
        let (position, target) = self.ends();
        let backward = (position - target).as_vec3a();
        let eye = if orbit == Mat3A::IDENTITY { position } else { target + (orbit * backward).as_dvec3() };
        (eye, orbit * self.axes(backward))
    }

    /// The picture's right, up and backward directions at time 0, for an eye toward `backward`.
    pub(super) fn axes(&self, backward: Vec3A) -> Mat3A {
        let back = backward.as_dvec3().normalize().as_vec3a();
        // If `up` is parallel to the view direction, fall back to +Y, and then to the orientation of a map.
        let ups = [Vec3A::from(self.up).normalize_or_zero(), Vec3A::Y, Vec3A::NEG_Z * back.y.signum()];
        let mut rights = ups.into_iter().map(|up| up.cross(back));
        let right = rights.find(|right| right.length() > 1e-6).unwrap_or(Vec3A::X).normalize();
        Mat3A::from_cols(right, back.cross(right), back)
    }
}
