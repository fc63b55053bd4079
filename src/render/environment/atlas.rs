//! All of an environment in one image, so that it takes one sampler:
//!
//! ```text
//! [ blurred 1      ][ 2    ][ 3 ][4][5][6][7][8][albedo][lights]
//! [ the panorama itself                                        ]
//! ```
//!
//! Each panorama has a border of one texel, so that filtering wraps around it and crosses its poles.

use std::borrow::Cow;

use glam::Vec3;
use half::f16;
use half::slice::HalfFloatSliceExt;

use super::resample::resampled;
use super::{albedo, lights, prefilter};
use crate::render::pipeline::constants::{
    ATLAS_ALBEDO_X, ATLAS_LIGHTS_X, ATLAS_PANORAMA_Y, LIGHT_TABLE_SIDE, TABLE_SIDE,
};
use crate::scene::{Panorama, encode_srgb};

/// A sun may overflow a half float, so the whole map is scaled to stay below this.
const MAX_HALF_FLOAT: f32 = 60000.0;

pub struct Atlas {
    pub size: [u32; 2],
    /// RGBA half floats.
    pub texels: Vec<f16>,
    /// A low-resolution copy of the map, for lighting the fog.
    pub coarse: Option<Panorama>,
    pub scales: AtlasScales,
}

#[derive(Clone, Copy, Default)]
pub struct AtlasScales {
    pub panorama_size: [u32; 2],
    /// Multiplies the atlas's values to give the map's radiance.
    pub scale: f32,
    /// The map's luminance, summed over the sphere.
    pub power: f32,
    /// The mean radiance over the sphere.
    pub mean: Vec3,
}

impl Atlas {
    /// An atlas with only the albedo table, for a scene that has no environment.
    pub fn without_map() -> Self {
        Self::with_room_for([0, 0])
    }

    /// Halves the panorama until no side of the atlas exceeds `limit`. With `gamma`, the atlas holds
    /// sRGB-encoded values, as textures do in that colour space.
    pub fn new(map: &Panorama, limit: u32, gamma: bool) -> Self {
        let mut size = map.size;
        while size[0] + 2 > limit || size[1] + 2 + ATLAS_PANORAMA_Y > limit {
            size = size.map(|side| side.div_ceil(2));
        }
        let mut map = if size == map.size { Cow::Borrowed(map) } else { Cow::Owned(resampled(map, size)) };
        if gamma {
            map.to_mut().texels.iter_mut().for_each(|light| *light = light.map(encode_srgb));
        }
        let (levels, (directions, power)) =
            rayon::join(|| prefilter::blurred_levels(&map), || lights::table(&map));
        let scale = (map.texels.iter().fold(Vec3::ZERO, |max, &light| max.max(light)).max_element()
            / MAX_HALF_FLOAT)
            .max(1.0);
        let mean = levels.last().map_or(Vec3::ZERO, |smallest| resampled(smallest, [1, 1]).texels[0]);

        let mut atlas = Self {
            scales: AtlasScales { panorama_size: size, scale, power, mean },
            coarse: levels.first().map(super::scattering::coarse),
            ..Self::with_room_for(size)
        };
        let mut left = 0;
        for level in &levels {
            atlas.put_with_border(level, [left, 0]);
            left += level.size[0] + 2;
        }
        debug_assert_eq!(left, ATLAS_ALBEDO_X);
        atlas.put_table(&directions, ATLAS_LIGHTS_X);
        atlas.put_with_border(&map, [0, ATLAS_PANORAMA_Y]);
        atlas
    }

    fn with_room_for([width, height]: [u32; 2]) -> Self {
        let size = [
            (width + 2).max(ATLAS_LIGHTS_X + LIGHT_TABLE_SIDE),
            if height == 0 { TABLE_SIDE } else { ATLAS_PANORAMA_Y + height + 2 },
        ];
        let texels = bytemuck::zeroed_vec(4 * size[0] as usize * size[1] as usize);
        let mut atlas = Self { size, texels, coarse: None, scales: AtlasScales::default() };
        atlas.put_table(albedo::table(), ATLAS_ALBEDO_X);
        atlas
    }

    fn put_table(&mut self, table: &Panorama, left: u32) {
        for (row, y) in table.texels.chunks(table.size[0] as usize).zip(0..) {
            self.put_row([left, y], row.iter().copied());
        }
    }

    fn put_with_border(&mut self, panorama: &Panorama, [left, top]: [u32; 2]) {
        let ([width, height], dimming) = (panorama.size.map(|side| side as usize), self.scales.scale.recip());
        for y in 0..height + 2 {
            let row = &panorama.texels[(y.clamp(1, height) - 1) * width..][..width];
            let shift = if y == 0 || y > height { width / 2 } else { 0 };
            let wrapped = row.iter().cycle().skip(width - 1 + shift).take(width + 2);
            self.put_row([left, top + y as u32], wrapped.map(|light| dimming * light));
        }
    }

    fn put_row(&mut self, [x, y]: [u32; 2], row: impl Iterator<Item = Vec3>) {
        let row: Vec<_> = row.map(|texel| texel.extend(1.0)).collect();
        let (floats, start) =
            (bytemuck::cast_slice(&row), 4 * (y as usize * self.size[0] as usize + x as usize));
        self.texels[start..][..floats.len()].convert_from_f32_slice(floats);
    }
}
