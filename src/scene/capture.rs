//! A capture: a set of Gaussian splats, packed as `shaders/passes/project_splats.comp` reads them.
//!
//! A model holds a capture as a geometry of points, which are a sample of its centres. So it is placed, copied, culled and
//! framed as any other part is.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};
use half::f16;
use rayon::prelude::*;

use super::{
    Blend, Bounds, Contents, Geometry, Material, ModelAttributes, Part, Shading, Topology, Vertices, limits,
};
use crate::{Error, Result};

/// The terms of spherical harmonics up to degree 3.
const MAX_TERMS: usize = 16;
/// The value of the first term's basis function.
const CONSTANT_BASIS: f32 = 0.282_094_8;
/// A scale's logarithm is stored as a signed fraction of this.
const MAX_LOG_SCALE: f32 = 32.0;
/// The words before a splat's harmonics: 3 for its centre, 2 for its opacity and scales, and 2 for its rotation.
const SHAPE_WORDS: usize = 7;
/// Beyond so many standard deviations, no splat shows.
const REACH: f32 = 3.5;
const SAMPLES: usize = 16_384;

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
    fn is_sound(&self, terms: usize) -> bool {
        self.centre.abs().cmple(Vec3::splat(limits::MAGNITUDE)).all()
            && self.log_scale.cmple(Vec3::splat(limits::MAGNITUDE.ln())).all()
            && self.rotation.is_finite()
            && !self.opacity.is_nan()
            && self.harmonics[..terms].iter().all(|term| term.is_finite())
    }

    fn pack(&self, terms: usize, words: &mut [u32]) {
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

    fn terms(&self) -> usize {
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

pub(crate) struct CaptureBuilder {
    pub capture: Capture,
    unsound: usize,
}

impl CaptureBuilder {
    /// Fails if `count` is past the limit. Each splat has `terms` spherical harmonics.
    pub fn new(count: u64, terms: usize) -> Result<Self> {
        if count > limits::SPLATS {
            return Err(Error::input(format!("has {count} splats; the limit is {}", limits::SPLATS)));
        }
        let degree = terms.clamp(1, MAX_TERMS).isqrt() as u32 - 1;
        let mut capture =
            Capture { words: Vec::new(), degree, antialiasing: None, is_linear: false, core: Bounds::EMPTY };
        capture.words.try_reserve_exact(count as usize * capture.stride()).map_err(Error::input)?;
        Ok(Self { capture, unsound: 0 })
    }

    /// Adds `count` splats, which `splat_at` gives by their indices from 0.
    pub fn extend(&mut self, count: usize, splat_at: impl Fn(usize) -> Splat + Sync) {
        const BLOCK: usize = 2048;
        let (stride, terms) = (self.capture.stride(), self.capture.terms());
        let block = |first: usize| {
            let mut words = Vec::with_capacity(BLOCK * stride);
            for splat in (first..count.min(first + BLOCK)).map(&splat_at).filter(|it| it.is_sound(terms)) {
                let start = words.len();
                words.resize(start + stride, 0);
                splat.pack(terms, &mut words[start..]);
            }
            words
        };
        let before = self.capture.count();
        for firsts in Vec::from_iter((0..count).step_by(BLOCK)).chunks(64) {
            let blocks: Vec<_> = firsts.par_iter().map(|&first| block(first)).collect();
            blocks.iter().for_each(|words| self.capture.words.extend_from_slice(words));
        }
        self.unsound += before + count - self.capture.count();
    }

    pub fn into_geometry(self, warn: impl FnOnce(String)) -> Result<Geometry> {
        let Self { mut capture, unsound } = self;
        let problem = format!(
            "{unsound} of its {} splats have numbers that are not finite, or too large",
            unsound + capture.count()
        );
        if unsound > capture.count() {
            return Err(Error::input(format!("it is damaged: {problem}")));
        } else if unsound > 0 {
            warn(format!("{problem}, and are left out"));
        }
        // The step is odd, so that it does not keep to one column of a grid.
        let sample: Vec<_> = capture.spheres().step_by((capture.count() / SAMPLES) | 1).collect();
        capture.core = core_of(sample.clone());
        let reach = |(centre, size): (Vec3, f32)| Bounds::around([centre]).grown(Vec3::splat(REACH * size));
        let Bounds { min, max } = capture.spheres().map(reach).reduce(|| Bounds::EMPTY, Bounds::union);
        let limit = Vec3::splat(limits::MAGNITUDE);
        let bounds = Bounds { min: min.max(-limit), max: max.min(limit) };

        let positions = Vec::from_iter(sample.into_iter().map(|(centre, _)| centre.to_array()));
        let attributes = ModelAttributes {
            topology: Topology::Points,
            capture: Some(Arc::new(capture)),
            ..Default::default()
        };
        Ok(Geometry::new(Vertices::default().with_positions(positions), attributes)?.reaching_to(bounds))
    }

    /// A model with nothing but this capture.
    pub fn into_contents(self, warn: impl FnOnce(String)) -> Result<Contents> {
        let geometry = self.into_geometry(warn)?;
        let parts = (!geometry.bounds.is_empty()).then(|| Part::new(geometry, Material::of_captures()));
        Ok(Contents { parts: Vec::from_iter(parts), is_right_handed: true, ..Contents::default() })
    }
}

impl Material {
    /// Splats have no material. This one makes the rest of the renderer treat them as a blended surface.
    pub(crate) fn of_captures() -> Self {
        Self::default().with_shading(Shading::Unlit).with_blend(Blend::Alpha)
    }
}

/// A capture's subject was photographed from close by, so it has the smaller splats. This finds the box around most of those,
/// and takes in the splats that lie near it.
fn core_of(mut spheres: Vec<(Vec3, f32)>) -> Bounds {
    spheres.sort_by(|a, b| a.1.total_cmp(&b.1));
    let Some(&(_, usual_size)) = spheres.get(spheres.len() / 2) else { return Bounds::EMPTY };
    let small = &spheres[..spheres.partition_point(|&(_, size)| size <= 1.5 * usual_size)];
    let mut most = Bounds::EMPTY;
    for axis in 0..3 {
        let mut places = Vec::from_iter(small.iter().map(|(centre, _)| centre[axis]));
        places.sort_by(f32::total_cmp);
        let skipped = places.len() / 25;
        (most.min[axis], most.max[axis]) = (places[skipped], places[places.len() - 1 - skipped]);
    }
    let near = most.grown(Vec3::splat(0.35 * most.longest_side()));
    let centres = spheres.iter().map(|&(centre, _)| centre).filter(|&centre| near.contains(centre));
    Bounds::around(centres).grown(Vec3::splat(2.0 * usual_size))
}
