//! Single scattering of the environment's light by fog.

use glam::{Vec2, Vec3};

use super::resample::{band_area, resampled};
use crate::scene::Panorama;

const SIZE: [u32; 2] = [64, 32];

/// Downsamples a map to the resolution that a phase function needs.
pub fn coarse(map: &Panorama) -> Panorama {
    resampled(map, SIZE)
}

/// A [`coarse`] map, convolved with the phase function of Henyey and Greenstein. Its columns stand on
/// the borders between the map's, with the first again after the last, so that no filter needs to wrap.
pub fn scattered(map: &Panorama, anisotropy: f32) -> Panorama {
    let [width, height] = map.size;
    let source = |(&light, index): (&Vec3, u32)| {
        let (x, y) = ((index % width) as f32, (index / width) as f32);
        let toward = Panorama::direction((Vec2::new(x, y) + 0.5) / Vec2::new(width as f32, height as f32));
        (toward, band_area(y / height as f32, (y + 1.0) / height as f32), light)
    };
    let sources: Vec<_> = map.texels.iter().zip(0..).map(source).collect();
    let rotation = glam::Quat::from_rotation_y(std::f32::consts::PI / width as f32);
    let Panorama { texels, .. } = Panorama::painted(map.size, |direction| {
        let (direction, g) = (rotation * direction, anisotropy);
        let weighted = |&(toward, area, light): &(Vec3, f32, Vec3)| {
            let base = (1.0 + g * g - 2.0 * g * direction.dot(toward)).max(1e-4);
            light.extend(1.0) * (area / (base * base.sqrt()))
        };
        let sum: glam::Vec4 = sources.iter().map(weighted).sum();
        sum.truncate() / sum.w
    });
    let rows = texels.chunks(width as usize).flat_map(|row| row.iter().chain(&row[..1]));
    Panorama { size: [width + 1, height], texels: rows.copied().collect() }
}
