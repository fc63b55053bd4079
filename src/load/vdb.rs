//! The density grid of an OpenVDB file. Nothing else uses the `openvdb` crate.

use std::path::Path;

use openvdb::grid::{GridClass, meta_names};
use openvdb::io::{File, GridDescriptor};
use openvdb::tools::dense::{Dense, MemoryLayout, copy_to_dense};

use super::file;
use crate::scene::{Cells, limits};
use crate::{DensityMap, Error, Result};

/// Reads only the grid that is used, and only after its metadata has passed the limits.
pub(super) fn read(path: &Path) -> Result<Cells> {
    // The first frame of a simulation has no active voxels, or no grids at all.
    let no_fog = || Ok(([1; 3], vec![0.0]));
    file::open(path, limits::GRID_FILE_BYTES)?;
    let archive = File::open(path).map_err(damaged)?;
    if archive.descriptors().is_empty() {
        return no_fog();
    }
    let name = &density_grid(archive.descriptors())?.unique_name;
    let metadata = archive.read_grid_metadata(name).map_err(damaged)?.metadata;
    let corner = |key| metadata.get(key)?.as_vec3i().map(|corner| [0, 1, 2].map(|axis| corner[axis]));
    if let Some((min, max)) = corner(meta_names::FILE_BBOX_MIN).zip(corner(meta_names::FILE_BBOX_MAX)) {
        checked_size(min, max)?;
    }

    let grid = archive.read_grid(name).map_err(damaged)?;
    let grid = grid.as_float().ok_or_else(|| damaged("two grids have the same name"))?;
    if grid.grid_class() == GridClass::LevelSet {
        return Err(Error::input(
            "its grid is a level set, which holds distances; convert it to a fog volume",
        ));
    }
    let active = grid.eval_active_voxel_bbox();
    let [min, max] = [active.min, active.max].map(|corner| [0, 1, 2].map(|axis| corner[axis]));
    let Some(size) = checked_size(min, max)? else { return no_fog() };
    let mut dense = Dense::new(active, MemoryLayout::LayoutXYZ).map_err(Error::input)?;
    copy_to_dense(grid, &mut dense, false);
    Ok((size, dense.data().to_vec()))
}

/// The grid of floats that is named "density", or else the only one.
fn density_grid(grids: &[GridDescriptor]) -> Result<&GridDescriptor> {
    // The reader follows instances recursively, so a cycle of them would overflow the stack.
    let is_instance = |name: &str| grids.iter().any(|grid| grid.unique_name == name && grid.is_instance());
    let floats: Vec<_> = grids.iter().filter(|grid| grid.value_type() == Some("float")).collect();
    let named = floats.iter().find(|grid| grid.grid_name.eq_ignore_ascii_case("density"));
    let Some(&grid) = named.or(floats.first().filter(|_| floats.len() == 1)) else {
        let names: Vec<_> = grids.iter().map(|grid| &grid.grid_name).collect();
        return Err(Error::input(format!(
            "of its grids {names:?}, one must be of floats and named \"density\""
        )));
    };
    let mut namesakes = grids.iter().filter(|other| other.unique_name == grid.unique_name);
    if namesakes.any(|it| it.is_instance() && is_instance(&it.instance_parent)) {
        return Err(damaged("a grid is an instance of an instance"));
    }
    Ok(grid)
}

/// The cells between two inclusive corners along each axis, or `None` if the box is empty.
fn checked_size(min: [i32; 3], max: [i32; 3]) -> Result<Option<[u32; 3]>> {
    let size = [0, 1, 2].map(|axis| (i64::from(max[axis]) - i64::from(min[axis]) + 1).max(0) as u64);
    if size.contains(&0) {
        return Ok(None);
    }
    DensityMap::check_size(size).map(|_| Some(size.map(|side| side as u32)))
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::input(format!("not a whole OpenVDB file: {error}"))
}
