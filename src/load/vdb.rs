//! One grid of an OpenVDB file. Nothing else uses the `openvdb` crate.

use std::path::Path;

use glam::{DAffine3, DVec3, IVec3, UVec3};
use openvdb::grid::{GridClass, meta_names};
use openvdb::io::{File, GridDescriptor};
use openvdb::math::Vec3d;
use openvdb::tools::dense::{Dense, MemoryLayout, copy_to_dense};

use super::file;
use super::grid_choice::GridChoice;
use crate::scene::{Bounds, Densities, Origin, is_usable, limits};
use crate::{DensityMap, Error, Result};

/// Reads only the grid that is used, and only after its metadata has passed the limits.
pub(super) fn read(path: &Path, choice: &GridChoice) -> Result<Densities> {
    // The first frame of a simulation has no active voxels, or no grids at all.
    let no_fog = || {
        let mut grid = Densities::new([1; 3], &[0.0], Origin::Code)?;
        (grid.file_from_box, grid.lasting_bounds) = (DAffine3::ZERO, Bounds::EMPTY);
        Ok(grid)
    };
    file::open(path, limits::GRID_FILE_BYTES)?;
    let archive = File::open(path).map_err(damaged)?;
    if archive.descriptors().is_empty() {
        return no_fog();
    }
    let floats =
        Vec::from_iter(archive.descriptors().iter().filter(|grid| grid.value_type() == Some("float")));
    let names = Vec::from_iter(floats.iter().map(|grid| grid.grid_name.clone()));
    let chosen = floats[choice.among(&names)?];
    check_instances(chosen, archive.descriptors())?;
    let name = &chosen.unique_name;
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
    let mut result = match checked_size(min, max)? {
        None => no_fog()?,
        Some(size) => {
            let mut dense = Dense::new(active, MemoryLayout::LayoutXYZ).map_err(Error::input)?;
            copy_to_dense(grid, &mut dense, false);
            let mut result = Densities::new(size, dense.data(), Origin::Code)?;

            // A voxel's centre has whole coordinates.
            let (sides, first) = (UVec3::from(size).as_dvec3(), IVec3::from(min).as_dvec3() - 0.5);
            let corner = |in_box: DVec3| {
                let index = first + in_box * sides;
                let place = grid.index_to_world(Vec3d::new(index.x, index.y, index.z));
                DVec3::new(place[0], place[1], place[2])
            };
            let [x, y, z] = DVec3::AXES.map(|axis| corner(axis) - corner(DVec3::ZERO));
            result.file_from_box = DAffine3::from_cols(x, y, z, corner(DVec3::splat(0.5)));
            if !result.file_from_box.to_cols_array().iter().all(|&number| is_usable(number as f32)) {
                return Err(damaged("its transform is not finite"));
            }
            result.lasting_bounds = Bounds::UNIT.transformed(&result.file_from_box.as_affine3a());
            result
        }
    };
    // Blender's fluid solver, Mantaflow, writes this key.
    result.is_z_up =
        metadata.contains("file_base_resolution") || grid.creator().to_lowercase().contains("blender");
    (result.name, result.names_in_file) = (Some(chosen.grid_name.clone()), names);
    Ok(result)
}

/// The reader follows instances recursively, so a cycle of them would overflow the stack.
fn check_instances(grid: &GridDescriptor, grids: &[GridDescriptor]) -> Result<()> {
    let is_instance = |name: &str| grids.iter().any(|grid| grid.unique_name == name && grid.is_instance());
    let mut namesakes = grids.iter().filter(|other| other.unique_name == grid.unique_name);
    if namesakes.any(|it| it.is_instance() && is_instance(&it.instance_parent)) {
        return Err(damaged("a grid is an instance of an instance"));
    }
    Ok(())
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
