//! A track's keyframes, and its value at a time.

use serde::{Deserialize, Serialize};

use super::TrackValue;
use crate::scene::ColorSpace;
use crate::scene::keys::{is_default, path};

named_values! {
    /// How a [`Track`] goes from one value to the next.
    #[derive(Default)]
    pub enum Interpolation {
        /// At an even speed.
        #[default]
        Linear = "linear",
        /// On a curve through the values, which starts and ends at rest. No number overshoots its values.
        Smooth = "smooth",
        /// Each value holds until the next one's time.
        Step = "step",
    }
}

/// Moves one key of a scene in time. The picture at a time is that of the scene with the track's value set.
///
/// ```
/// use fogbank::{Interpolation, Scene, Track};
///
/// let dolly = Track::new("camera.position").with_keyframe(0.0, [0.0, 1.0, 8.0]).with_keyframe(3.0, [2.0, 1.0, 4.0]);
/// let mut scene = Scene::default();
/// scene.tracks.push(dolly.with_interpolation(Interpolation::Smooth));
/// assert_eq!(scene.calibration([64, 64], 1.5)?.world_from_camera[0][3], 1.0);
/// # Ok::<(), fogbank::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(description = "Moves one key of the scene in time."))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Track {
    /// Any path that `--set` takes and that holds numbers, such as "camera.position" or "light.0.intensity".
    pub key: String,
    /// The keyframes' times in seconds, each later than the one before.
    pub times: Vec<f64>,
    /// The key's value at each of the times.
    pub values: Vec<TrackValue>,
    /// How it goes from one value to the next. Default linear.
    #[serde(skip_serializing_if = "is_default")]
    pub interpolation: Interpolation,
    /// Whether it loops from its last time to its first. Otherwise the first and the last value hold. Default false.
    #[serde(skip_serializing_if = "is_default")]
    pub repeat: bool,
}

setters!(Track {
    with_interpolation => interpolation: (Interpolation),
    with_repeat => repeat: (bool),
});

impl Track {
    /// A track for `key`, which still needs at least one keyframe.
    pub fn new(key: impl Into<String>) -> Self {
        Self { key: key.into(), ..Self::default() }
    }

    /// Adds a keyframe in its place among the others, or replaces the one at that `time`.
    #[must_use]
    pub fn with_keyframe(mut self, time: f64, value: impl Into<TrackValue>) -> Self {
        let index = self.times.partition_point(|&earlier| earlier < time).min(self.values.len());
        let replaced = usize::from(self.times.get(index) == Some(&time) && index < self.values.len());
        self.times.splice(index..index + replaced, [time]);
        self.values.splice(index..index + replaced, [value.into()]);
        self
    }

    /// The steps of the key's path, in which `light.intensity` has become `light.0.intensity`. A key that is no path has none.
    pub(crate) fn steps(&self) -> Vec<String> {
        let mut steps = path::steps(&self.key).unwrap_or_default();
        if path::lacks_index(&steps) {
            steps.insert(1, "0".to_owned());
        }
        steps
    }

    /// The value at `time`. The track must have passed its checks.
    pub(super) fn numbers_at(&self, time: f64, space: ColorSpace) -> Vec<f64> {
        let width = self.values.iter().map(TrackValue::width).max().unwrap_or(0);
        (0..width).map(|index| self.number_at(time, index, space)).collect()
    }

    /// One number of that value.
    pub(crate) fn number_at(&self, time: f64, index: usize, space: ColorSpace) -> f64 {
        let (times, last) = (&self.times, self.times.len() - 1);
        let period = times[last] - times[0];
        let time =
            if self.repeat && last > 0 { times[0] + (time - times[0]).rem_euclid(period) } else { time };
        let value = |keyframe: usize| self.values[keyframe].number(index, space);
        let after = times.partition_point(|&earlier| earlier <= time);
        if after == 0 || after > last || self.interpolation == Interpolation::Step {
            return value(after.saturating_sub(1));
        }

        let (before, span) = (after - 1, times[after] - times[after - 1]);
        let (from, to, t) = (value(before), value(after), (time - times[before]) / span);
        let mixed = match self.interpolation {
            Interpolation::Smooth => {
                let tangent = |at: usize| match at == 0 || at == last {
                    true => 0.0,
                    false => monotone_slope([at - 1, at, at + 1].map(|it| (times[it], value(it)))),
                };
                // The cubic Hermite spline.
                let bend = span * t * (1.0 - t) * ((1.0 - t) * tangent(before) - t * tangent(after));
                from + (to - from) * t * t * (3.0 - 2.0 * t) + bend
            }
            _ => from + (to - from) * t,
        };
        // Rounding must not carry a number out of its range.
        mixed.max(from.min(to)).min(from.max(to))
    }
}

/// The slope at the middle one of three points, with which a cubic spline does not overshoot (Fritsch and Butland 1984).
fn monotone_slope([(t0, y0), (t1, y1), (t2, y2)]: [(f64, f64); 3]) -> f64 {
    let (span_before, span_after) = (t1 - t0, t2 - t1);
    let (before, after) = ((y1 - y0) / span_before, (y2 - y1) / span_after);
    let weights = [span_before + 2.0 * span_after, 2.0 * span_before + span_after];
    if before * after > 0.0 {
        (weights[0] + weights[1]) / (weights[0] / before + weights[1] / after)
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through(points: &[(f64, f64)]) -> Track {
        points.iter().fold(Track::new("exposure"), |track, &(time, value)| track.with_keyframe(time, value))
    }

    fn at(track: &Track, time: f64) -> f64 {
        track.number_at(time, 0, ColorSpace::Linear)
    }

    #[test]
    fn each_interpolation_gives_its_closed_form_and_the_ends_hold_or_repeat() {
        let linear = through(&[(3.0, 7.0), (1.0, 2.0), (3.0, 10.0)]);
        assert_eq!([-5.0, 1.0, 1.5, 3.0, 9.0].map(|time| at(&linear, time)), [2.0, 2.0, 4.0, 10.0, 10.0]);
        let step = linear.clone().with_interpolation(Interpolation::Step);
        assert_eq!([0.0, 2.999, 3.0].map(|time| at(&step, time)), [2.0, 2.0, 10.0]);
        let smooth = linear.clone().with_interpolation(Interpolation::Smooth);
        assert_eq!([1.5, 2.0].map(|time| at(&smooth, time)), [2.0 + 8.0 * 5.0 / 32.0, 6.0]);
        let repeated = linear.with_repeat(true);
        assert_eq!([-0.5, 3.0, 2001.5].map(|time| at(&repeated, time)), [4.0, 2.0, 4.0]);
    }

    #[test]
    fn a_smooth_track_meets_its_values_without_a_kink_and_is_at_rest_at_its_ends() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let points =
                Vec::from_iter((0..6).map(|index| (f64::from(index) + 0.8 * random.f64(), random.f64())));
            let (track, step) = (through(&points).with_interpolation(Interpolation::Smooth), 1e-6);
            for (index, &(time, value)) in points.iter().enumerate() {
                let [before, after] = [-step, step].map(|step| (at(&track, time + step) - value) / step);
                assert!(at(&track, time) == value && (before - after).abs() < 1e-3, "{points:?} at {time}");
                assert!((1..5).contains(&index) || before.abs().max(after.abs()) < 1e-3);
            }
        }
    }
}
