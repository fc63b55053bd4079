//! The scene's density maps as one 3D image, in which they follow each other along z.

use std::borrow::Cow;
use std::sync::Arc;

use ash::vk::{Format, ImageUsageFlags as Use};
use glam::USizeVec3;
use half::f16;
use rayon::prelude::*;

use super::Uploader;
use crate::gpu::{Device, ImageDescription, ImageView};
use crate::scene::{PlacedVolume, Serial, limits};
use crate::{DensityMap, Result};

/// Empty-space skipping works in blocks of `BLOCK` cells a side, up to `FARTHEST_BLOCK` blocks away.
const BLOCK: usize = 4;
const FARTHEST_BLOCK: u8 = 12;

pub struct DeviceDensityMaps {
    pub image: Arc<ImageView>,
    places: Vec<Place>,
    /// Some maps were downsampled to fit the device's limits.
    pub are_coarser: bool,
}

#[derive(Clone, Copy)]
pub struct Place {
    serial: Serial,
    pub size: USizeVec3,
    pub first_slice: usize,
}

impl DeviceDensityMaps {
    /// Uploads the scene's maps, or returns `last` if that is still valid. Returns `None` if there are no maps.
    pub fn of(
        volumes: &[PlacedVolume],
        last: Option<Self>,
        device: &Arc<Device>,
        uploads: &mut Uploader,
    ) -> Result<Option<Self>> {
        let mut maps: Vec<&DensityMap> = Vec::new();
        for map in volumes.iter().filter_map(|volume| volume.map.as_ref()) {
            if !maps.contains(&map) {
                maps.push(map);
            }
        }
        let serials = || maps.iter().map(|map| map.0.serial);
        let last = last.filter(|last| last.places.iter().map(|place| place.serial).eq(serials()));
        if last.is_some() || maps.is_empty() {
            return Ok(last);
        }

        let mut grids: Vec<_> = maps.iter().map(|map| Cells::of(map)).collect();
        let mut are_coarser = false;
        let size = loop {
            let stack = |all: USizeVec3, grid: &Cells| all.max(grid.size).with_z(all.z + grid.size.z);
            let size = grids.iter().fold(USizeVec3::ZERO, stack);
            if size.max_element() <= device.capabilities.max_grid_side as usize
                && size.element_product() as u64 <= limits::GRID_CELLS
            {
                break size;
            }
            let axis = size.max_position();
            let largest = grids.iter_mut().max_by_key(|grid| grid.size[axis]).expect("there is a map");
            (*largest, are_coarser) = (largest.halved(axis), true);
        };

        let (mut texels, mut places, mut first_slice) =
            (vec![f16::ZERO; size.element_product()], Vec::new(), 0);
        for (grid, serial) in grids.iter().zip(serials()) {
            grid.write_with_clearance(&mut texels[first_slice * size.x * size.y..], size);
            places.push(Place { serial, size: grid.size, first_slice });
            first_slice += grid.size.z;
        }
        let flat = ImageDescription::new(
            [size.x as u32, size.y as u32],
            Format::R16_SFLOAT,
            Use::SAMPLED | Use::TRANSFER_DST,
        );
        let description = ImageDescription { slices: Some(size.z as u32), ..flat };
        let image = uploads.texture(
            device,
            "the density maps",
            description,
            &[bytemuck::cast_slice(&texels)],
            false,
        )?;
        Ok(Some(Self { image, places, are_coarser }))
    }

    pub fn place_of(&self, map: &DensityMap) -> Option<Place> {
        self.places.iter().find(|place| place.serial == map.0.serial).copied()
    }
}

struct Cells<'a> {
    size: USizeVec3,
    values: Cow<'a, [f16]>,
}

fn index_of(cell: USizeVec3, size: USizeVec3) -> usize {
    (cell.z * size.y + cell.y) * size.x + cell.x
}

/// The value at each cell of a grid, with x running fastest.
fn each_cell<T: Send>(size: USizeVec3, value: impl Fn(USizeVec3) -> T + Sync) -> Vec<T> {
    let cell =
        |index: usize| USizeVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y));
    (0..size.element_product()).into_par_iter().map(|index| value(cell(index))).collect()
}

impl<'a> Cells<'a> {
    fn of(map: &'a DensityMap) -> Self {
        Self { size: map.0.size.map(|side| side as usize).into(), values: Cow::Borrowed(&map.0.cells) }
    }

    fn halved(&self, axis: usize) -> Self {
        let step = USizeVec3::AXES[axis];
        let size = (self.size + step) / (step + 1);
        let mean = |cell: USizeVec3| {
            let pair = [cell * (step + 1), (cell * (step + 1) + step).min(self.size - 1)];
            f16::from_f32(
                pair.map(|cell| self.values[index_of(cell, self.size)].to_f32()).iter().sum::<f32>() / 2.0,
            )
        };
        Self { size, values: each_cell(size, mean).into() }
    }

    fn row(&self, y: usize, z: usize) -> &[f16] {
        &self.values[index_of(USizeVec3::new(0, y, z), self.size)..][..self.size.x]
    }

    /// The Chebyshev distance, in blocks, from each block to the nearest one with fog.
    fn block_distances(&self, blocks: USizeVec3) -> Vec<u8> {
        let distances = each_cell(blocks, |block| {
            let (first, end) = (block * BLOCK, ((block + 1) * BLOCK).min(self.size));
            let mut rows =
                (first.z..end.z).flat_map(|z| (first.y..end.y).map(move |y| &self.row(y, z)[first.x..end.x]));
            if rows.any(|row| row.iter().any(|value| value.to_bits() != 0)) { 0 } else { FARTHEST_BLOCK }
        });
        (0..3).fold(distances, |distances, axis| {
            each_cell(blocks, |block| {
                let (own, reach) = (block[axis], usize::from(FARTHEST_BLOCK));
                let by_way_of = |other: usize| {
                    let mut there = block;
                    there[axis] = other;
                    distances[index_of(there, blocks)].max(other.abs_diff(own) as u8)
                };
                (own.saturating_sub(reach)..blocks[axis].min(own + reach))
                    .map(by_way_of)
                    .fold(FARTHEST_BLOCK, u8::min)
            })
        })
    }

    /// Writes the densities. An empty texel holds the negated number of cells to skip: see `shaders/lib/density.glsl`.
    fn write_with_clearance(&self, texels: &mut [f16], image: USizeVec3) {
        let blocks = (self.size + (BLOCK - 1)) / BLOCK;
        let distances = self.block_distances(blocks);
        texels.par_chunks_mut(image.x * image.y).take(self.size.z).enumerate().for_each(|(z, slice)| {
            for (y, row) in slice.chunks_mut(image.x).take(self.size.y).enumerate() {
                row[..self.size.x].copy_from_slice(self.row(y, z));
                let distances = &distances[index_of(USizeVec3::new(0, y, z) / BLOCK, blocks)..][..blocks.x];
                for (texels, &distance) in
                    row.chunks_mut(BLOCK).zip(distances).filter(|(_, distance)| **distance > 1)
                {
                    // Skip one cell less, to allow for the filter's footprint.
                    texels.fill(f16::from_f32(1.0 - f32::from(distance - 1) * BLOCK as f32));
                }
            }
        });
    }
}
