//! NumPy and OpenVDB files into density maps.

use std::path::Path;

use openvdb::grid::{AnyGrid, GridClass};
use openvdb::tools::dense::{Dense, MemoryLayout, copy_to_dense};

use super::file;
use super::npy::Array;
use crate::scene::{Origin, limits};
use crate::{DensityMap, Error, Result};

/// Its cells along x, y and z, and its values with x running fastest.
type Cells = ([u32; 3], Vec<f32>);

impl DensityMap {
    /// Reads a NumPy `.npy` file of floats with three axes, indexed `[z][y][x]`; or, by its extension, an
    /// OpenVDB `.vdb` file. Of that it takes the grid named `density`, or the only one of floats, cut to
    /// its active voxels.
    ///
    /// Fails if the file is missing or damaged, and as [`new`](Self::new) does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let load = || {
            let bytes = file::read(path, limits::GRID_FILE_BYTES)?;
            let is_vdb = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vdb"));
            let (size, values) = if is_vdb { read_vdb(&bytes) } else { read_npy(&bytes) }?;
            drop(bytes);
            Self::of(size, &values, Origin::File(std::path::absolute(path).map_err(Error::input)?))
        };
        load().map_err(|error| error.within(path.display()))
    }
}

fn read_npy(bytes: &[u8]) -> Result<Cells> {
    let array = Array::open(bytes)?;
    let [depth, height, width] = array.shape("a density map has 3 dimensions: z, y and x")?;
    DensityMap::check_size([width, height, depth])?;
    let values = array.into_floats(false, "a density map needs floats")?;
    Ok(([width, height, depth].map(|side| side as u32), values))
}

fn read_vdb(bytes: &[u8]) -> Result<Cells> {
    let (_, grids) = openvdb::io::read_stream(bytes)
        .map_err(|error| Error::input(format!("not a whole OpenVDB file: {error}")))?;
    let floats: Vec<_> = grids.iter().filter_map(AnyGrid::as_float).collect();
    let named = floats.iter().find(|grid| grid.name().eq_ignore_ascii_case("density"));
    let Some(&grid) = named.or(floats.first().filter(|_| floats.len() == 1)) else {
        let names: Vec<_> = grids.iter().map(AnyGrid::name).collect();
        return Err(Error::input(format!(
            "of its grids {names:?}, one must be of floats and named \"density\""
        )));
    };
    if grid.grid_class() == GridClass::LevelSet {
        return Err(Error::input(
            "its grid is a level set, which holds distances; convert it to a fog volume",
        ));
    }
    let active = grid.eval_active_voxel_bbox();
    let size =
        [0, 1, 2].map(|axis| (i64::from(active.max[axis]) - i64::from(active.min[axis]) + 1).max(0) as u64);
    DensityMap::check_size(size)?;
    let mut dense = Dense::new(active, MemoryLayout::LayoutXYZ).map_err(Error::input)?;
    copy_to_dense(grid, &mut dense, false);
    Ok((size.map(|side| side as u32), dense.data().to_vec()))
}
