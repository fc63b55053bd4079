//! A glTF animation sampler.

use std::sync::Arc;

use glam::{DQuat, DVec3, Quat, Vec3, Vec4};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CurveKind {
    Step,
    Linear,
    /// Each key has an in-tangent, a value and an out-tangent.
    CubicSpline,
}

/// The keyframes of one property. There is at least one, and their times never decrease.
#[derive(Clone)]
pub(crate) struct Curve {
    pub times: Arc<[f32]>,
    pub values: Arc<[f32]>,
    /// The number of components in one value.
    pub width: usize,
    pub interpolation: CurveKind,
}

impl Curve {
    /// The keys before and after `time`, and the share of the way between them. Beyond its ends a curve holds still.
    fn around(&self, time: f32) -> (usize, usize, f32) {
        match self.times.partition_point(|&key| key <= time) {
            0 => (0, 0, 0.0),
            next if next == self.times.len() || self.interpolation == CurveKind::Step => {
                (next - 1, next - 1, 0.0)
            }
            next => {
                (next - 1, next, (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]))
            }
        }
    }

    /// Writes the curve's value at `time` into `value`, up to the shorter of their lengths.
    pub fn sample(&self, time: f32, value: &mut [f32]) {
        let (before, after, t) = self.around(time);
        for (component, value) in value.iter_mut().take(self.width).enumerate() {
            let at = |element: usize| self.values[element * self.width + component];
            *value = if self.interpolation == CurveKind::CubicSpline {
                // Hermite's basis, as in Appendix C of the specification.
                let (span, u) = (self.times[after] - self.times[before], 1.0 - t);
                (1.0 + 2.0 * t) * u * u * at(3 * before + 1)
                    + span * t * u * u * at(3 * before + 2)
                    + (3.0 - 2.0 * t) * t * t * at(3 * after + 1)
                    - span * t * t * u * at(3 * after)
            } else {
                at(before) + t * (at(after) - at(before))
            };
        }
    }

    pub fn vector(&self, time: f32) -> DVec3 {
        let mut value = [0.0; 3];
        self.sample(time, &mut value);
        Vec3::from(value).as_dvec3()
    }

    pub fn rotation(&self, time: f32) -> DQuat {
        let unit = |value: &[f32]| Quat::from_vec4(Vec4::from_slice(value).normalize_or(Vec4::W));
        let rotation = if self.interpolation == CurveKind::Linear {
            let (before, after, t) = self.around(time);
            unit(&self.values[4 * before..]).slerp(unit(&self.values[4 * after..]), t)
        } else {
            let mut value = [0.0; 4];
            self.sample(time, &mut value);
            unit(&value)
        };
        rotation.as_dquat().normalize()
    }
}
