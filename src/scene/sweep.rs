//! The room that something needs while it turns.

use glam::{Mat3A, Vec3, Vec3A};

use super::{Bounds, Object, space};

/// All the poses that a rotation goes through in time.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turn {
    Still,
    About(Vec3A),
    /// A rotation about several axes at once, which may reach any orientation.
    Tumbling,
}

impl Turn {
    pub fn orbit(degrees_a_second: [f32; 3]) -> Self {
        Self::about_one_of(degrees_a_second, || Mat3A::IDENTITY)
    }

    /// The later angles of `rotation` tilt the axes of the earlier ones.
    pub fn spin(object: &Object) -> Self {
        let [_, y, z] = object.angles();
        let after = |y| space::rotation(Vec3A::new(0.0, y, z));
        Self::about_one_of(object.spin, || Mat3A::from_cols(after(y).x_axis, after(0.0).y_axis, Vec3A::Z))
    }

    fn about_one_of(rates: [f32; 3], axes: impl FnOnce() -> Mat3A) -> Self {
        match rates.map(|rate| rate != 0.0) {
            [false, false, false] => Self::Still,
            [true, false, false] => Self::About(axes().x_axis),
            [false, true, false] => Self::About(axes().y_axis),
            [false, false, true] => Self::About(axes().z_axis),
            _ => Self::Tumbling,
        }
    }
}

/// The Minkowski sum of a box, a cylinder and a sphere.
#[derive(Clone, Copy, Default)]
pub(super) struct Sweep {
    centre: Vec3A,
    half_box: Vec3A,
    axis: Vec3A,
    half_length: f32,
    cylinder_radius: f32,
    ball_radius: f32,
}

impl Sweep {
    pub fn of_box(bounds: Bounds) -> Self {
        Self { centre: bounds.centre().into(), half_box: Vec3A::from(bounds.size()) / 2.0, ..Self::default() }
    }

    pub fn grown(self, margin: Vec3) -> Self {
        Self { half_box: self.half_box + Vec3A::from(margin), ..self }
    }

    /// The support function: the greatest `normal · (point - from)` of any point in the volume.
    pub fn reach(&self, normal: Vec3A, from: Vec3A) -> f32 {
        normal.dot(self.centre - from)
            + normal.abs().dot(self.half_box)
            + self.half_length * normal.dot(self.axis).abs()
            + self.cylinder_radius * normal.cross(self.axis).length()
            + self.ball_radius * normal.length()
    }

    pub fn bounds(&self) -> Bounds {
        let centre = self.centre.into();
        Bounds { min: centre, max: centre }
            .grown(Vec3A::AXES.map(|axis| self.reach(axis, self.centre)).into())
    }

    /// The volume that this one sweeps during the whole of `turn` around `pivot`.
    pub fn turned(self, turn: Turn, pivot: Vec3A) -> Self {
        let (arm, across_cylinder) = (self.centre - pivot, self.half_length.hypot(self.cylinder_radius));
        match turn {
            Turn::Still => self,
            Turn::Tumbling => {
                let ball_radius = (arm.abs() + self.half_box).length() + across_cylinder + self.ball_radius;
                Self { centre: pivot, ball_radius, ..Self::default() }
            }
            Turn::About(axis) => {
                let outward = arm.reject_from_normalized(axis);
                let corners = Bounds { min: (-self.half_box).into(), max: self.half_box.into() }.corners();
                let of_box =
                    corners.map(|corner| (outward + Vec3A::from(corner)).cross(axis).length_squared());
                // A cylinder that is not aligned with the axis is replaced by its bounding sphere.
                let (half_length, radius, ball_radius) = match axis == self.axis {
                    true => (self.half_length, self.cylinder_radius, self.ball_radius),
                    false => (0.0, 0.0, self.ball_radius + across_cylinder),
                };
                Self {
                    centre: self.centre - outward,
                    half_box: Vec3A::ZERO,
                    axis,
                    half_length: axis.abs().dot(self.half_box) + half_length,
                    cylinder_radius: of_box.into_iter().fold(0.0, f32::max).sqrt() + radius,
                    ball_radius,
                }
            }
        }
    }
}
