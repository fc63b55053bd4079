//! A grid of densities that gives a fog volume its shape.

use std::sync::{Arc, OnceLock};

use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use super::{Origin, Serial, cumulus, limits};
use crate::{Error, Result};

/// The number of cells of a grid along x, y and z, and its values with x running fastest.
pub(crate) type Cells = ([u32; 3], Vec<f32>);

/// A simulation may undershoot 0 by this share of its peak, which counts as 0.
const UNDERSHOOT: f32 = 1e-3;

/// A grid of numbers that multiply the density of a [`FogVolume`](crate::FogVolume). It fills the
/// volume's box, with its values at the cells' centres, interpolated linearly and held at the edges.
///
/// Clones share the cells, and a renderer uploads them once. Two maps are equal if one is a clone
/// of the other.
#[derive(Clone)]
pub struct DensityMap(pub(crate) Arc<Densities>);

pub(crate) struct Densities {
    pub origin: Origin,
    pub serial: Serial,
    /// The number of cells along x, y and z.
    pub size: [u32; 3],
    /// The densities as fractions of `peak`, with x running fastest.
    pub cells: Vec<f16>,
    pub peak: f32,
    /// The mean density as a fraction of `peak`.
    pub mean: f32,
}

type BuiltIn = (&'static str, fn() -> DensityMap);

impl DensityMap {
    pub(crate) const BUILT_IN: &[BuiltIn] = &[("cloud", Self::cloud), ("cumulus", Self::cumulus)];

    /// A cumulus with a flat base, from 0 to 1. It has its own proportions in a box of 8 by 5 by 6.
    pub fn cloud() -> Self {
        static CLOUD: OnceLock<DensityMap> = OnceLock::new();
        Self::built_in(&CLOUD, "cloud", 1)
    }

    /// A cloud like [`cloud`](Self::cloud) with twice the cells along each side, and finer puffs, for a close view.
    pub fn cumulus() -> Self {
        static CUMULUS: OnceLock<DensityMap> = OnceLock::new();
        Self::built_in(&CUMULUS, "cumulus", 2)
    }

    fn built_in(shared: &OnceLock<Self>, name: &'static str, cells_per_unit: u32) -> Self {
        shared.get().cloned().unwrap_or_else(|| {
            // The cloud is built outside the lock. A thread that waits in rayon may steal a job that needs the
            // same lock.
            let (size, cells) = cumulus::cells(cells_per_unit);
            let cloud = Self::of(size, &cells, Origin::BuiltIn(name));
            shared.get_or_init(|| cloud.expect("its cells are from 0 to 1")).clone()
        })
    }

    /// Your own grid of `size` cells along x, y and z. In `values`, x runs fastest and z slowest.
    ///
    /// Fails unless each side is 1 to 2,048, there is one value for each of at most 2²⁸ cells, and
    /// every value is finite and 0 or more.
    pub fn new(size: [u32; 3], values: &[f32]) -> Result<Self> {
        Self::of(size, values, Origin::Code)
    }

    /// Its cells along x, y and z.
    pub fn size(&self) -> [u32; 3] {
        self.0.size
    }

    /// Returns the number of cells.
    pub(crate) fn check_size(size: [u64; 3]) -> Result<usize> {
        let ([x, y, z], side, max) = (size, limits::GRID_SIDE, limits::GRID_CELLS);
        if size.iter().all(|length| (1..=side.into()).contains(length)) && x * y * z <= max {
            return Ok((x * y * z) as usize);
        }
        Err(Error::input(format!(
            "the grid has {x} by {y} by {z} cells along x, y and z; the limit is 1 to {side} a side, and {max} in all"
        )))
    }

    pub(crate) fn of(size: [u32; 3], values: &[f32], origin: Origin) -> Result<Self> {
        let count = Self::check_size(size.map(u64::from))?;
        if values.len() != count {
            return Err(Error::input(format!("a grid of {count} cells cannot have {} values", values.len())));
        }
        let largest = |values: &[f32]| values.iter().fold(0.0, |max: f32, &value| max.max(value));
        let peak = values.par_chunks(CHUNK).map(largest).reduce(|| 0.0, f32::max).min(limits::MAGNITUDE);
        let is_bad = |value: &f32| !(-UNDERSHOOT * peak..=limits::MAGNITUDE).contains(value);
        if let Some(index) = values.par_iter().position_first(is_bad) {
            let [width, height, _] = size.map(|side| side as usize);
            let (x, y, z) = (index % width, index / width % height, index / (width * height));
            return Err(Error::input(format!(
                "the cell [{z}][{y}][{x}] is {:?}; a density must be a number from 0 to {:e}",
                values[index],
                limits::MAGNITUDE
            )));
        }
        let (mut cells, scale) = (vec![f16::ZERO; count], peak.max(f32::MIN_POSITIVE).recip());
        let sums = cells.par_chunks_mut(CHUNK).zip(values.par_chunks(CHUNK)).map(|(cells, values)| {
            let shares: Vec<_> = values.iter().map(|value| value.max(0.0) * scale).collect();
            cells.convert_from_f32_slice(&shares);
            shares.iter().sum::<f32>()
        });
        // The partial sums are added in a fixed order, so that the picture is the same on every run.
        let mean = sums.collect::<Vec<_>>().into_iter().sum::<f32>() / count as f32;
        Ok(Self(Arc::new(Densities { origin, serial: Serial::next(), size, cells, peak, mean })))
    }
}

/// The cells that one thread takes at a time.
const CHUNK: usize = 1 << 14;

impl PartialEq for DensityMap {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for DensityMap {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "DensityMap({:?}, {:?})", self.0.origin, self.0.size)
    }
}
