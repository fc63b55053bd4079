//! A transfer function, as volume rendering calls it: the colour and the share of the density for each value of a grid.

use glam::{Vec3, Vec4};

/// Rows of value, red, green, blue and share, in the order of their values. The values are on the scale of a grid's
/// stored cells, which run from 0 to 1.
#[derive(Clone, PartialEq)]
pub(crate) struct TransferFunction(pub Vec<[f32; 5]>);

impl TransferFunction {
    /// The colour times the share, and the share.
    pub fn at(&self, value: f32) -> Vec4 {
        let after = self.0.partition_point(|row| row[0] <= value);
        let [low, high] = [after.saturating_sub(1), after.min(self.0.len() - 1)].map(|index| self.0[index]);
        let along = if high[0] > low[0] { (value - low[0]) / (high[0] - low[0]) } else { 0.0 };
        let mixed = Vec4::from_slice(&low[1..]).lerp(Vec4::from_slice(&high[1..]), along);
        (Vec3::from_slice(&mixed.to_array()) * mixed.w).extend(mixed.w)
    }

    /// The integral of [`at`](Self::at) from `start` to `end`. Between rows that is a parabola, for which Gauss's rule with
    /// two points is exact.
    pub fn integral(&self, start: f32, end: f32) -> Vec4 {
        let within = self.0[self.0.partition_point(|row| row[0] <= start)..].iter().map(|row| row[0]);
        let (mut sum, mut from) = (Vec4::ZERO, start);
        for to in within.take_while(|&value| value < end).chain([end]) {
            let at = |along: f32| self.at(from + along * (to - from));
            (sum, from) = (sum + 0.5 * (to - from) * (at(0.211_324_9) + at(0.788_675_1)), to);
        }
        sum
    }
}
