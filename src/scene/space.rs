//! Rotations and boxes.

use glam::{Affine3A, DVec3, Mat3A, Vec3, Vec3A, Vec4};

/// Turns about the fixed X, then Y, then Z axis.
#[inline]
pub(crate) fn rotation(degrees: Vec3A) -> Mat3A {
    let (sin, cos) = sin_cos_degrees(degrees.extend(0.0));
    let ([sx, sy, sz, _], [cx, cy, cz, _]) = (sin.to_array(), cos.to_array());
    let x = Vec3A::new(cz * cy, sz * cy, -sy);
    let y = Vec3A::new(-sz, cz, 0.0);
    let z = Vec3A::new(cz * sy, sz * sy, cy);
    Mat3A::from_cols(x, y * cx + z * sx, z * cx - y * sx)
}

/// The angles reached after `time` seconds, wrapped in double precision so that late frames
/// move as smoothly as early ones.
#[inline]
pub(crate) fn turned(degrees_a_second: [f32; 3], time: f64) -> Vec3A {
    if degrees_a_second == [0.0; 3] {
        return Vec3A::ZERO;
    }
    let wrapped = |rate: f32| {
        let turns = f64::from(rate) * time * (1.0 / 360.0);
        (f64::from(rate) * time - 360.0 * (turns as i64 as f64)) as f32
    };
    degrees_a_second.map(wrapped).into()
}

/// Rounds to integers by adding 1.5 * 2^23, which leaves no bits for a fraction. `round` is slow without SSE 4.1.
#[inline]
pub(crate) fn rounded(value: Vec4) -> Vec4 {
    (value + 12_582_912.0) - 12_582_912.0
}

/// Four angles at once, several times quicker than the standard library, and exact at right
/// angles, so that a pane turned by 180 degrees stays in its plane.
#[inline]
fn sin_cos_degrees(degrees: Vec4) -> (Vec4, Vec4) {
    let within_half_turn = degrees - rounded(degrees * (1.0 / 360.0)) * 360.0;
    let size = within_half_turn.abs().min(Vec4::splat(180.0));
    let sin = sin_to_right_angle(size.min(180.0 - size)).copysign(within_half_turn);
    (sin, sin_to_right_angle(90.0 - size))
}

#[inline]
fn sin_to_right_angle(degrees: Vec4) -> Vec4 {
    let x = degrees * (std::f32::consts::PI / 180.0);
    let x2 = x * x;
    let tail = -1.0 / 5040.0 + x2 * (1.0 / 362_880.0 - x2 * (1.0 / 39_916_800.0));
    let series = x + x * x2 * (-1.0 / 6.0 + x2 * (1.0 / 120.0 + x2 * tail));
    Vec4::select(degrees.abs().cmpeq(Vec4::splat(90.0)), degrees.signum(), series)
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
    /// A cube of side 1 around the origin.
    pub const UNIT: Self = Self { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) };

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |sum, point| sum.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn grown(self, margin: Vec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn moved(self, shift: DVec3) -> Self {
        let [min, max] = [self.min, self.max].map(|corner| (corner.as_dvec3() + shift).as_vec3());
        Self { min, max }
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    pub fn longest_side(self) -> f32 {
        self.size().max_element()
    }

    pub fn contains(self, point: Vec3) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            Vec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min)
        })
    }

    /// The box around this box after `transform`.
    pub fn transformed(self, transform: &Affine3A) -> Self {
        if self.is_empty() {
            return self;
        }
        let centre = transform.transform_point3(self.centre());
        Self { min: centre, max: centre }.grown(transform.matrix3.abs() * (self.size() * 0.5))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::DMat3;

    #[test]
    fn rotation_matches_three_turns_about_fixed_axes() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let angles = [(); 3].map(|()| random.f32() * 1440.0 - 720.0);
            let [x, y, z] = angles.map(|angle| f64::from(angle).to_radians());
            let expected = DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x);
            assert!(rotation(angles.into()).abs_diff_eq(expected.as_mat3().into(), 1e-6), "{angles:?}");
        }
    }

    #[test]
    fn right_angles_are_exact() {
        let half_turn = Mat3A::from_diagonal(Vec3::new(-1.0, 1.0, -1.0));
        assert_eq!(rotation(Vec3A::new(0.0, 180.0, 0.0)), half_turn);
        assert_eq!(rotation(Vec3A::new(-90.0, 0.0, 0.0)) * Vec3A::Z, Vec3A::Y);
    }
}
