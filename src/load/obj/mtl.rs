//! The statements of an MTL file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2};

use super::text::{self, Statement, Words, shown};
use crate::load::numbers::{fraction, not_negative};
use crate::scene::{Wrap, limits};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Library {
    pub materials: Vec<Described>,
    /// The first line with a statement before any `newmtl`.
    pub stray_line: Option<usize>,
}

/// A material as its file gives it.
#[derive(Clone, Default, PartialEq)]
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
    /// `Pr`
    pub roughness: Option<f32>,
    /// `Pm`
    pub metallic: Option<f32>,
    pub diffuse_map: Option<MapFile>,
    pub opacity_map: Option<MapFile>,
    pub emissive_map: Option<MapFile>,
    pub normal_map: Option<MapFile>,
    /// Of normals or of heights.
    pub bump_map: Option<MapFile>,
    pub roughness_map: Option<MapFile>,
    pub metallic_map: Option<MapFile>,
    pub had_byte_colors: bool,
    has_ambient_map: bool,
    /// `Tf`
    filter: Option<[f32; 3]>,
    unsupported: BTreeSet<String>,
}

#[derive(Clone, PartialEq)]
pub(super) struct MapFile {
    /// The MTL file's.
    pub folder: PathBuf,
    pub name: Vec<u8>,
    pub uv_transform: Affine2,
    pub wrap: Wrap,
    /// `-bm`
    pub strength: f32,
}

pub(super) fn read(path: &Path) -> Result<Library> {
    let (mut library, folder) = (Library::default(), path.parent().unwrap_or(path));
    text::read(path, |Statement { line, keyword, words, .. }| {
        match library.materials.last_mut() {
            _ if keyword == b"newmtl" => {
                library.materials.push(Described { name: words.name().to_vec(), ..Described::default() });
            }
            Some(material) => material.statement(keyword, words, folder)?,
            None => _ = library.stray_line.get_or_insert(line),
        }
        Ok(())
    })?;
    Ok(library)
}

/// Every map that the file names before any damage, including those that are not supported.
pub(super) fn maps_in(path: &Path) -> Vec<MapFile> {
    let (mut maps, folder) = (Vec::new(), path.parent().unwrap_or(path));
    let _read = text::read(path, |Statement { keyword, words, .. }| {
        if keyword.starts_with(b"map_") || matches!(keyword, b"bump" | b"norm" | b"disp" | b"decal" | b"refl")
        {
            maps.extend(map(words, folder));
        }
        Ok(())
    });
    maps
}

impl Described {
    /// The statements that would have changed the picture.
    pub fn ignored(&self) -> impl Iterator<Item = &str> {
        // Exporters repeat `map_Kd` as `map_Ka`, and `d` as `Tf`, or write a `Tf` of 0 or 1 for none.
        let ambient = (self.has_ambient_map && self.diffuse_map.is_none()).then_some("map_Ka");
        let has_alpha = self.opacity.or(self.transparency).is_some();
        let tints = |[r, g, b]: [f32; 3]| r != g || g != b || !(has_alpha || r == 0.0 || r == 1.0);
        let filter = self.filter.is_some_and(tints).then_some("Tf");
        self.unsupported.iter().map(String::as_str).chain(ambient).chain(filter)
    }

    fn statement(&mut self, keyword: &[u8], mut words: Words, folder: &Path) -> Result<()> {
        let first_word = { words }.next().unwrap_or_default();
        let is_foreign_color =
            [&b"spectral"[..], b"xyz"].iter().any(|it| it.eq_ignore_ascii_case(first_word));
        match keyword {
            b"kd" | b"ks" | b"ke" | b"tf" if is_foreign_color => {
                self.unsupported.insert(format!("{} {}", spelled(keyword), shown(first_word)));
            }
            b"kd" => self.diffuse = self.reflectance(words)?,
            b"ks" => self.specular = self.reflectance(words)?,
            b"ke" => self.emissive = color(words)?,
            b"tf" => self.filter = color(words).unwrap_or_default(),
            b"ns" | b"illum" | b"pr" | b"pm" if { words }.next_number().is_none() => {
                self.unsupported.insert(format!("{} {}", spelled(keyword), shown(first_word)));
            }
            b"ns" => self.shininess = words.next_number().map(not_negative),
            b"illum" => self.model = words.next_number(),
            b"pr" => self.roughness = words.next_number().map(fraction),
            b"pm" => self.metallic = words.next_number().map(fraction),
            b"d" => self.opacity = last_number(words)?,
            b"tr" => self.transparency = last_number(words)?,
            b"map_kd" => self.diffuse_map = map(words, folder),
            b"map_d" => self.opacity_map = map(words, folder),
            b"map_ke" => self.emissive_map = map(words, folder),
            b"norm" | b"map_norm" | b"map_kn" => self.normal_map = map(words, folder),
            b"bump" | b"map_bump" => self.bump_map = map(words, folder),
            b"map_pr" => self.roughness_map = map(words, folder),
            b"map_pm" => self.metallic_map = map(words, folder),
            b"map_ka" => self.has_ambient_map = !first_word.is_empty(),
            // Exporters write these for every material, whether or not it needs them.
            b"ka" | b"ni" | b"sharpness" | b"pcr" | b"anisor" | b"map_aat" => {}
            b"ps" | b"pc" | b"aniso" | b"km"
                if words.all(|word| text::number(word).is_ok_and(|it| it == 0.0)) => {}
            _ => _ = self.unsupported.insert(spelled(keyword)),
        }
        Ok(())
    }

    /// No surface reflects twice the light that falls on it, so such a colour is from 0 to 255.
    fn reflectance(&mut self, words: Words) -> Result<Option<[f32; 3]>> {
        let color = color(words)?;
        let is_bytes = color.is_some_and(|color| color.iter().any(|&channel| channel > 2.0));
        self.had_byte_colors |= is_bytes;
        Ok(color.map(|color| if is_bytes { color.map(|channel| channel / 255.0) } else { color }))
    }
}

/// A lower-case keyword as MTL files write it: `map_Ks`.
fn spelled(keyword: &[u8]) -> String {
    let mut keyword = keyword.to_vec();
    if let [first, _] | [b'm', b'a', b'p', b'_', first, _] = &mut keyword[..] {
        first.make_ascii_uppercase();
    }
    shown(&keyword)
}

/// One number is a grey.
fn color(mut words: Words) -> Result<Option<[f32; 3]>> {
    let color = match words.count() {
        0 => return Ok(None),
        1 => [words.number()?; 3],
        2 => return Err(Error::input("a colour needs one or three numbers")),
        _ => [words.number()?, words.number()?, words.number()?],
    };
    Ok(Some(color.map(|channel| not_negative(channel as f32))))
}

/// Passes over an option such as `-halo`.
fn last_number(words: Words) -> Result<Option<f32>> {
    words.last().map(|word| text::number(word).map(|number| fraction(number as f32))).transpose()
}

/// Options, then a name that may hold spaces.
fn map(mut words: Words, folder: &Path) -> Option<MapFile> {
    let (mut scale, mut offset, mut wrap, mut strength) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat, 1.0);
    loop {
        let mut rest = words;
        match &rest.next().unwrap_or_default().to_ascii_lowercase()[..] {
            b"-s" => scale = up_to_three(&mut rest, 1.0),
            b"-o" => offset = up_to_three(&mut rest, 0.0),
            b"-bm" => strength = finite(&mut rest).unwrap_or(1.0),
            b"-t" | b"-mm" => _ = up_to_three(&mut rest, 0.0),
            b"-clamp" => {
                wrap = if rest.next().is_some_and(|word| word.eq_ignore_ascii_case(b"on")) {
                    Wrap::Clamp
                } else {
                    Wrap::Repeat
                }
            }
            b"-blendu" | b"-blendv" | b"-boost" | b"-cc" | b"-colorspace" | b"-imfchan" | b"-texres"
            | b"-type" => _ = rest.next(),
            _ => break,
        }
        words = rest;
    }
    // The options count `v` from the bottom of the picture, and vertices from the top.
    let translation = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
    let uv_transform = Affine2::from_scale_angle_translation(scale, 0.0, translation);
    let name = words.name().to_vec();
    (!name.is_empty()).then(|| MapFile { folder: folder.to_owned(), name, uv_transform, wrap, strength })
}

/// The first two of an option's numbers.
fn up_to_three(words: &mut Words, default: f32) -> Vec2 {
    let [u, v, _] = [(); 3].map(|()| finite(words).unwrap_or(default));
    Vec2::new(u, v)
}

fn finite(words: &mut Words) -> Option<f32> {
    words.next_number().filter(|number| number.abs() <= limits::MAGNITUDE)
}
