//! The two built-in environment maps.

use glam::{Vec2, Vec3};

use super::Panorama;
use super::patterns::smoothstep;

/// A rectangle of light that faces the origin.
struct Softbox {
    axes: [Vec3; 3],
    /// Half the rectangle's width and height, at a distance of 1.
    reach: Vec2,
    radiance: f32,
}

impl Softbox {
    fn new(toward: [f32; 3], reach: [f32; 2], radiance: f32) -> Self {
        let forward = Vec3::from(toward).normalize();
        let right = Vec3::Y.cross(forward).normalize();
        Self { axes: [right, forward.cross(right), forward], reach: reach.into(), radiance }
    }

    fn light(&self, direction: Vec3) -> f32 {
        let [x, y, depth] = self.axes.map(|axis| axis.dot(direction));
        if depth <= 0.0 {
            return 0.0;
        }
        let place = (Vec2::new(x, y) / (depth * self.reach)).abs();
        let cloth = 1.0 - 0.2 * place.length_squared().min(2.0);
        self.radiance * cloth * smoothstep(1.05, 0.9, place.x) * smoothstep(1.05, 0.9, place.y)
    }
}

/// Three-point lighting for the default view, which looks from the front right.
pub fn studio() -> Panorama {
    let key = Softbox::new([-0.35, 0.8, 0.75], [0.42, 0.32], 5.2);
    let fill = Softbox::new([1.0, 0.25, 0.05], [0.18, 0.5], 3.2);
    let rim = Softbox::new([-0.6, 0.65, -0.7], [0.5, 0.14], 4.0);
    Panorama::painted([512, 256], |direction| {
        let floor = 0.2 + 0.16 * smoothstep(-0.3, -1.0, direction.y);
        let walls = 0.32 + 0.18 * smoothstep(0.0, 1.0, direction.y);
        let room = floor + (walls - floor) * smoothstep(-0.12, 0.04, direction.y);
        Vec3::splat(room + key.light(direction) + fill.light(direction) + rim.light(direction))
    })
}

pub fn sky() -> Panorama {
    const ZENITH: Vec3 = Vec3::new(0.09, 0.22, 0.56);
    const HAZE: Vec3 = Vec3::new(0.62, 0.72, 0.84);
    const EARTH: Vec3 = Vec3::new(0.17, 0.145, 0.115);
    const SUNLIGHT: Vec3 = Vec3::new(1.0, 0.92, 0.78);
    /// The sun's angular radius in radians. It is larger than the real one, to span a few texels.
    const SUN_RADIUS: f32 = 0.02;
    let sun = Vec3::new(-0.35, 0.7, 0.62).normalize();
    Panorama::painted([1024, 512], |direction| {
        let angle = direction.distance(sun);
        // The sun lights a white surface that faces it to about 0.9.
        let disc = 0.9 / (SUN_RADIUS * SUN_RADIUS) * smoothstep(1.2 * SUN_RADIUS, 0.8 * SUN_RADIUS, angle);
        let aureole = 0.012 / (0.008 + angle * angle);
        let above = ZENITH.lerp(HAZE, (-4.5 * direction.y.max(0.0)).exp()) + (disc + aureole) * SUNLIGHT;
        let below = EARTH.lerp(HAZE, 0.7 * (14.0 * direction.y.min(0.0)).exp());
        below.lerp(above, smoothstep(-0.01, 0.01, direction.y))
    })
}
