//! Latitude-longitude pictures.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use rayon::prelude::*;

/// A latitude-longitude picture of linear light, in rows from the top.
#[derive(Clone)]
pub(crate) struct Panorama {
    pub size: [u32; 2],
    pub texels: Vec<Vec3>,
}

impl Panorama {
    /// `light` is given the direction of each texel's centre.
    pub fn painted(size: [u32; 2], light: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let [width, height] = size.map(|side| side as usize);
        let centre = |index: usize, count: usize| (index as f32 + 0.5) / count as f32;
        let equator: Vec<_> = (0..width).map(|x| Self::direction(Vec2::new(centre(x, width), 0.5))).collect();
        let mut texels = vec![Vec3::ZERO; width * height];
        texels.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            let (ring, up) = (centre(y, height) * PI).sin_cos();
            row.iter_mut().zip(&equator).for_each(|(texel, level)| *texel = light((ring * level).with_y(up)));
        });
        Self { size, texels }
    }

    /// The inverse of `panorama_uv` in shaders/lib/environment.glsl.
    pub fn direction(uv: Vec2) -> Vec3 {
        let ((z, x), (ring, y)) = (((uv.x - 0.5) * TAU).sin_cos(), (uv.y * PI).sin_cos());
        Vec3::new(ring * x, y, ring * z)
    }
}
