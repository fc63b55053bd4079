//! NumPy and OpenVDB files into density maps.

use std::path::Path;

use super::npy::Array;
#[cfg(feature = "openvdb")]
use super::vdb::read as read_vdb;
use crate::scene::{Cells, Origin};
use crate::{DensityMap, Error, Result};

impl DensityMap {
    /// Reads a NumPy `.npy` file of floats with three axes, indexed `[z][y][x]`; or, by its extension, an
    /// OpenVDB `.vdb` file. Of that it takes the grid named `density`, or the only one of floats, cut to
    /// its active voxels. A file without active voxels gives no fog.
    ///
    /// Fails if the file is missing or damaged, and as [`new`](Self::new) does. A `.vdb` file needs the
    /// Cargo feature `openvdb`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let load = || {
            let is_vdb = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vdb"));
            let (size, values) = if is_vdb { read_vdb(path) } else { read_npy(path) }?;
            Self::of(size, &values, Origin::File(std::path::absolute(path).map_err(Error::input)?))
        };
        load().map_err(|error| error.within(path.display()))
    }
}

#[cfg(not(feature = "openvdb"))]
fn read_vdb(_: &Path) -> Result<Cells> {
    Err(super::missing_feature::error("OpenVDB files", "openvdb"))
}

fn read_npy(path: &Path) -> Result<Cells> {
    let array = Array::open(path)?;
    let [depth, height, width] = array.shape("a density map has 3 dimensions: z, y and x")?;
    DensityMap::check_size([width, height, depth])?;
    let values = array.into_floats(false, "a density map needs floats")?;
    Ok(([width, height, depth].map(|side| side as u32), values))
}
