//! A grid of densities that gives a fog volume its shape.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{DAffine3, UVec3, Vec3};
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use super::{Bounds, Origin, Serial, bonfire, cumulus, limits};
use crate::{Error, Result};

/// A simulation may undershoot 0 by this share of its peak, which counts as 0.
const UNDERSHOOT: f32 = 1e-3;

/// A grid of numbers for a [`FogVolume`](crate::FogVolume), with its values at the cells' centres, interpolated
/// linearly and held at the edges. It may stand for a numbered sequence of files.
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
    /// The stored cells, from 0 to 1, with x running fastest.
    pub cells: Vec<f16>,
    /// The values that a stored 0 and a stored 1 stand for.
    pub ends: [f32; 2],
    /// The mean of the stored cells.
    pub mean: f32,
    /// The least and the greatest value, of the whole sequence if there is one.
    pub range: [f32; 2],
    /// Why the values cannot multiply a density as they are.
    pub why_no_densities: Option<String>,
    /// Takes a cube of side 1 to where the grid's file puts it.
    pub file_from_box: DAffine3,
    /// What that cube then covers, over the whole sequence. An empty grid covers nothing.
    pub lasting_bounds: Bounds,
    /// Its name, and the names of all the grids in its file.
    pub name: Option<String>,
    pub names_in_file: Vec<String>,
    /// The program that wrote it has Z up.
    pub is_z_up: bool,
    pub sequence: Option<Sequence>,
    histogram: OnceLock<Vec<u32>>,
}

/// Numbered files, of which only the latest few are kept in memory.
pub(crate) struct Sequence {
    /// In rising order.
    pub numbers: Vec<u32>,
    pub read: Box<dyn Fn(u32) -> Result<DensityMap> + Send + Sync + UnwindSafe + RefUnwindSafe>,
    pub recent: Mutex<Vec<(u32, DensityMap)>>,
}

type BuiltIn = (&'static str, fn() -> DensityMap);

impl DensityMap {
    pub(crate) const BUILT_IN: &[BuiltIn] = &[
        ("cloud", Self::cloud),
        ("cumulus", Self::cumulus),
        ("flames", Self::flames),
        ("smoke", Self::smoke),
    ];

    /// A cumulus with a flat base, from 0 to 1. It has its own proportions in a box of 8 by 5 by 6.
    pub fn cloud() -> Self {
        static CLOUD: OnceLock<DensityMap> = OnceLock::new();
        Self::built_in(&CLOUD, "cloud", || cumulus::cells(1))
    }

    /// A cloud like [`cloud`](Self::cloud) with twice the cells along each side, and finer puffs, for a close view.
    pub fn cumulus() -> Self {
        static CUMULUS: OnceLock<DensityMap> = OnceLock::new();
        Self::built_in(&CUMULUS, "cumulus", || cumulus::cells(2))
    }

    /// The temperatures of a bonfire, from 0 to 1. It has its own proportions in a box of 2 by 4 by 2.
    pub fn flames() -> Self {
        static FLAMES: OnceLock<DensityMap> = OnceLock::new();
        Self::built_in(&FLAMES, "flames", bonfire::flames)
    }

    /// The smoke of that bonfire, from 0 to 1, for the same box.
    pub fn smoke() -> Self {
        static SMOKE: OnceLock<DensityMap> = OnceLock::new();
        Self::built_in(&SMOKE, "smoke", bonfire::smoke)
    }

    fn built_in(shared: &OnceLock<Self>, name: &'static str, make: fn() -> ([u32; 3], Vec<f32>)) -> Self {
        shared.get().cloned().unwrap_or_else(|| {
            // The grid is built outside the lock. A thread that waits in rayon may steal a job that needs the
            // same lock.
            let (size, cells) = make();
            let grid =
                Densities::new(size, &cells, Origin::BuiltIn(name)).expect("its cells are from 0 to 1");
            shared.get_or_init(|| Self(grid.into())).clone()
        })
    }

    /// Your own grid of `size` cells along x, y and z. In `values`, x runs fastest and z slowest.
    ///
    /// Fails unless each side is 1 to 2,048, there is one value for each of at most 2²⁸ cells, and
    /// every value is finite and 0 or more.
    pub fn new(size: [u32; 3], values: &[f32]) -> Result<Self> {
        Self::of_measurements(size, values)?.checked(true)
    }

    /// As [`new`](Self::new), but the values may be negative. Such a grid suits a `color_map` or a `temperature_map`.
    pub fn of_measurements(size: [u32; 3], values: &[f32]) -> Result<Self> {
        Ok(Self(Densities::new(size, values, Origin::Code)?.into()))
    }

    pub(crate) fn checked(self, needs_densities: bool) -> Result<Self> {
        match (self.0.why_no_densities.as_ref().filter(|_| needs_densities), &self.0.origin) {
            (Some(why), Origin::File(path)) => Err(Error::input(why).within(path.display())),
            (Some(why), _) => Err(Error::input(why)),
            (None, _) => Ok(self),
        }
    }

    /// The grid at so many frames after the start of its sequence. The first and the last file hold beyond the ends.
    pub(crate) fn frame_at(&self, frames: f64) -> Result<Self> {
        // A shutter may be open across the change from one frame to the next.
        const KEPT: usize = 2;
        let Some(Sequence { numbers, read, recent }) = &self.0.sequence else { return Ok(self.clone()) };
        // A frame's own time may have been rounded down.
        let wanted = numbers[0].saturating_add((frames + 1e-4) as u32);
        let number = numbers[numbers.partition_point(|&number| number <= wanted) - 1];
        let recent = || recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, frame)) = recent().iter().find(|(known, _)| *known == number) {
            return Ok(frame.clone());
        }
        let frame = read(number)?;
        let mut recent = recent();
        recent.truncate(KEPT - 1);
        recent.insert(0, (number, frame.clone()));
        Ok(frame)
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
}

impl Densities {
    /// Fails if a value is not finite.
    pub fn new(size: [u32; 3], values: &[f32], origin: Origin) -> Result<Self> {
        let count = DensityMap::check_size(size.map(u64::from))?;
        if values.len() != count {
            return Err(Error::input(format!("a grid of {count} cells cannot have {} values", values.len())));
        }
        let first_outside = |least: f32| {
            let index =
                values.par_iter().position_first(|value| !(least..=limits::MAGNITUDE).contains(value))?;
            let [width, height, _] = size.map(|side| side as usize);
            let (x, y, z) = (index % width, index / width % height, index / (width * height));
            Some(format!("the cell [{z}][{y}][{x}] is {:?}", values[index]))
        };
        if let Some(cell) = first_outside(-limits::MAGNITUDE) {
            return Err(Error::input(format!(
                "{cell}; a cell must be a number within ±{:e}",
                limits::MAGNITUDE
            )));
        }
        let wider = |[least, greatest]: [f32; 2], [low, high]: [f32; 2]| [least.min(low), greatest.max(high)];
        let range_of =
            |values: &[f32]| values.iter().map(|&value| [value; 2]).fold([f32::MAX, f32::MIN], wider);
        let [least, peak] =
            values.par_chunks(CHUNK).map(range_of).reduce_with(wider).expect("there is a cell");
        let undershoot = -UNDERSHOOT * peak.max(0.0);
        let negative = if least < undershoot { first_outside(undershoot) } else { None };
        // The 11 bits of a cell would not resolve a narrow range that lies far from 0.
        let low = if negative.is_some() || (0.9 * peak < least && least < peak) { least } else { 0.0 };

        let (mut cells, scale) = (vec![f16::ZERO; count], (peak - low).max(f32::MIN_POSITIVE).recip());
        let sums = cells.par_chunks_mut(CHUNK).zip(values.par_chunks(CHUNK)).map(|(cells, values)| {
            let shares: Vec<_> = values.iter().map(|value| (value - low).max(0.0) * scale).collect();
            cells.convert_from_f32_slice(&shares);
            shares.iter().sum::<f32>()
        });
        // The partial sums are added in a fixed order, so that the picture is the same on every run.
        let mean = sums.collect::<Vec<_>>().into_iter().sum::<f32>() / count as f32;
        let sides = UVec3::from(size).as_vec3();
        Ok(Self {
            origin,
            serial: Serial::next(),
            size,
            cells,
            ends: [low, peak],
            mean,
            range: [least.max(low), peak],
            why_no_densities: negative
                .map(|cell| format!("{cell}; without a `color_map`, a density must be 0 or more")),
            file_from_box: DAffine3::from_scale(sides.as_dvec3()),
            lasting_bounds: Bounds { min: -0.5 * sides, max: 0.5 * sides },
            name: None,
            names_in_file: Vec::new(),
            is_z_up: false,
            sequence: None,
            histogram: OnceLock::new(),
        })
    }

    /// What a cell with `value` would store.
    pub fn stored(&self, value: f32) -> f32 {
        let [low, high] = self.ends;
        ((value - low) / if high > low { high - low } else { 1.0 }).clamp(-1e18, 1e18)
    }

    /// The value of a stored 0, as a fraction of the peak.
    pub fn floor(&self) -> f32 {
        if self.ends[0] > 0.0 { self.ends[0] / self.ends[1] } else { 0.0 }
    }

    /// Interpolates the stored cells at a point of the cube from -0.5 to 0.5.
    pub fn stored_at(&self, point: Vec3) -> f32 {
        let size = UVec3::from(self.size);
        let place = ((point + 0.5) * size.as_vec3() - 0.5).clamp(Vec3::ZERO, (size - 1).as_vec3());
        let (low, along) = (place.as_uvec3(), place - place.as_uvec3().as_vec3());
        let high = (low + 1).min(size - 1);
        let mix = |from: f32, to: f32, along: f32| from + (to - from) * along;
        let in_row = |y: u32, z: u32| {
            let row = &self.cells[((z * size.y + y) * size.x) as usize..];
            mix(row[low.x as usize].to_f32_const(), row[high.x as usize].to_f32_const(), along.x)
        };
        let in_slice = |z| mix(in_row(low.y, z), in_row(high.y, z), along.y);
        mix(in_slice(low.z), in_slice(high.z), along.z)
    }

    /// How many of up to a million evenly spread cells lie in each of 256 equal parts of the stored range.
    pub fn histogram(&self) -> &[u32] {
        self.histogram.get_or_init(|| {
            let (mut counts, count) = (vec![0; 256], self.cells.len());
            // A stride that shares a factor with the sides would visit only some of the planes.
            let stride = (count.div_ceil(1 << 20)..).find(|&it| {
                (2..=it).all(|factor| !it.is_multiple_of(factor) || !count.is_multiple_of(factor))
            });
            for cell in self.cells.iter().step_by(stride.expect("some prime is no factor")) {
                counts[((cell.to_f32() * 256.0) as usize).min(255)] += 1;
            }
            counts
        })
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
