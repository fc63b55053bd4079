//! The statements of an OBJ file, into lists of vertices and batches of faces.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::text::{self, Words, shown};
use crate::load::numbers::{at_most, fraction};
use crate::load::references::References;
use crate::scene::{Topology, limits};
use crate::{Error, Result};

/// In place of the index of a texture coordinate or a normal that a corner does not give.
pub(super) const ABSENT: u32 = u32::MAX;
const LISTS: [&str; 3] = ["vertices", "texture coordinates", "normals"];

#[derive(Default)]
pub(super) struct Shapes {
    pub positions: Vec<[f32; 3]>,
    /// Ends with the last position that has a colour.
    pub colors: Vec<Option<[f32; 4]>>,
    /// With `v` running down the picture.
    pub uvs: Vec<[f32; 2]>,
    pub normals: Vec<[f32; 3]>,
    pub batches: Vec<Batch>,
    /// What `usemtl` has named. The first stands for the faces before any `usemtl`.
    pub materials: Vec<Vec<u8>>,
    /// What `mtllib` has named.
    pub libraries: Vec<String>,
}

/// All the elements of one kind, which become one part.
pub(super) struct Batch {
    pub kind: Kind,
    pub corners: Vec<Corner>,
    /// Empty for lines and points.
    pub faces: Vec<Face>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    pub material: usize,
    pub topology: Topology,
    /// Whether there are normals, from the file or from a smoothing group.
    pub is_smooth: bool,
}

/// Indices from 0, which are in range once the whole file is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Corner {
    pub position: u32,
    pub uv: u32,
    pub normal: u32,
}

pub(super) struct Face {
    /// How many of the batch's corners are this face's.
    pub corners: u32,
    /// 0 for none.
    pub smoothing_group: u32,
}

#[derive(Default)]
struct Reader {
    shapes: Shapes,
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
    last_line: usize,
    has_free_forms: bool,
}

impl Shapes {
    pub fn read(path: &Path, references: &References) -> Result<Self> {
        let mut reader = Reader::default();
        reader.shapes.materials.push(Vec::new());
        text::read(path, |line, keyword, words| reader.statement(line, keyword, words))?;
        reader.finish(references)
    }

    fn lengths(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }
}

impl Reader {
    fn statement(&mut self, line: usize, keyword: &[u8], mut words: Words) -> Result<()> {
        self.last_line = line;
        match keyword {
            b"v" => self.vertex(words)?,
            b"vt" => {
                let [u, v] = [direction_or_uv(words.next())?, direction_or_uv(words.next().or(Some(b"0")))?];
                self.shapes.uvs.push([u, 1.0 - v]);
            }
            b"vn" => {
                let mut next = || direction_or_uv(words.next());
                self.shapes.normals.push([next()?, next()?, next()?]);
            }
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
            _ => {}
        }
        Ok(())
    }

    fn vertex(&mut self, mut words: Words) -> Result<()> {
        let Shapes { positions, colors, .. } = &mut self.shapes;
        let position = [words.number()?, words.number()?, words.number()?];
        // One more number is a weight, for curves. Three or four more are a colour.
        if words.count() >= 3 {
            let color =
                [words.number()?, words.number()?, words.number()?, words.next_number().unwrap_or(255.0)];
            colors.resize(positions.len(), None);
            colors.push(Some(color));
        }
        positions.push(position);
        at_most(positions.len() as u64, limits::TRIANGLES as u64 * 3, "vertices or more")
    }

    fn element(&mut self, topology: Topology, line: usize, words: Words) -> Result<()> {
        self.corners.clear();
        for word in words {
            let corner = self.corner(word, line)?;
            self.corners.push(corner);
        }
        let (count, is_face) = (self.corners.len(), topology == Topology::Triangles);
        if count < topology.corners() {
            self.short_face = if is_face { Some(line) } else { self.short_face };
            return Ok(());
        }
        self.elements += (count + 1 - topology.corners()) as u64;
        at_most(self.elements, limits::TRIANGLES as u64, "triangles or more")?;
        let has_normals = self.corners.iter().any(|corner| corner.normal != ABSENT);
        let is_smooth = is_face && (has_normals || self.smoothing_group != 0);
        let batch = self.batch(Kind { material: self.material, topology, is_smooth });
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
            self.shapes.batches.push(Batch { kind, corners: Vec::new(), faces: Vec::new() });
            self.shapes.batches.len() - 1
        })
    }

    /// `position`, `position/uv`, `position//normal` or `position/uv/normal`.
    fn corner(&mut self, word: &[u8], line: usize) -> Result<Corner> {
        let mut indices = [ABSENT; 3];
        for (list, digits) in word.splitn(3, |&byte| byte == b'/').enumerate() {
            let length = self.shapes.lengths()[list];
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

    fn finish(mut self, references: &References) -> Result<Shapes> {
        self.forget_empty_lists();
        for (list, ((index, line), length)) in self.highest.into_iter().zip(self.shapes.lengths()).enumerate()
        {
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
            Some(line) => {
                references.warn(format_args!("line {line}: ignoring a face of fewer than 3 corners"))
            }
            None => {}
        }
        if self.shapes.positions.is_empty() {
            return Err(Error::input("has no vertices: it is empty or not an OBJ file"));
        }
        if self.has_free_forms {
            references.warn("ignoring free-form curves and surfaces; export them as polygons");
        } else if self.shapes.batches.is_empty() {
            // Scanners save a cloud of points as bare vertices, but only faces have textures.
            if !self.shapes.uvs.is_empty() {
                return Err(Error::input("has texture coordinates but no faces: it seems truncated"));
            }
            references.warn("there are no faces, so the vertices are drawn as points");
            let batch =
                self.batch(Kind { material: self.material, topology: Topology::Points, is_smooth: false });
            let corner = |position| Corner { position, uv: ABSENT, normal: ABSENT };
            self.shapes.batches[batch].corners =
                (0..self.shapes.positions.len() as u32).map(corner).collect();
        }
        scale_colors(&mut self.shapes.colors);
        Ok(self.shapes)
    }
}

fn out_of_range(index: i64, length: usize, list: usize) -> Error {
    Error::input(format!("index {index} is out of range for {length} {}", LISTS[list]))
}

/// Exporters write `nan` for the normals and texture coordinates of thin triangles.
fn direction_or_uv(word: Option<&[u8]>) -> Result<f32> {
    let word = word.ok_or_else(|| Error::input("a number is missing"))?;
    let is_nan = || word.windows(3).any(|letters| letters.eq_ignore_ascii_case(b"nan"));
    text::number(word).or_else(|error| if is_nan() { Ok(0.0) } else { Err(error) })
}

/// Some files give colours from 0 to 255. On either scale, an alpha of 255 is opaque.
fn scale_colors(colors: &mut [Option<[f32; 4]>]) {
    let are_bytes = colors.iter().flatten().any(|color| color[..3].iter().any(|&channel| channel >= 2.0));
    let white = if are_bytes { 255.0 } else { 1.0 };
    colors.iter_mut().flatten().flatten().for_each(|channel| *channel = fraction(*channel / white));
}

/// Spaces both separate names and occur in them, so a name runs up to a word that ends in `.mtl`.
fn library_names(words: Words) -> Vec<String> {
    let mut names = vec![String::new()];
    for word in String::from_utf8_lossy(words.name()).split_inclusive([' ', '\t']) {
        let last = names.len() - 1;
        names[last].push_str(word);
        if word.trim_end().trim_end_matches('"').to_ascii_lowercase().ends_with(".mtl") {
            names.push(String::new());
        }
    }
    let names = names.iter().map(|name| name.trim().trim_matches('"').to_owned());
    names.filter(|name| !name.is_empty() && !name.starts_with('#')).collect()
}
