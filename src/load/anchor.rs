//! Chooses the point that a far-away model's coordinates count from.

use glam::DVec3;

/// About how many points tell where the bulk of a model lies.
pub(super) const SAMPLES: usize = 4096;
/// At this many times its own size from the origin, a model has lost 7 of a float's 24 bits.
const FAR: f64 = 128.0;

/// A round point amid the bulk of `samples`, or zero if that is near enough.
pub(super) fn choose(samples: &[DVec3]) -> DVec3 {
    let middle = middle(samples);
    let distances = samples.iter().map(|point| (*point - middle).abs().max_element());
    // A quarter, so that of two sites far apart, one keeps its detail.
    match ranked(distances.filter(|distance| distance.is_normal()).collect(), 4) {
        Some(size) if middle.abs().max_element() > FAR * size => {
            let step = size.log2().ceil().exp2();
            (middle / step).round() * step
        }
        _ => DVec3::ZERO,
    }
}

/// The point nearest to the median, which no stray one can move.
pub(super) fn middle(points: &[DVec3]) -> DVec3 {
    let along = |axis: usize| ranked(points.iter().map(|point| point[axis]).collect(), 2).unwrap_or(0.0);
    let median = DVec3::from([0, 1, 2].map(along));
    let nearer = |a: &DVec3, b: &DVec3| a.distance_squared(median).total_cmp(&b.distance_squared(median));
    points.iter().copied().filter(|point| point.is_finite()).min_by(nearer).unwrap_or_default()
}

/// Up to `most` places in a list of `length`, spread evenly but in step with no pattern.
pub(super) fn spread(length: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    let scattered = move |i: usize| ((i as f64 * std::f64::consts::SQRT_2).fract() * length as f64) as usize;
    (0..length.min(most)).map(move |i| if length <= most { i } else { scattered(i) })
}

/// The number that one in `share` of all lie below.
fn ranked(mut numbers: Vec<f64>, share: usize) -> Option<f64> {
    let rank = numbers.len().checked_sub(1)? / share;
    Some(*numbers.select_nth_unstable_by(rank, f64::total_cmp).1)
}
