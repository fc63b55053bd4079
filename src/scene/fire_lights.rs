//! The point lights through which a fire lights its smoke and what stands near.

use std::f32::consts::PI;

use glam::{UVec3, Vec3};

use super::{Light, LightKind, PlacedVolume, limits, luminance};

/// Each light stands for an equal part of the fire's power, from one end of the fire to the other.
const LIGHTS: usize = 3;
/// The fire is sampled on a grid with this many cells a side.
const SIDE: u32 = 20;
const STRIDES: [u32; 3] = [1, SIDE, SIDE * SIDE];

struct Sample {
    /// Relative to the fire's centre.
    offset: Vec3,
    /// The radiant intensity that leaves the smoke.
    intensity: Vec3,
    /// The fraction of the light that does so.
    escaping: f32,
}

impl PlacedVolume {
    /// The lights of this fire. With `self_shadow`, `smoke` dims them as it dims any light, which they make up for.
    pub(crate) fn fire_lights(&self, smoke: &Self, self_shadow: bool) -> [Light; LIGHTS] {
        let samples = if self.is_empty() { Vec::new() } else { self.samples(smoke) };
        let total: f32 = samples.iter().map(|sample| luminance(sample.intensity)).sum();
        std::array::from_fn(|light| {
            let (start, end) =
                (total * light as f32 / LIGHTS as f32, total * (light + 1) as f32 / LIGHTS as f32);
            let (mut before, mut intensity, mut centre, mut square, mut escaping) =
                (0.0, Vec3::ZERO, Vec3::ZERO, 0.0, 0.0);
            // A whole layer of samples is shared out, so that each light lies in the middle of the flame.
            for layer in samples.chunks((SIDE * SIDE) as usize) {
                let power: f32 = layer.iter().map(|sample| luminance(sample.intensity)).sum();
                let share =
                    (end.min(before + power) - start.max(before)).max(0.0) / power.max(f32::MIN_POSITIVE);
                before += power;
                for sample in layer.iter().filter(|_| share > 0.0) {
                    let weight = share * luminance(sample.intensity) / (end - start);
                    intensity += share * sample.intensity;
                    centre += weight * sample.offset;
                    square += weight * sample.offset.length_squared();
                    escaping += weight * sample.escaping;
                }
            }
            // Within the flame, the light does not follow the inverse square.
            let radius_squared =
                (square - centre.length_squared()).max((self.sides().max_element() / SIDE as f32).powi(2));
            let gain = if self_shadow { escaping.clamp(0.25, 1.0).recip() } else { 1.0 };
            let color = (intensity * gain / PI).min(Vec3::splat(limits::MAGNITUDE));
            let mut light = Light::default().with_kind(LightKind::Point).with_color(color.to_array());
            light.move_to(self.centre + centre.as_dvec3());
            light.with_attenuation([radius_squared, 0.0, 1.0])
        })
    }

    /// The layers of the samples follow each other along the fire's longest side.
    fn samples(&self, smoke: &Self) -> Vec<Sample> {
        let (offset_from_fire, sides) = (self.offset_from_volume(self.centre), self.sides());
        let axes = [1, 2, 0].map(|step| (sides.max_position() + step) % 3);
        let cells = (0..SIDE.pow(3)).map(|index| UVec3::from(STRIDES.map(|stride| index / stride % SIDE)));
        let points = Vec::from_iter(cells.map(|cell| {
            let mut point = Vec3::ZERO;
            (0..3).for_each(|axis| point[axes[axis]] = (cell[axis] as f32 + 0.5) / SIDE as f32 - 0.5);
            point
        }));

        // The light that escapes is the mean of the transmittances along both ways of each axis.
        let mut escaping = vec![f32::from(smoke.is_empty()); points.len()];
        if !smoke.is_empty() {
            let smoke_from_fire = smoke.volume_from_offset(self.centre) * offset_from_fire;
            let absorption = smoke.density
                * luminance(smoke.medium.extinction * (1.0 - smoke.medium.albedo).max(Vec3::ZERO));
            let absorptions = Vec::from_iter(
                points.iter().map(|&it| absorption * smoke.share_at(smoke_from_fire.transform_point3(it))),
            );
            for (stride, axis) in STRIDES.into_iter().zip(axes) {
                for first in (0..SIDE.pow(3)).filter(|index| (index / stride).is_multiple_of(SIDE)) {
                    let line = || (0..SIDE).map(|step| (first + step * stride) as usize);
                    let depth_of = |cell: usize| absorptions[cell] * sides[axis] / SIDE as f32;
                    let (whole, mut before) = (line().map(depth_of).sum::<f32>(), 0.0);
                    for cell in line() {
                        let depth = before + 0.5 * depth_of(cell);
                        escaping[cell] += ((-depth).exp() + (depth - whole).min(0.0).exp()) / 6.0;
                        before += depth_of(cell);
                    }
                }
            }
        }
        let size = sides / SIDE as f32;
        let sample = |(point, escaping): (Vec3, f32)| Sample {
            offset: offset_from_fire.transform_point3(point),
            intensity: escaping * self.glow_at(point) * size.x * size.y * size.z,
            escaping,
        };
        points.into_iter().zip(escaping).map(sample).collect()
    }
}
