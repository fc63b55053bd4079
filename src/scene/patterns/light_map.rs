//! The light map of the scene `dungeon`, baked from its corridor's shape and its torches' places.

use glam::{Vec2, Vec3, Vec4};

use super::functions::smoothstep;

/// The corners of the corridor's cross-section. Each side has a sixth of `u`, and the floor the last.
const SECTION: [[f32; 2]; 7] =
    [[-2.0, 0.0], [-2.0, 2.4], [-1.0, 3.4], [1.0, 3.4], [2.0, 2.4], [2.0, 0.0], [-2.0, 0.0]];
/// The length of corridor that `v` spans, after which the map repeats. It has a rib at each end and one in the middle.
const LENGTH: f32 = 8.0;
const TORCHES: [Vec3; 2] = [Vec3::new(-1.62, 2.0, 2.0), Vec3::new(1.62, 2.0, 6.0)];

/// The light is stored at half its brightness, for `modulate2x`.
pub(super) fn torchlight(uv: Vec2) -> Vec4 {
    let (side, across) = ((uv.x * 6.0) as usize, (uv.x * 6.0).fract());
    let [start, end] = [side, side + 1].map(|corner| Vec2::from(SECTION[corner]));
    let (point, normal) =
        (start.lerp(end, across).extend(uv.y * LENGTH), (start - end).perp().normalize().extend(0.0));

    let from_rib = ((point.z + LENGTH / 4.0) % (LENGTH / 2.0) - LENGTH / 4.0).abs();
    let from_corner = across.min(1.0 - across) * start.distance(end);
    let open = |distance: f32| 0.55 + 0.45 * smoothstep(0.0, 0.7, distance);
    let occlusion = open(from_corner) * if side == 5 || from_rib < 0.2 { 1.0 } else { open(from_rib - 0.2) };

    let torches =
        [-LENGTH, 0.0, LENGTH].into_iter().flat_map(|shift| TORCHES.map(|torch| torch + Vec3::Z * shift));
    let irradiance = torches.map(|torch| {
        let (toward, distance) = (torch - point).normalize_and_length();
        // The constant stands in for light that has bounced.
        (0.12 + normal.dot(toward).max(0.0)) / (0.5 + 0.36 * distance * distance)
    });
    // The light is compressed near a torch, where the red channel alone would clip.
    let fire = (1.0 - (-1.3 * irradiance.sum::<f32>().powf(1.25)).exp()) * Vec3::new(0.8, 0.48, 0.21);
    ((Vec3::new(0.045, 0.07, 0.1) + fire) * occlusion).extend(1.0)
}
