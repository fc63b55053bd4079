//! NumPy and OpenVDB files, and numbered sequences of them, into density maps.

use std::path::{Path, PathBuf};

use super::file;
use super::grid_choice::GridChoice;
use super::npy::Array;
#[cfg(feature = "openvdb")]
use super::vdb::read as read_vdb;
use crate::numbered::Pattern;
use crate::scene::{Densities, Origin, Sequence, limits};
use crate::{DensityMap, Error, Result};

impl DensityMap {
    /// Reads a NumPy `.npy` file of floats with three axes, indexed `[z][y][x]`; or, by its extension, a `.npz`
    /// or an OpenVDB `.vdb` file. Of those it takes the grid named `density`, or the only one of floats. A `.vdb` grid
    /// is cut to its active voxels, and gives no fog if it has none.
    ///
    /// `%04d` in the file's name makes a sequence, whose files are read when a picture needs them.
    ///
    /// Fails if the file is missing or damaged, and as [`new`](Self::new) does. A `.vdb` file needs the
    /// Cargo feature `openvdb`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_measurements(path, None)?.checked(true)
    }

    /// As [`load`](Self::load), but takes the grid of this name, if one is given. Its values may be integers, or negative.
    pub fn load_measurements(path: impl AsRef<Path>, grid: Option<&str>) -> Result<Self> {
        Self::load_chosen(
            path.as_ref(),
            &grid.map_or(GridChoice::Density, |name| GridChoice::Named(name.into())),
        )
    }

    pub(super) fn load_chosen(path: &Path, choice: &GridChoice) -> Result<Self> {
        let frames = frames_of(path);
        let grid = if frames.is_empty() { read(path, choice) } else { read_sequence(path, frames, choice) };
        Ok(Self(grid?.into()))
    }
}

/// The number and the path of each file that `path` stands for, in order. There are none unless it names a sequence.
pub(super) fn frames_of(path: &Path) -> Vec<(u32, PathBuf)> {
    let pattern = path.file_name().and_then(|name| Pattern::find(name.as_ref())).filter(|_| !path.exists());
    let Some((pattern, folder)) = pattern.zip(path.parent()) else { return Vec::new() };
    let names =
        Path::new(".").join(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut frames =
        Vec::from_iter(names.filter_map(|name| Some((pattern.number_of(name.as_ref())?, folder.join(name)))));
    frames.sort();
    frames
}

fn read(path: &Path, choice: &GridChoice) -> Result<Densities> {
    let has_ending = |ending| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
    let read = || {
        let grid = match choice {
            _ if has_ending("vdb") => read_vdb(path, choice),
            _ if has_ending("npz") => read_npz(path, choice),
            GridChoice::Named(name) => {
                Err(Error::input(format!("a .npy file holds one grid, and none named {name:?}")))
            }
            _ => read_array(Array::open(path)?),
        };
        with_origin(grid?, path)
    };
    read().map_err(|error| error.within(path.display()))
}

fn with_origin(mut grid: Densities, path: &Path) -> Result<Densities> {
    grid.origin = Origin::File(std::path::absolute(path).map_err(Error::input)?);
    Ok(grid)
}

/// The result has the cells of a frame from the middle. Its range and its bounds are those of a few frames together.
fn read_sequence(path: &Path, frames: Vec<(u32, PathBuf)>, choice: &GridChoice) -> Result<Densities> {
    let (last, choice) = (frames.len() - 1, choice.clone());
    let mut whole = with_origin(read(&frames[last.div_ceil(2)].1, &choice)?, path)?;
    for index in std::collections::BTreeSet::from([0, last / 8, last / 4, last]) {
        let frame = read(&frames[index].1, &choice)?;
        whole.range = [whole.range[0].min(frame.range[0]), whole.range[1].max(frame.range[1])];
        whole.lasting_bounds = whole.lasting_bounds.union(frame.lasting_bounds);
    }
    let (numbers, paths): (Vec<_>, Vec<_>) = frames.into_iter().unzip();
    let paths =
        paths.into_iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>().map_err(Error::input)?;
    whole.sequence = Some(Sequence {
        numbers: numbers.clone(),
        read: Box::new(move |number| {
            let path = &paths[numbers.partition_point(|&other| other < number)];
            Ok(DensityMap(read(path, &choice)?.into()))
        }),
        recent: Default::default(),
    });
    Ok(whole)
}

#[cfg(not(feature = "openvdb"))]
fn read_vdb(_: &Path, _: &GridChoice) -> Result<Densities> {
    Err(super::missing_feature::error("OpenVDB files", "openvdb"))
}

fn read_npz(path: &Path, choice: &GridChoice) -> Result<Densities> {
    let damaged =
        |error| Error::input(format!("not a whole .npz file, as `numpy.savez` writes one: {error}"));
    let mut archive =
        zip::ZipArchive::new(file::open(path, limits::GRID_FILE_BYTES)?.into_inner()).map_err(damaged)?;
    // Simulations save their times and spacings beside their grids.
    let (mut indices, mut names) = (Vec::new(), Vec::new());
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(entry.name_raw()).trim_end_matches(".npy").to_owned();
        if Array::read(entry.size(), entry).is_ok_and(|array| array.shape::<3>("").is_ok()) {
            indices.push(index);
            names.push(name);
        }
    }
    if names.is_empty() {
        return Err(Error::input("none of its arrays has the 3 dimensions of a grid"));
    }
    let chosen = choice.among(&names)?;
    let entry = archive.by_index(indices[chosen]).map_err(damaged)?;
    let mut grid = read_array(Array::read(entry.size(), entry)?)?;
    (grid.name, grid.names_in_file) = (Some(names[chosen].clone()), names);
    Ok(grid)
}

fn read_array(array: Array) -> Result<Densities> {
    let [depth, height, width] = array.shape("a density map has 3 dimensions: z, y and x")?;
    DensityMap::check_size([width, height, depth])?;
    let integer_type = array.integer_type();
    let values = array.into_floats(true, "a density map needs floats")?;
    let mut grid = Densities::new([width, height, depth].map(|side| side as u32), &values, Origin::Code)?;
    let advice = "without a `color_map`, a density map needs floats: save `array.astype(\"float32\")`";
    let of_integers = integer_type.map(|name| format!("the array has the type {name}; {advice}"));
    grid.why_no_densities = of_integers.or(grid.why_no_densities.take());
    Ok(grid)
}
