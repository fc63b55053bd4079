//! A capture: a set of Gaussian splats, packed as `shaders/passes/project_splats.comp` reads them.
//!
//! A model holds a capture as a geometry of points, which are a sample of its centres. So it is placed, copied, culled and
//! framed as any other part is.

use glam::{Quat, Vec3, Vec4};
use half::f16;
use rayon::prelude::*;

use super::{Bounds, limits};

/// The terms of spherical harmonics up to degree 3.
pub(super) const MAX_TERMS: usize = 16;
/// The value of the first term's basis function.
const CONSTANT_BASIS: f32 = 0.282_094_8;
/// A scale's logarithm is stored as a signed fraction of this.
const MAX_LOG_SCALE: f32 = 32.0;
/// The words before a splat's harmonics: 3 for its centre, 2 for its opacity and scales, and 2 for its rotation.
const SHAPE_WORDS: usize = 7;

/// One splat, while a file is read.
pub(crate) struct Splat {
    pub centre: Vec3,
    pub log_scale: Vec3,
    /// Of any length.
    pub rotation: Quat,
    pub opacity: f32,
    pub harmonics: [Vec3; MAX_TERMS],
}

impl Splat {
    /// An opaque splat of size 1 at the origin, which looks the same from all sides.
    pub fn of_color(color: Vec3) -> Self {
        let mut harmonics = [Vec3::ZERO; MAX_TERMS];
        harmonics[0] = (color - 0.5) / CONSTANT_BASIS;
        Self { centre: Vec3::ZERO, log_scale: Vec3::ZERO, rotation: Quat::IDENTITY, opacity: 1.0, harmonics }
    }

    /// Sets the terms from `first` on. Those above degree 3 are left out.
    #[inline]
    pub fn with_harmonics(mut self, terms: impl Iterator<Item = Vec3>, first: usize) -> Self {
        self.harmonics[first..].iter_mut().zip(terms).for_each(|(own, term)| *own = term);
        self
    }

    /// Training leaves a few splats with numbers that are not finite.
    pub(super) fn is_sound(&self, terms: usize) -> bool {
        self.centre.abs().cmple(Vec3::splat(limits::MAGNITUDE)).all()
            && self.log_scale.cmple(Vec3::splat(limits::MAGNITUDE.ln())).all()
            && self.rotation.is_finite()
            && !self.opacity.is_nan()
            && self.harmonics[..terms].iter().all(|term| term.is_finite())
    }

    pub(super) fn pack(&self, terms: usize, words: &mut [u32]) {
        let snorm = |fraction: f32| (32_767.0 * fraction.clamp(-1.0, 1.0)).round() as i16 as u16;
        let half = |number: f32| f16::from_f32(number.clamp(-1e4, 1e4)).to_bits();
        let (centre, rest) = words.split_at_mut(3);
        centre.copy_from_slice(&self.centre.to_array().map(f32::to_bits));
        let halves: &mut [u16] = bytemuck::cast_slice_mut(rest);
        // SOG's opacities go up to 1.56.
        halves[0] = snorm(self.opacity.max(0.0) / 2.0);
        halves[1..4].copy_from_slice(&(self.log_scale / MAX_LOG_SCALE).to_array().map(snorm));
        halves[4..8].copy_from_slice(&Vec4::from(self.rotation).normalize_or(Vec4::W).to_array().map(snorm));
        for (place, term) in halves[8..].as_chunks_mut().0.iter_mut().zip(&self.harmonics[..terms]) {
            *place = term.to_array().map(half);
        }
    }
}

pub(crate) struct Capture {
    pub words: Vec<u32>,
    /// Of its spherical harmonics, up to 3.
    pub degree: u32,
    /// The variance of the screen filter that it was trained with, in square pixels, if it was antialiased.
    pub antialiasing: Option<f32>,
    /// Its colours are linear light, and not sRGB.
    pub is_linear: bool,
    /// The bounds of its subject, without stray splats and distant surroundings.
    pub core: Bounds,
}

impl Capture {
    /// The filter of Mip-Splatting (Yu et al. 2024), which the files that are marked as antialiased were trained with.
    pub const MIP_FILTER: f32 = 0.1;

    pub(super) fn terms(&self) -> usize {
        (self.degree as usize + 1).pow(2)
    }

    /// The words of one splat.
    pub fn stride(&self) -> usize {
        SHAPE_WORDS + (3 * self.terms()).div_ceil(2)
    }

    pub fn count(&self) -> usize {
        self.words.len() / self.stride()
    }

    /// Each splat's centre, and its largest standard deviation.
    pub fn spheres(&self) -> impl IndexedParallelIterator<Item = (Vec3, f32)> {
        self.words.par_chunks_exact(self.stride()).map(|words| {
            let [_, x, y, z]: [i16; 4] = bytemuck::cast([words[3], words[4]]);
            let log_scale = f32::from(x.max(y).max(z)) * (MAX_LOG_SCALE / 32_767.0);
            (Vec3::from(std::array::from_fn(|axis| f32::from_bits(words[axis]))), log_scale.exp())
        })
    }
}
