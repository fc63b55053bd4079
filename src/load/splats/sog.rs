//! PlayCanvas's SOG, of versions 2 and 3: a `meta.json` and the images that it names, in a folder or in a `.sog` archive.

use std::f32::consts::{FRAC_PI_2, SQRT_2};
use std::io::{Cursor, Read};
use std::path::Path;

use glam::{Quat, Vec3};
use rayon::prelude::*;
use serde::Deserialize;

use super::{UP_OF_TRAINERS, from_wxyz, with_largest};
use crate::load::file;
use crate::load::references::References;
use crate::scene::{Capture, CaptureBuilder, Contents, Splat, limits};
use crate::{Error, Result};

/// More than any image of the most splats takes, even uncompressed.
const ENTRY_BYTES: u64 = 256 << 20;

#[derive(Deserialize)]
struct Meta {
    version: u32,
    count: u64,
    #[serde(default)]
    antialias: bool,
    model: Option<String>,
    means: Means,
    scales: Coded,
    quats: Quats,
    sh0: Coded,
    #[serde(rename = "shN")]
    higher: Option<Palette>,
}

#[derive(Deserialize)]
struct Means {
    mins: [f32; 3],
    maxs: [f32; 3],
    /// The low bytes, then the high ones.
    files: [String; 2],
}

#[derive(Deserialize)]
struct Quats {
    files: [String; 1],
}

/// JSON has `null` where a number was not finite.
type Codebook = Vec<Option<f32>>;

#[derive(Deserialize)]
struct Coded {
    codebook: Codebook,
    files: [String; 1],
}

/// Splats share their higher harmonics.
#[derive(Deserialize)]
struct Palette {
    bands: u8,
    codebook: Codebook,
    /// The entries, then each splat's index among them.
    files: [String; 2],
}

pub fn read_archive(path: &Path, references: &mut References) -> Result<Contents> {
    let file = file::open(path, limits::MODEL_BYTES)?.into_inner();
    let damaged =
        |error| Error::input(format!("it is truncated, or no ZIP archive as a .sog file is: {error}"));
    let mut archive = zip::ZipArchive::new(file).map_err(damaged)?;
    let mut entry = |name: &str| {
        let mut bytes = Vec::new();
        archive
            .by_name(name)
            .map_err(Error::input)?
            .take(ENTRY_BYTES)
            .read_to_end(&mut bytes)
            .map_err(Error::input)?;
        Ok(bytes)
    };
    let meta = Meta::parse(&entry("meta.json").map_err(|error: Error| error.within("meta.json"))?)?;
    super::contents(meta.capture(entry)?, UP_OF_TRAINERS, references)
}

pub fn read_folder(path: &Path, references: &mut References) -> Result<Contents> {
    let (meta, folder) = (Meta::read(path)?, references.folder().to_owned());
    let capture =
        meta.capture(|name| file::read(&references.find(&folder, name.as_bytes())??, ENTRY_BYTES))?;
    super::contents(capture, UP_OF_TRAINERS, references)
}

pub fn list_files(path: &Path, references: &mut References) -> Result<()> {
    let folder = references.folder().to_owned();
    Meta::read(path)?.files().for_each(|name| references.list(&folder, name.as_bytes()));
    Ok(())
}

impl Meta {
    fn read(path: &Path) -> Result<Self> {
        Self::parse(&file::read_decoded(path, limits::SCENE_FILE_BYTES)?)
    }

    fn parse(text: &[u8]) -> Result<Self> {
        let invalid = |error: &dyn std::fmt::Display| {
            Error::input(format!("it is not the `meta.json` of SOG splats: {error}"))
        };
        let tree: serde_json::Value = serde_json::from_slice(text).map_err(|error| invalid(&error))?;
        match tree["version"].as_u64().unwrap_or(1) {
            version @ (..2 | 4..) if tree.get("means").is_some() => Err(Error::input(format!(
                "it is SOG of version {version}; versions 2 and 3 are read, so convert it with PlayCanvas's splat-transform"
            ))),
            _ => serde_path_to_error::deserialize(tree).map_err(|error| invalid(&error)),
        }
    }

    fn files(&self) -> impl Iterator<Item = &String> {
        let of_all = [&self.means.files[..], &self.scales.files, &self.quats.files, &self.sh0.files];
        of_all.into_iter().flatten().chain(self.higher.iter().flat_map(|it| &it.files))
    }

    fn capture(&self, mut read: impl FnMut(&str) -> Result<Vec<u8>>) -> Result<CaptureBuilder> {
        const PALETTE: usize = 5;
        let terms = self.higher.as_ref().map_or(1, |it| (usize::from(it.bands) + 1).pow(2));
        let mut capture = CaptureBuilder::new(self.count, terms)?;
        let is_antialiased = self.antialias || self.model.as_deref() == Some("antialiased");
        capture.capture.antialiasing = is_antialiased.then_some(Capture::MIP_FILTER);

        let files = self.files().map(|name| Ok((name, read(name).map_err(|error| error.within(name))?)));
        let decode = |(index, (name, bytes)): (usize, (&String, Vec<u8>))| {
            texels(&bytes, if index == PALETTE { 0 } else { self.count }).map_err(|error| error.within(name))
        };
        let files: Vec<_> = files.collect::<Result<_>>()?;
        let images: Vec<_> = files.into_par_iter().enumerate().map(decode).collect::<Result<_>>()?;
        capture.extend(self.count as usize, |index| {
            let splat = self.splat(std::array::from_fn(|image| images[image][index]));
            let Some(higher) = &self.higher else { return splat };
            let [low, middle, high, _] = images[PALETTE + 1][index];
            let label =
                u32::from_le_bytes([low, middle, if self.version < 3 { 0 } else { high }, 0]) as usize;
            let entry = images[PALETTE].iter().skip(label.saturating_mul(terms - 1)).take(terms - 1);
            splat.with_harmonics(entry.map(|&texel| looked_up(&higher.codebook, texel)), 1)
        });
        Ok(capture)
    }

    fn splat(&self, [low, high, scale, rotation, color]: [[u8; 4]; 5]) -> Splat {
        let vector = |[x, y, z, _]: [u8; 4]| Vec3::new(x.into(), y.into(), z.into());
        let (min, max) = (Vec3::from(self.means.mins), Vec3::from(self.means.maxs));
        let logarithm = min + (max - min) * (vector(low) + 256.0 * vector(high)) / 65_535.0;
        let (rotation, opacity) = if self.version < 3 {
            let smallest = (vector(rotation) / 255.0 - 0.5) * SQRT_2;
            (
                from_wxyz(with_largest(smallest.into(), usize::from(rotation[3] & 3))),
                f32::from(color[3]) / 255.0,
            )
        } else {
            // The rotation is an exponential map, of which a length of 1 is half a turn.
            let half_angle = (vector(rotation) - 128.0) / 127.0 * FRAC_PI_2;
            (Quat::from_scaled_axis(2.0 * half_angle), (f32::from(color[3]) / 204.0).powi(2))
        };
        let splat = Splat {
            centre: logarithm.map(|it| it.abs().exp_m1().copysign(it)),
            log_scale: looked_up(&self.scales.codebook, scale),
            rotation,
            opacity,
            ..Splat::of_color(Vec3::ZERO)
        };
        splat.with_harmonics([looked_up(&self.sh0.codebook, color)].into_iter(), 0)
    }
}

fn looked_up(codebook: &Codebook, [x, y, z, _]: [u8; 4]) -> Vec3 {
    [x, y, z].map(|code| codebook.get(usize::from(code)).copied().flatten().unwrap_or(f32::NAN)).into()
}

fn texels(file: &[u8], at_least: u64) -> Result<Vec<[u8; 4]>> {
    let mut reader =
        image::ImageReader::new(Cursor::new(file)).with_guessed_format().map_err(Error::input)?;
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(ENTRY_BYTES);
    reader.limits(limits);
    let texels: Vec<[u8; 4]> =
        bytemuck::pod_collect_to_vec(&reader.decode().map_err(Error::input)?.into_rgba8());
    match texels.len() as u64 {
        count if count < at_least => Err(Error::input(format!("has {count} texels for {at_least} splats"))),
        _ => Ok(texels),
    }
}
