//! STL, binary and text. Its normals are often wrong, so faces are lit by their corners.
//!
//! It is read here rather than by `stl_io`, which stops after the first solid, takes a binary file that begins
//! with `solid` for text, and drops colours.

use std::io::Read;
use std::path::Path;

use glam::{DVec3, Vec3};

use super::file;
use super::numbers::at_most;
use super::polygon::Cutter;
use super::references::References;
use super::single_mesh::{self, PLAIN};
use super::words::{Words, cut_off, quoted};
use crate::scene::{Contents, Topology, encode_srgb, limits};
use crate::{Error, Material, Result, Vertices};

/// 80 bytes of any kind, and the count of the facets.
const HEADER_BYTES: usize = 84;
/// A normal, three corners, and two bytes that may hold a colour.
const FACET_BYTES: usize = 50;
/// How much is read after the last facet, to tell padding from facets that the header has not counted.
const MAX_TRAILING_BYTES: u64 = 1 << 16;

pub(super) fn read(path: &Path, references: &mut References) -> Result<Contents> {
    let (start, length) = (file::read_start(path, limits::MODEL_BYTES, 4096)?, file::size(path)?);
    let mut text = Vec::new();
    file::decoded(&start[..]).read_to_end(&mut text).map_err(Error::input)?;
    let has_binary_length =
        facets_promised(&start).is_some_and(|count| length == (HEADER_BYTES + count * FACET_BYTES) as u64);
    let says_solid = text.trim_ascii_start().get(..5).is_some_and(|word| word.eq_ignore_ascii_case(b"solid"));
    // Any count within the limit has a control character for its highest byte.
    let is_text =
        says_solid && !has_binary_length && !text.iter().take(HEADER_BYTES).any(|&byte| byte < b'\t');
    let contents = match is_text {
        true => of_text(&file::read_decoded(path, limits::MODEL_BYTES)?)?,
        false => of_binary(path, facet_count(&start, length)?, references)?,
    };
    Ok(Contents { up: crate::Axis::Z, ..contents })
}

fn facets_promised(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(..HEADER_BYTES)?.last_chunk()?) as usize)
}

/// The number of facets in a binary file of `length` bytes, checked before any of them is read.
fn facet_count(start: &[u8], length: u64) -> Result<usize> {
    let promised = facets_promised(start)
        .ok_or_else(|| Error::input("the file is truncated, or no STL file: it is shorter than a header"))?;
    let body = length.saturating_sub(HEADER_BYTES as u64);
    let held = (body / FACET_BYTES as u64) as usize;
    if held < promised {
        let max = limits::TRIANGLES;
        let limit = if promised > max { format!("; the limit is {max}") } else { String::new() };
        return Err(Error::input(format!(
            "the file is truncated, or no STL file: it holds {held} of the {promised} triangles that it promises{limit}"
        )));
    }
    // A program that writes to a pipe cannot go back to fill in the count.
    let count = if promised == 0 && body.is_multiple_of(FACET_BYTES as u64) { held } else { promised };
    at_most(count as u64, limits::TRIANGLES as u64, "triangles").map(|()| count)
}

fn of_binary(path: &Path, count: usize, references: &mut References) -> Result<Contents> {
    let end = HEADER_BYTES + count * FACET_BYTES;
    let bytes = file::read_start(path, limits::MODEL_BYTES, end as u64 + MAX_TRAILING_BYTES)?;
    let (bytes, trailing) = bytes.split_at_checked(end).ok_or_else(cut_off)?;
    let (header, body) = bytes.split_at(HEADER_BYTES);
    let facets = body.as_chunks::<FACET_BYTES>().0;
    if trailing.iter().filter(|&&byte| byte != 0).count() >= FACET_BYTES / 2 {
        references.warn(format_args!("ignoring what follows the {count} triangles that its header promises"));
    }
    let corners = facets.iter().flat_map(|facet| facet[12..48].as_chunks::<12>().0);
    let corner = |bytes: &[u8; 12]| {
        Vec3::from_array(std::array::from_fn(|axis| f32::from_le_bytes(bytes.as_chunks().0[axis])))
    };
    let vertices = Vertices::default().with_colors(colors(header, facets));
    single_mesh::contents(
        &corners.map(corner).collect::<Vec<_>>(),
        vertices,
        Topology::Triangles,
        Material::default(),
    )
}

/// For each corner, if any facet has one. There are two customs, both of five bits a channel.
fn colors(header: &[u8], facets: &[[u8; FACET_BYTES]]) -> Vec<[f32; 4]> {
    // Materialise Magics gives one for the whole, and clears the top bit of a facet with its own. VisCAM and
    // SolidView set that bit, and have blue lowest.
    let of_whole = memchr::memmem::find(header, b"COLOR=").and_then(|at| header[at + 6..].first_chunk::<3>());
    let own = |&[.., low, high]: &[u8; FACET_BYTES]| {
        let bits = u16::from_le_bytes([low, high]);
        let [first, green, last] = [0, 5, 10].map(|shift| f32::from(bits >> shift & 31) / 31.0);
        match (of_whole.is_some(), bits >> 15) {
            (true, 0) => Some([first, green, last]),
            (false, 1) => Some([last, green, first]),
            _ => None,
        }
    };
    // Zeros throughout are unused bytes, and no black model.
    let has_own = facets.iter().any(|facet| own(facet).is_some_and(|color| color != [0.0; 3]));
    if !has_own && of_whole.is_none() {
        return Vec::new();
    }
    let usual = of_whole.map_or(PLAIN.map(encode_srgb), |color| color.map(|byte| f32::from(byte) / 255.0));
    let colors = facets.iter().map(|facet| own(facet).filter(|_| has_own).unwrap_or(usual));
    colors.flat_map(|[r, g, b]| [[r, g, b, 1.0]; 3]).collect()
}

fn of_text(text: &[u8]) -> Result<Contents> {
    let (mut words, mut cutter, mut has_ended) = (Words::new(text), Cutter::default(), false);
    let (mut positions, mut facet, mut flat) = (Vec::new(), Vec::<DVec3>::new(), Vec::new());
    let is_one_line = memchr::memchr2(b'\n', b'\r', text.trim_ascii()).is_none()
        && Words::new(text).any(|word| is(word, "endloop"));
    while let Some(word) = words.next() {
        if is(word, "vertex") {
            facet.push(DVec3::new(words.number()?, words.number()?, words.number()?));
            at_most(facet.len() as u64, limits::POLYGON_CORNERS as u64, "corners in a facet")?;
        } else if is(word, "endloop") || (is(word, "endfacet") && !facet.is_empty()) {
            if facet.len() < 3 {
                return Err(words.error("a facet has fewer than 3 corners"));
            }
            flat.clear();
            flat.extend(facet.iter().map(|corner| (corner - facet[0]).as_vec3()));
            if !flat.iter().all(|corner| corner.is_finite()) {
                return Err(words.error("a facet has a corner that is not finite"));
            }
            positions.extend(cutter.cut(&flat).iter().map(|&corner| facet[corner as usize]));
            at_most(positions.len() as u64 / 3, limits::TRIANGLES as u64, "triangles")?;
            facet.clear();
        } else if !facet.is_empty() {
            return Err(if words.rest().is_empty() {
                cut_off()
            } else {
                words.error(format_args!("{} stands among a facet's corners", quoted(word)))
            });
        } else if is(word, "facet") {
            has_ended = false;
        } else if let Some(ends) = solid_mark(word, &mut words) {
            // The rest is a name, which may be any word, unless the whole file is one line.
            has_ended = ends;
            if !is_one_line {
                words.rest_of_line();
            }
        }
    }
    if !has_ended || !facet.is_empty() {
        return Err(Error::input("the file is truncated: it ends without `endsolid`"));
    }
    single_mesh::contents(&positions, Vertices::default(), Topology::Triangles, Material::default())
}

/// Whether `word` ends a solid, if it begins or ends one. Its name may follow without a space.
fn solid_mark(word: &[u8], words: &mut Words) -> Option<bool> {
    let begins =
        |word: &[u8], keyword: &str| word.get(..keyword.len()).is_some_and(|start| is(start, keyword));
    let ends = begins(word, "endsolid")
        || (is(word, "end") && words.next_on_line().is_some_and(|next| begins(next, "solid")));
    (ends || begins(word, "solid")).then_some(ends)
}

fn is(word: &[u8], keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword.as_bytes())
}
