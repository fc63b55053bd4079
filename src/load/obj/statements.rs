//! The statements of an OBJ file, into lists of vertices and batches of faces.

use std::collections::BTreeSet;
use std::path::Path;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::census::{self, Census};
use super::shapes::{ABSENT, Batch, Corner, Face, Kind, Shapes, Side};
use super::text::{self, Statement, Words, shown};
use crate::load::numbers::{at_most, fraction};
use crate::load::references::{References, listed};
use crate::scene::{Topology, limits};
use crate::{Error, Result};

const LISTS: [&str; 3] = ["vertices", "texture coordinates", "normals"];
/// Statements that change no picture, or that only serve `curv` and `surf`.
const IDLE: &str = "o g mg lod bevel c_interp d_interp shadow_obj trace_obj \
    vp cstype deg bmat step curv2 parm trim hole scrv sp end con ctech stech";
/// A file of another kind has no end of different ones.
const MAX_UNKNOWN: usize = 8;

#[derive(Default)]
struct Reader {
    shapes: Shapes,
    positions: Vec<DVec3>,
    materials: FxHashMap<Vec<u8>, usize>,
    batches: FxHashMap<Kind, usize>,
    material: usize,
    smoothing_group: u32,
    /// Of the statement being read.
    corners: Vec<Corner>,
    /// For each list, its highest index from 1 and that index's line. Faces may come before
    /// their vertices, so these are checked at the end.
    highest: [(u32, usize); 3],
    /// Triangles, line segments and points.
    elements: u64,
    /// The latest line with a face of fewer than three corners.
    short_face: Option<usize>,
    /// Likewise for an `l` or a `p`.
    short_line: Option<usize>,
    unknown: BTreeSet<String>,
    first_unknown_line: Option<usize>,
    last_line: usize,
    has_free_forms: bool,
}

pub(super) fn read(path: &Path, references: &mut References) -> Result<Shapes> {
    let (mut reader, mut census, mut refusal) = (Reader::default(), Census::default(), None);
    reader.shapes.materials.push(Vec::new());
    let read = text::read(path, |statement| {
        if census.is_due(reader.elements, statement.bytes_left) {
            census::take(path).inspect_err(|error| refusal = Some(error.clone()))?;
        }
        reader.statement(statement)
    });
    // The line at which the census began is not to blame.
    read.map_err(|error| refusal.unwrap_or(error))?;
    reader.finish(references)
}

impl Reader {
    fn lengths(&self) -> [usize; 3] {
        [self.positions.len(), self.shapes.uvs.len(), self.shapes.normals.len()]
    }

    fn statement(&mut self, Statement { line, keyword, mut words, .. }: Statement) -> Result<()> {
        self.last_line = line;
        match keyword {
            b"v" => self.vertex(words)?,
            b"vt" => {
                let u = words.number_if_finite()?;
                let v = if { words }.next().is_some() { words.number_if_finite()? } else { None };
                self.shapes.uvs.push([u.unwrap_or(0.0), 1.0 - v.unwrap_or(0.0)]);
            }
            b"vn" => self.shapes.normals.push(three_if_finite(&mut words)?.unwrap_or_default()),
            b"f" => self.element(Topology::Triangles, line, words)?,
            b"l" => self.element(Topology::Lines, line, words)?,
            b"p" => self.element(Topology::Points, line, words)?,
            b"s" => {
                let word = words.next().unwrap_or_default();
                let number = str::from_utf8(word).ok().and_then(|word| word.parse().ok());
                self.smoothing_group = number.unwrap_or(word.eq_ignore_ascii_case(b"on").into());
            }
            b"usemtl" => {
                self.material = *self.materials.entry(words.name().to_vec()).or_insert_with_key(|name| {
                    self.shapes.materials.push(name.clone());
                    self.shapes.materials.len() - 1
                });
            }
            b"mtllib" => self.shapes.libraries.extend(library_names(words)),
            b"curv" | b"surf" => self.has_free_forms = true,
            _ if IDLE.split(' ').any(|idle| idle.as_bytes() == keyword) => {}
            b"usemap" if words.name().eq_ignore_ascii_case(b"off") => {}
            _ => {
                self.first_unknown_line.get_or_insert(line);
                self.unknown.extend((self.unknown.len() < MAX_UNKNOWN).then(|| shown(keyword)));
            }
        }
        Ok(())
    }

    fn vertex(&mut self, mut words: Words) -> Result<()> {
        let position = DVec3::new(words.number()?, words.number()?, words.number()?);
        // One more number is a weight, for curves. Three or four more are a colour.
        if words.count() >= 3
            && let Some([r, g, b]) = three_if_finite(&mut words)?
        {
            let alpha = words.next_number().filter(|alpha| alpha.is_finite()).unwrap_or(255.0);
            self.shapes.colors.resize(self.positions.len(), None);
            self.shapes.colors.push(Some([r, g, b, alpha]));
        }
        self.positions.push(position);
        at_most(self.positions.len() as u64, limits::TRIANGLES as u64 * 3, "vertices or more")
    }

    fn element(&mut self, topology: Topology, line: usize, words: Words) -> Result<()> {
        self.corners.clear();
        for word in words {
            let corner = self.corner(word, line)?;
            self.corners.push(corner);
        }
        let (count, is_face) = (self.corners.len(), topology == Topology::Triangles);
        if count < topology.corners() {
            *if is_face { &mut self.short_face } else { &mut self.short_line } = Some(line);
            return Ok(());
        }
        self.elements += (count + 1 - topology.corners()) as u64;
        census::check(self.elements)?;
        let has_normals = self.corners.iter().any(|corner| corner.normal != ABSENT);
        let is_smooth = is_face && (has_normals || self.smoothing_group != 0);
        let batch = self.batch(Kind { material: self.material, topology, is_smooth, side: Side::Both });
        let batch = &mut self.shapes.batches[batch];
        match topology {
            Topology::Triangles => {
                at_most(count as u64, limits::POLYGON_CORNERS as u64, "corners in one face")?;
                batch.corners.extend(&self.corners);
                batch.faces.push(Face { corners: count as u32, smoothing_group: self.smoothing_group });
            }
            Topology::Lines => batch.corners.extend(self.corners.windows(2).flatten()),
            Topology::Points => batch.corners.extend(&self.corners),
        }
        Ok(())
    }

    fn batch(&mut self, kind: Kind) -> usize {
        *self.batches.entry(kind).or_insert_with(|| {
            self.shapes.batches.push(Batch::new(kind));
            self.shapes.batches.len() - 1
        })
    }

    /// `position`, `position/uv`, `position//normal` or `position/uv/normal`.
    fn corner(&mut self, word: &[u8], line: usize) -> Result<Corner> {
        let mut indices = [ABSENT; 3];
        for (list, digits) in word.splitn(3, |&byte| byte == b'/').enumerate() {
            let length = self.lengths()[list];
            let given = text::integer(digits);
            let given = given.ok_or_else(|| Error::input(format!("`{}` is not a corner", shown(word))))?;
            // Some exporters write 0 for a texture coordinate or a normal that is not there.
            if given == 0 && list > 0 {
                continue;
            }
            let from_one = if given < 0 { given + 1 + length as i64 } else { given };
            let from_one = u32::try_from(from_one).ok().filter(|&index| index > 0);
            let from_one = from_one.ok_or_else(|| out_of_range(given, length, list))?;
            if from_one > self.highest[list].0 {
                self.highest[list] = (from_one, line);
            }
            indices[list] = from_one - 1;
        }
        let [position, uv, normal] = indices;
        Ok(Corner { position, uv, normal })
    }

    /// Exporters that leave out all texture coordinates or all normals may still index them.
    fn forget_empty_lists(&mut self) {
        let Shapes { uvs, normals, batches, .. } = &mut self.shapes;
        if uvs.is_empty() && std::mem::take(&mut self.highest[1]).0 > 0 {
            batches.iter_mut().flat_map(|batch| &mut batch.corners).for_each(|corner| corner.uv = ABSENT);
        }
        if normals.is_empty() && std::mem::take(&mut self.highest[2]).0 > 0 {
            for batch in batches {
                batch.corners.iter_mut().for_each(|corner| corner.normal = ABSENT);
                batch.kind.is_smooth = batch.faces.iter().any(|face| face.smoothing_group != 0);
            }
        }
    }

    fn finish(mut self, references: &mut References) -> Result<Shapes> {
        self.forget_empty_lists();
        for (list, ((index, line), length)) in self.highest.into_iter().zip(self.lengths()).enumerate() {
            if index as usize > length {
                return Err(out_of_range(index.into(), length, list).within(format_args!("line {line}")));
            }
        }
        match self.short_face {
            Some(line) if line == self.last_line => {
                return Err(Error::input(format!(
                    "line {line}: the file ends in a face of fewer than 3 corners"
                )));
            }
            Some(line) => references.warn(format_args!(
                "line {line}: ignoring a face of fewer than 3 corners; complete or remove it"
            )),
            None => {}
        }
        if self.positions.is_empty() {
            return Err(Error::input("has no vertices: it is empty or not an OBJ file"));
        }
        if let Some(line) = self.short_line {
            references.warn(format_args!(
                "line {line}: ignoring an `l` or a `p` with too few vertices; complete or remove it"
            ));
        }
        if let Some(line) = self.first_unknown_line {
            references.warn(format_args!(
                "line {line}: ignoring the unknown statement {}; correct it, or put `#` before it",
                listed(&self.unknown)
            ));
        }
        if self.has_free_forms {
            references.warn("ignoring free-form curves and surfaces; export them as polygons");
        } else if self.shapes.batches.is_empty() {
            // Scanners save a cloud of points as bare vertices, but only faces have textures.
            if !self.shapes.uvs.is_empty() {
                return Err(Error::input("has texture coordinates but no faces: it seems truncated"));
            }
            references.warn(
                "there are no faces, so the vertices are drawn as points; export faces to see a surface",
            );
            let batch =
                self.batch(Kind { material: self.material, topology: Topology::Points, ..Kind::default() });
            let corner = |position| Corner { position, uv: ABSENT, normal: ABSENT };
            self.shapes.batches[batch].corners = (0..self.positions.len() as u32).map(corner).collect();
        }
        scale_colors(&mut self.shapes.colors);
        self.shapes.place(self.positions);
        Ok(self.shapes)
    }
}

fn out_of_range(index: i64, length: usize, list: usize) -> Error {
    Error::input(format!("index {index} is out of range for {length} {}", LISTS[list]))
}

fn three_if_finite(words: &mut Words) -> Result<Option<[f32; 3]>> {
    Ok(match [words.number_if_finite()?, words.number_if_finite()?, words.number_if_finite()?] {
        [Some(x), Some(y), Some(z)] => Some([x, y, z]),
        _ => None,
    })
}

/// Some files give colours from 0 to 255. On either scale, an alpha of 255 is opaque.
fn scale_colors(colors: &mut [Option<[f32; 4]>]) {
    let are_bytes = colors.iter().flatten().any(|color| color[..3].iter().any(|&channel| channel >= 2.0));
    let white = if are_bytes { 255.0 } else { 1.0 };
    colors.iter_mut().flatten().flatten().for_each(|channel| *channel = fraction(*channel / white));
}

/// Spaces both separate names and occur in them, so a name runs up to a word that ends in `.mtl`.
pub(super) fn library_names(words: Words) -> Vec<Vec<u8>> {
    fn unquoted(name: &[u8]) -> &[u8] {
        let name = name.trim_ascii();
        let name = name.strip_prefix(b"\"").unwrap_or(name);
        name.strip_suffix(b"\"").unwrap_or(name)
    }
    let mut names = vec![Vec::new()];
    for word in words.name().split_inclusive(u8::is_ascii_whitespace) {
        let last = names.len() - 1;
        names[last].extend(word);
        if unquoted(word).to_ascii_lowercase().ends_with(b".mtl") {
            names.push(Vec::new());
        }
    }
    let names = names.iter().map(|name| unquoted(name).to_vec());
    names.filter(|name| !name.is_empty() && !name.starts_with(b"#")).collect()
}
