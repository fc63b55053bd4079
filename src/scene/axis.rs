//! Which way is up.

use glam::{Mat3, Vec3};

named_values! {
    /// A direction along one of the world's axes.
    #[derive(Default)]
    pub enum Axis {
        /// As in glTF.
        #[default]
        Y = "y",
        /// As in STL files, CAD and Blender.
        Z = "z",
        /// +X.
        X = "x",
        /// As in the scans of many depth cameras.
        NegativeY = "-y",
        /// -Z.
        NegativeZ = "-z",
        /// -X.
        NegativeX = "-x",
    }
}

impl Axis {
    /// The rotation that takes +Y to this axis. It matches `from_upright` in `shaders/lib/up.glsl`.
    pub(crate) fn world_from_upright(self) -> Mat3 {
        let (right, up) = match self {
            Self::Y => (Vec3::X, Vec3::Y),
            Self::Z => (Vec3::X, Vec3::Z),
            Self::X => (Vec3::NEG_Y, Vec3::X),
            Self::NegativeY => (Vec3::X, Vec3::NEG_Y),
            Self::NegativeZ => (Vec3::X, Vec3::NEG_Z),
            Self::NegativeX => (Vec3::Y, Vec3::NEG_X),
        };
        Mat3::from_cols(right, up, right.cross(up))
    }

    pub(crate) fn direction(self) -> Vec3 {
        self.world_from_upright().y_axis
    }

    /// The coordinate of `point` along this axis.
    pub(crate) fn height_of(self, point: impl Into<glam::DVec3>) -> f64 {
        point.into().dot(self.direction().as_dvec3())
    }
}
