//! Gaussian splats in a PLY file: as trainers write them, or in PlayCanvas's compressed form.

use std::f32::consts::SQRT_2;
use std::path::Path;

use glam::Vec3;

use super::header::{Element, Header};
use super::rows::Rows;
use crate::load::references::References;
use crate::load::splats::{self, UP_OF_TRAINERS, from_wxyz, with_largest};
use crate::scene::{Capture, CaptureBuilder, Contents, Splat};
use crate::{Error, Result};

/// In the compressed form, so many splats share their ranges.
const CHUNK: usize = 256;

impl Header<'_> {
    fn element(&self, name: &[u8]) -> Option<&Element<'_>> {
        self.elements.iter().find(|element| element.name == name)
    }

    pub fn has_splats(&self) -> bool {
        let has = |name| self.element(b"vertex").is_some_and(|vertex| vertex.column(name).is_some());
        let has_faces = self.element(b"face").is_some_and(|faces| faces.count > 0);
        !has_faces && (has("packed_position") || has("f_dc_0") || (has("scale_0") && has("rot_0")))
    }

    /// These are the comments of Brush and of Postshot.
    fn is_antialiased(&self) -> bool {
        let marks = ["splatrendermode: mip", "postshot.anti_aliasing=1"];
        self.comments
            .iter()
            .any(|comment| marks.iter().any(|mark| comment.eq_ignore_ascii_case(mark.as_bytes())))
    }
}

impl Element<'_> {
    fn column(&self, name: &str) -> Option<usize> {
        self.properties.iter().position(|property| property.name == name.as_bytes())
    }

    fn columns<const N: usize>(&self, names: [&str; N]) -> Result<[usize; N]> {
        match names.iter().find(|name| self.column(name).is_none()) {
            Some(name) => Err(Error::input(format!("its splats lack the property `{name}`"))),
            None => Ok(names.map(|name| self.column(name).unwrap_or_default())),
        }
    }

    /// The columns of each harmonic after the first. A file has all the reds, then the greens, then the blues.
    fn higher_harmonics(&self) -> Result<Vec<[usize; 3]>> {
        let columns = Vec::from_iter((0..1000).map_while(|index| self.column(&format!("f_rest_{index}"))));
        let terms = columns.len() / 3;
        if 3 * ((terms + 1).isqrt().pow(2) - 1) != columns.len() {
            return Err(Error::input(format!(
                "its splats have {} `f_rest` properties, and not 0, 9, 24 or 45",
                columns.len()
            )));
        }
        Ok(Vec::from_iter((0..terms).map(|term| [0, 1, 2].map(|channel| columns[channel * terms + term]))))
    }
}

/// `start` is the start of the file, from which `header` was read.
pub(super) fn read(
    path: &Path,
    start: &[u8],
    header: &Header,
    references: &mut References,
) -> Result<Contents> {
    let vertex = header.element(b"vertex").expect("it has splats");
    let is_compressed = vertex.column("packed_position").is_some();
    let with_harmonics = if is_compressed { header.element(b"sh") } else { Some(vertex) };
    let harmonics = with_harmonics.map_or(Ok(Vec::new()), Element::higher_harmonics)?;
    let mut capture = CaptureBuilder::new(vertex.count as u64, harmonics.len() + 1)?;
    capture.capture.antialiasing = header.is_antialiased().then_some(Capture::MIP_FILTER);
    let rows = Rows { path, start, header };
    if is_compressed {
        compressed(rows, vertex, &harmonics, &mut capture)?;
    } else {
        of_trainers(rows, vertex, &harmonics, &mut capture)?;
    }
    splats::contents(capture, UP_OF_TRAINERS, references)
}

fn vector(row: &[f64], columns: [usize; 3]) -> Vec3 {
    columns.map(|column| row[column] as f32).into()
}

fn of_trainers(
    rows: Rows,
    vertex: &Element,
    harmonics: &[[usize; 3]],
    capture: &mut CaptureBuilder,
) -> Result<()> {
    let centre = vertex.columns(["x", "y", "z"])?;
    let [opacity, width, height] = vertex.columns(["opacity", "scale_0", "scale_1"])?;
    let rotation = vertex.columns(["rot_0", "rot_1", "rot_2", "rot_3"])?;
    // Two-dimensional Gaussians are discs.
    let thickness = vertex.column("scale_2");
    let (color, has_bytes) = match vertex.columns(["f_dc_0", "f_dc_1", "f_dc_2"]) {
        Ok(first) => (first, false),
        Err(lack) => (vertex.columns(["red", "green", "blue"]).map_err(|_| lack)?, true),
    };
    let stride = vertex.properties.len();
    rows.each_block(|element, block| {
        capture.extend(if std::ptr::eq(element, vertex) { block.len() / stride } else { 0 }, |index| {
            let row = &block[index * stride..][..stride];
            let splat = Splat {
                centre: vector(row, centre),
                log_scale: Vec3::new(
                    row[width] as f32,
                    row[height] as f32,
                    thickness.map_or(f32::MIN, |at| row[at] as f32),
                ),
                rotation: from_wxyz(rotation.map(|column| row[column] as f32)),
                opacity: 1.0 / (1.0 + (-row[opacity] as f32).exp()),
                ..Splat::of_color(vector(row, color) / 255.0)
            };
            let terms = (!has_bytes).then_some(&color).into_iter().chain(harmonics);
            splat.with_harmonics(terms.map(|&columns| vector(row, columns)), has_bytes.into())
        });
    })
}

fn compressed(
    rows: Rows,
    vertex: &Element,
    harmonics: &[[usize; 3]],
    capture: &mut CaptureBuilder,
) -> Result<()> {
    let (chunk, sh) = (rows.header.element(b"chunk"), rows.header.element(b"sh"));
    let chunk = chunk.filter(|it| {
        it.count >= vertex.count.div_ceil(CHUNK) && sh.is_none_or(|it| it.count == vertex.count)
    });
    let chunk =
        chunk.ok_or_else(|| Error::input("its `chunk` or `sh` elements do not match its count of splats"))?;
    let packed = vertex.columns(["packed_position", "packed_rotation", "packed_scale", "packed_color"])?;
    let ends = |names: [&str; 3]| {
        let [min, max] = ["min", "max"].map(|end| names.map(|name| format!("{end}_{name}")));
        Ok::<_, Error>([
            chunk.columns(min.each_ref().map(|it| &it[..]))?,
            chunk.columns(max.each_ref().map(|it| &it[..]))?,
        ])
    };
    let (places, scales) = (ends(["x", "y", "z"])?, ends(["scale_x", "scale_y", "scale_z"])?);
    // Early files have no range for their colours.
    let colors = ends(["r", "g", "b"]).ok();

    let (mut ranges, mut words, mut bytes) = (Vec::new(), Vec::new(), Vec::new());
    rows.each_block(|element, block| {
        let rows = block.chunks(element.properties.len());
        match element {
            _ if std::ptr::eq(element, chunk) => ranges.extend(rows.map(<[f64]>::to_vec)),
            _ if std::ptr::eq(element, vertex) => {
                words.extend(rows.map(|row| packed.map(|column| row[column] as u32)))
            }
            _ if sh.is_some_and(|sh| std::ptr::eq(element, sh)) => {
                bytes.extend(
                    rows.flat_map(|row| {
                        harmonics.iter().map(|columns| columns.map(|column| row[column] as u8))
                    }),
                );
            }
            _ => {}
        }
    })?;
    capture.extend(words.len(), |index| {
        let ([place, rotation, scale, color], ranges) = (words[index], &ranges[index / CHUNK]);
        let field = |word: u32, shift: u32, bits: u32| {
            (word >> shift & ((1 << bits) - 1)) as f32 / ((1 << bits) - 1) as f32
        };
        let fields = |word: u32| Vec3::new(field(word, 21, 11), field(word, 11, 10), field(word, 0, 11));
        let within = |[min, max]: [[usize; 3]; 2], share: Vec3| {
            vector(ranges, min) * (1.0 - share) + vector(ranges, max) * share
        };
        let rgb = Vec3::from([24, 16, 8].map(|shift| field(color, shift, 8)));
        let smallest = [20, 10, 0].map(|shift| (field(rotation, shift, 10) - 0.5) * SQRT_2);
        let splat = Splat {
            centre: within(places, fields(place)),
            log_scale: within(scales, fields(scale)),
            rotation: from_wxyz(with_largest(smallest, rotation as usize >> 30)),
            opacity: field(color, 0, 8),
            ..Splat::of_color(colors.map_or(rgb, |ends| within(ends, rgb)))
        };
        let terms = &bytes[index * harmonics.len()..][..harmonics.len()];
        splat.with_harmonics(terms.iter().map(|term| (Vec3::from(term.map(f32::from)) + 0.5) / 32.0 - 4.0), 1)
    });
    Ok(())
}
