//! PLY, binary and text: faces, or else edges, or else points.
//!
//! It is read here rather than by `ply-rs`, which refuses comments that are not UTF-8, blank lines, and numbers
//! such as `.5` and `nan`.

mod header;
mod lists;

use std::path::Path;

use glam::DVec3;

use self::lists::Lists;
use super::numbers::at_most;
use super::polygon::Cutter;
use super::references::References;
use super::texture::{Images, Recipe};
use super::vertices::pick;
use super::{file, single_mesh};
use crate::scene::{Contents, Topology, limits};
use crate::{Error, Material, Result, Vertices};

pub(super) fn read(path: &Path, references: &mut References, images: &mut Images) -> Result<Contents> {
    let bytes = file::read_decoded(path, limits::MODEL_BYTES)?;
    let (header, mut body) = header::read(&bytes)?;
    let lists = Lists::read(&header, &mut body)?;
    if body.has_more() {
        references
            .warn("ignoring what follows the elements that its header promises; their counts may be wrong");
    }
    let count = lists.positions.len();
    if let Some(index) = lists.corners.iter().chain(&lists.edges).find(|&&index| index as usize >= count) {
        return Err(Error::input(format!("index {index} is out of range for {count} vertices")));
    }

    let mut material = Material::default();
    let has_uvs = !lists.uvs.is_empty() || !lists.corner_uvs.is_empty();
    if let Some(name) = header.textures.first().filter(|_| has_uvs) {
        if header.textures.len() > 1 {
            references.warn("only the first of its textures is used; export it as OBJ or glTF");
        }
        let folder = references.folder().to_owned();
        material.texture = images
            .add_file(references, &folder, name)?
            .map(|place| images.texture(Recipe::Plain(place)))
            .transpose()?;
    }
    let (topology, (positions, vertices)) = match (lists.sizes.is_empty(), lists.edges.is_empty()) {
        (false, _) => (Topology::Triangles, faces(lists)?),
        (true, false) => (Topology::Lines, unlit(&lists, &lists.edges)),
        // A depth camera marks the pixels that it has missed with NaN.
        (true, true) => {
            let known: Vec<_> =
                (0..count as u32).filter(|&index| lists.positions[index as usize].is_finite()).collect();
            (Topology::Points, unlit(&lists, &known))
        }
    };
    single_mesh::contents(&positions, vertices, topology, material)
}

/// Lists the textures that the header names.
pub(super) fn list_files(path: &Path, references: &mut References) -> Result<()> {
    const MAX_HEADER_BYTES: u64 = 1 << 20;
    let mut start = Vec::new();
    let mut text =
        std::io::Read::take(file::decoded(file::open(path, limits::MODEL_BYTES)?), MAX_HEADER_BYTES);
    std::io::Read::read_to_end(&mut text, &mut start).map_err(Error::input)?;
    let folder = references.folder().to_owned();
    header::read(&start)?.0.textures.iter().for_each(|name| references.list(&folder, name));
    Ok(())
}

fn unlit(lists: &Lists, indices: &[u32]) -> (Vec<DVec3>, Vertices) {
    let vertices =
        Vertices::default().with_colors(pick(&lists.colors, indices)).with_uvs(pick(&lists.uvs, indices));
    (pick(&lists.positions, indices), vertices)
}

fn faces(lists: Lists) -> Result<(Vec<DVec3>, Vertices)> {
    let Lists { positions, normals, uvs, colors, corners, sizes, corner_uvs, face_colors, .. } = lists;
    at_most(sizes.iter().map(|&size| u64::from(size) - 2).sum(), limits::TRIANGLES as u64, "triangles")?;
    let (mut cutter, mut points, mut first) = (Cutter::default(), Vec::new(), 0);
    // Places in `corners`, three for each triangle.
    let mut places = Vec::new();
    for &size in &sizes {
        let face = &corners[first as usize..][..size as usize];
        points.clear();
        points.extend(
            face.iter().map(|&index| (positions[index as usize] - positions[face[0] as usize]).as_vec3()),
        );
        if !points.iter().all(|point| point.is_finite()) {
            return Err(Error::input("a face has a corner that is not finite"));
        }
        places.extend(cutter.cut(&points).iter().map(|corner| first + corner));
        first += size;
    }
    if corner_uvs.is_empty() && face_colors.is_empty() {
        let indices = pick(&corners, &places);
        return Ok((positions, Vertices { normals, uvs, colors, indices, ..Vertices::default() }));
    }
    // What a face has for itself needs vertices of its own.
    let of_faces =
        face_colors.iter().zip(&sizes).flat_map(|(&color, &size)| std::iter::repeat_n(color, size as usize));
    let vertices = Vertices {
        normals: pick(&normals, &corners),
        uvs: if corner_uvs.is_empty() { pick(&uvs, &corners) } else { corner_uvs },
        colors: if colors.is_empty() { of_faces.collect() } else { pick(&colors, &corners) },
        indices: places,
        ..Vertices::default()
    };
    Ok((pick(&positions, &corners), vertices))
}
