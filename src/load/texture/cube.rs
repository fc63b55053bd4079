//! The faces of a cube map, and the latitude-longitude texture that is made of them.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use image::{RgbaImage, imageops};

use super::cost::blank_image;
use super::size::level_size;
use crate::Result;

/// The size of the texture that is made of one picture or of six `faces`.
pub(super) fn texture_size([width, height]: [u32; 2], faces: u32) -> [u32; 2] {
    if faces == 6 { [width.saturating_mul(4), width.saturating_mul(2)] } else { [width, height] }
}

/// The face that a direction meets, and where, from 0 to 1.
pub(super) fn on_cube(toward: Vec3) -> (usize, Vec2) {
    let (axis, Vec3 { x, y, z }) = (toward.abs().max_position(), toward);
    let face = 2 * axis + usize::from(toward[axis] < 0.0);
    let right_and_down = Vec2::from([[-z, -y], [z, -y], [x, z], [x, -z], [x, -y], [-x, -y]][face]);
    (face, (0.5 + 0.5 * right_and_down / toward[axis].abs()).clamp(Vec2::ZERO, Vec2::ONE))
}

/// Each mip level of a cube map as a latitude-longitude picture, which the built-in sphere wraps up again.
pub(super) fn unwrapped(faces: &[Vec<RgbaImage>]) -> Result<Vec<RgbaImage>> {
    let size = texture_size(faces[0][0].dimensions().into(), 6);
    let unwrap = |level: usize| {
        let [width, height] = level_size(size, level as u32);
        let mut image = blank_image([width, height])?;
        for (column, row, pixel) in image.enumerate_pixels_mut() {
            let longitude = ((column as f32 + 0.5) / width as f32 - 0.5) * TAU;
            let (ring, y) = ((row as f32 + 0.5) / height as f32 * PI).sin_cos();
            // Cube maps are left-handed, and such a scene mirrors the sphere.
            let (x, z) = (ring * longitude.sin(), -ring * longitude.cos());
            let (face, uv) = on_cube(Vec3::new(x, y, z));
            *pixel = imageops::sample_bilinear(&faces[face][level], uv.x, uv.y).unwrap_or(*pixel);
        }
        Ok(image)
    };
    (0..faces[0].len()).map(unwrap).collect()
}
