//! The statements of an MTL file.

use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2};

use super::text::{self, Words};
use crate::load::numbers::{fraction, not_negative};
use crate::scene::Wrap;
use crate::{Error, Result};

/// A material as its file gives it.
#[derive(Clone, Default)]
pub(super) struct Described {
    pub name: Vec<u8>,
    pub diffuse: Option<[f32; 3]>,
    pub specular: Option<[f32; 3]>,
    pub emissive: Option<[f32; 3]>,
    pub shininess: Option<f32>,
    /// `d`
    pub opacity: Option<f32>,
    /// `Tr`
    pub transparency: Option<f32>,
    /// `illum`
    pub model: Option<f32>,
    pub diffuse_map: Option<MapFile>,
    pub opacity_map: Option<MapFile>,
    pub emissive_map: Option<MapFile>,
}

#[derive(Clone)]
pub(super) struct MapFile {
    /// The MTL file's.
    pub folder: PathBuf,
    pub name: String,
    pub uv_transform: Affine2,
    pub wrap: Wrap,
}

pub(super) fn read(path: &Path) -> Result<Vec<Described>> {
    let (mut materials, folder) = (Vec::<Described>::new(), path.parent().unwrap_or(path));
    text::read(path, |_, keyword, mut words| {
        let keyword = keyword.to_ascii_lowercase();
        if keyword == b"newmtl" {
            materials.push(Described { name: words.name().to_vec(), ..Described::default() });
        }
        let Some(material) = materials.last_mut() else { return Ok(()) };
        match &keyword[..] {
            b"kd" => material.diffuse = color(words)?,
            b"ks" => material.specular = color(words)?,
            b"ke" => material.emissive = color(words)?,
            b"ns" => material.shininess = words.next_number().map(not_negative),
            b"illum" => material.model = words.next_number(),
            b"d" => material.opacity = last_number(words)?,
            b"tr" => material.transparency = last_number(words)?,
            b"map_kd" => material.diffuse_map = map(words, folder),
            b"map_d" => material.opacity_map = map(words, folder),
            b"map_ke" => material.emissive_map = map(words, folder),
            _ => {}
        }
        Ok(())
    })?;
    Ok(materials)
}

/// One number is a grey. Spectra and CIE colours are left to the default.
fn color(mut words: Words) -> Result<Option<[f32; 3]>> {
    if matches!({ words }.next(), None | Some(b"spectral" | b"xyz")) {
        return Ok(None);
    }
    let color = match words.count() {
        1 => [words.number()?; 3],
        2 => return Err(Error::input("a colour needs one or three numbers")),
        _ => [words.number()?, words.number()?, words.number()?],
    };
    Ok(Some(color.map(not_negative)))
}

/// Passes over an option such as `-halo`.
fn last_number(words: Words) -> Result<Option<f32>> {
    words.last().map(|word| text::number(word).map(fraction)).transpose()
}

/// Options, then a name that may hold spaces.
fn map(mut words: Words, folder: &Path) -> Option<MapFile> {
    let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
    loop {
        let mut rest = words;
        match rest.next().unwrap_or_default() {
            b"-s" => scale = up_to_three(&mut rest, 1.0),
            b"-o" => offset = up_to_three(&mut rest, 0.0),
            b"-t" | b"-mm" => _ = up_to_three(&mut rest, 0.0),
            b"-clamp" => wrap = if rest.next() == Some(b"on") { Wrap::Clamp } else { Wrap::Repeat },
            b"-blendu" | b"-blendv" | b"-bm" | b"-boost" | b"-cc" | b"-colorspace" | b"-imfchan"
            | b"-texres" | b"-type" => _ = rest.next(),
            _ => break,
        }
        words = rest;
    }
    // The options count `v` from the bottom of the picture, and vertices from the top.
    let translation = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
    let uv_transform = Affine2::from_scale_angle_translation(scale, 0.0, translation);
    let name = String::from_utf8_lossy(words.name()).into_owned();
    (!name.is_empty()).then(|| MapFile { folder: folder.to_owned(), name, uv_transform, wrap })
}

/// The first two of an option's numbers.
fn up_to_three(words: &mut Words, default: f32) -> Vec2 {
    let [u, v, _] =
        [(); 3].map(|()| words.next_number().filter(|number| number.is_finite()).unwrap_or(default));
    Vec2::new(u, v)
}
