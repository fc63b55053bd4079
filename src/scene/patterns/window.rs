//! A stained-glass window, three times as high as wide: three roundels on a ground of blue diamonds.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};

use super::functions::{noise, smoothstep};

const RUBY: Vec3 = Vec3::new(0.95, 0.14, 0.16);
const GOLD: Vec3 = Vec3::new(1.0, 0.8, 0.2);
const AMBER: Vec3 = Vec3::new(1.0, 0.52, 0.1);
const EMERALD: Vec3 = Vec3::new(0.14, 0.82, 0.42);
const LIME: Vec3 = Vec3::new(0.6, 0.92, 0.3);
const ROSE: Vec3 = Vec3::new(1.0, 0.4, 0.5);
const COBALT: Vec3 = Vec3::new(0.14, 0.36, 0.98);
const AZURE: Vec3 = Vec3::new(0.25, 0.6, 1.0);
const PALE: Vec3 = Vec3::new(1.0, 0.96, 0.82);

pub fn stained_glass(uv: Vec2) -> Vec4 {
    // The position is relative to the middle of the nearest roundel, in widths of the window.
    let (roundel, place) = ((3.0 * uv.y) as usize, Vec2::new(uv.x, (3.0 * uv.y).fract()) - 0.5);
    let (color, to_lead) = pane(place, [[RUBY, ROSE], [GOLD, AMBER], [EMERALD, LIME]][roundel]);
    let streaks = 0.86 + 0.14 * noise(40.0 * uv.x, 70.0 * uv.y);
    (color * streaks * smoothstep(0.004, 0.011, to_lead)).extend(1.0)
}

/// The colour of the pane at `place`, and the distance to the nearest strip of lead.
fn pane(place: Vec2, [petal, between]: [Vec3; 2]) -> (Vec3, f32) {
    let from_whole = |value: f32| (value - value.round()).abs();
    let is_odd = |value: f32| value.floor().rem_euclid(2.0) == 1.0;
    let (radius, turn) = (place.length(), place.to_angle() / TAU);
    if place.x.abs() > 0.43 {
        let along = 6.0 * place.y;
        (if is_odd(along) { PALE } else { RUBY }, (place.x.abs() - 0.43).min(from_whole(along) / 6.0))
    } else if radius > 0.39 {
        let lattice = 6.0 * Vec2::new(place.x + place.y, place.x - place.y);
        let to_lead =
            (lattice.map(from_whole).min_element() / 8.5).min(radius - 0.39).min(0.43 - place.x.abs());
        (if is_odd(lattice.x) == is_odd(lattice.y) { COBALT } else { AZURE }, to_lead)
    } else if radius > 0.33 {
        let to_lead = (0.03 - (radius - 0.36).abs()).min(from_whole(16.0 * turn) * TAU * radius / 16.0);
        (if is_odd(16.0 * turn) { PALE } else { petal }, to_lead)
    } else if radius > 0.07 {
        let outline = 0.19 + 0.125 * (4.0 * TAU * turn).sin().abs();
        let to_lead = (0.7 * (radius - outline).abs()).min(from_whole(8.0 * turn) * TAU * radius / 8.0);
        (if radius < outline { petal } else { between }, to_lead.min(0.33 - radius).min(radius - 0.07))
    } else {
        (PALE, 0.07 - radius)
    }
}
