//! The environment's light in each direction of the sweep.

use std::f32::consts::PI;

use glam::{Mat3, Vec2, Vec3, Vec4};

use super::sweep::{DIRECTIONS, Moments, OCTANTS, Radiances, directions};
use crate::scene::{Panorama, luminance};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sky(pub [Radiances; OCTANTS]);

impl Sky {
    /// Each texel is shared among the nearest directions, so that a sun does not jump from one to the next as it turns.
    pub fn new(map: &Panorama, world_from_map: Mat3, intensity: f32) -> Self {
        let all = Vec::from_iter((0..OCTANTS).flat_map(directions));
        let (mut sums, [width, height]) = ([Vec4::ZERO; DIRECTIONS], map.size);
        for (light, index) in map.texels.iter().zip(0..) {
            let uv = (Vec2::new((index % width) as f32, (index / width) as f32) + 0.5)
                / Vec2::new(width as f32, height as f32);
            let travel = -(world_from_map * Panorama::direction(uv));
            let nearness: [f32; DIRECTIONS] = std::array::from_fn(|it| (20.0 * all[it].dot(travel)).exp());
            let area = (uv.y * PI).sin() / nearness.iter().sum::<f32>();
            sums.iter_mut()
                .zip(nearness)
                .for_each(|(sum, nearness)| *sum += light.extend(1.0) * area * nearness);
        }
        let radiance =
            |direction: usize, channel: usize| intensity * sums[direction][channel] / sums[direction].w;
        Self(std::array::from_fn(|octant| {
            [0, 1, 2].map(|channel| [0, 1, 2, 3].map(|it| radiance(4 * octant + it, channel)).into())
        }))
    }

    fn each_direction(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let radiance = |octant: usize, index: usize| Vec3::from(self.0[octant].map(|channel| channel[index]));
        (0..DIRECTIONS).map(move |it| (directions(it / 4)[it % 4], radiance(it / 4, it % 4)))
    }

    /// Its light where nothing is in the way.
    pub fn moments(&self) -> Moments {
        let moments = |(it, radiance): (Vec3, Vec3), channel: usize| {
            radiance[channel] * Vec4::new(1.0, it.x, it.y, it.z)
        };
        [0, 1, 2].map(|channel| {
            self.each_direction().map(|it| moments(it, channel)).sum::<Vec4>() / DIRECTIONS as f32
        })
    }

    /// The part of its mean luminance that comes from the brighter hemisphere, above or below.
    pub fn brighter_half(&self, up: Vec3) -> f32 {
        let from = |side: Vec3| {
            self.each_direction().filter(|it| it.0.dot(side) < 0.0).map(|it| luminance(it.1)).sum::<f32>()
        };
        from(up).max(from(-up)) / DIRECTIONS as f32
    }
}
