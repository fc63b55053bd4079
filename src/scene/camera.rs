//! The eye.

use glam::{DVec3, Mat3A, Vec2, Vec3A};
use serde::{Deserialize, Serialize};

use super::{Choice, Precise, space};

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
    /// All arithmetic is the same for both. Only the picture is mirrored, by this factor on its X.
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

/// Where a scene is seen from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Camera {
    /// The eye. Default `[0, 0, 5]`.
    pub position: [f32; 3],
    /// The point in the middle of the picture; not the eye itself. Default `[0, 0, 0]`.
    pub target: [f32; 3],
    /// The direction that points up in the picture. Default `[0, 1, 0]`.
    pub up: [f32; 3],
    /// The vertical field of view in degrees, between 0 and 180. Default 45.
    pub fov: f32,
    /// The depth before which nothing is drawn; above 0 in perspective. Default 0.1.
    pub near: f32,
    /// The depth beyond which nothing is drawn; above `near`. Default 1000.
    pub far: f32,
    /// The height of an orthographic view, above 0; replaces `fov`. Default: perspective.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orthographic: Option<f32>,
    /// `[fx, fy, cx, cy]` in pixels, with the first pixel's centre at (0, 0), as in OpenCV; replaces `fov`. The pixels
    /// are the backdrop's, if there is one, and else the picture's. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intrinsics: Option<[f32; 4]>,
    /// Degrees a second around `target`, about the X, then Y, then Z axis. Default `[0, 0, 0]`.
    pub orbit: [f32; 3],
    /// Frames the scene from this side, in place of `position` and `target`: degrees about `up`, with 0 from +Z and
    /// 90 from +X. Default: none; or 35 with an `elevation`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub azimuth: Option<f32>,
    /// Likewise, in degrees above the horizon, from -90 to 90. Default: none; or 27 with an `azimuth`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elevation: Option<f32>,
    /// A glTF model's camera, by name or number, in place of `position`, `target` and `up`. A scene file takes its
    /// lens too. Default: none.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "Choice::read")]
    pub model: Option<Choice>,
    #[serde(skip)]
    pub(crate) precise_position: Precise,
    #[serde(skip)]
    pub(crate) precise_target: Precise,
    /// What [`projection`](Self::projection) returns, for a camera that was given as matrices. A width below 0 mirrors.
    #[serde(skip)]
    pub(crate) given_projection: Option<(Vec2, Vec2)>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            position: [0.0, 0.0, 5.0],
            target: [0.0; 3],
            up: [0.0, 1.0, 0.0],
            fov: 45.0,
            near: 0.1,
            far: 1000.0,
            orthographic: None,
            intrinsics: None,
            orbit: [0.0; 3],
            azimuth: None,
            elevation: None,
            model: None,
            precise_position: Precise::default(),
            precise_target: Precise::default(),
            given_projection: None,
        }
    }
}

setters!(Camera {
    with_position => position: into([f32; 3]),
    with_target => target: into([f32; 3]),
    with_up => up: into([f32; 3]),
    with_fov => fov: (f32),
    with_near => near: (f32),
    with_far => far: (f32),
    with_orthographic => orthographic: some(f32),
    with_intrinsics => intrinsics: some into([f32; 4]),
    with_orbit => orbit: into([f32; 3]),
    with_azimuth => azimuth: some(f32),
    with_elevation => elevation: some(f32),
    with_model => model: some into(Choice),
});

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

    /// From the view axis to the picture's top, at depth 1.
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
        // An up vector along the view says nothing, so look as one does at a map.
        let ups = [Vec3A::from(self.up).normalize_or_zero(), Vec3A::Y, Vec3A::NEG_Z * back.y.signum()];
        let mut rights = ups.into_iter().map(|up| up.cross(back));
        let right = rights.find(|right| right.length() > 1e-6).unwrap_or(Vec3A::X).normalize();
        Mat3A::from_cols(right, back.cross(right), back)
    }
}
