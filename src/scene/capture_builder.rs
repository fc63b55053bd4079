//! Packs splats into a capture, and makes a model of that.

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

use super::capture::MAX_TERMS;
use super::{
    Blend, Bounds, Capture, Contents, Geometry, Material, ModelAttributes, Part, Shading, Splat, Topology,
    Vertices, limits,
};
use crate::{Error, Result};

/// Beyond so many standard deviations, no splat shows.
const REACH: f32 = 3.5;
const SAMPLES: usize = 16_384;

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
