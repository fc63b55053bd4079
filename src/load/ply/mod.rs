//! PLY, binary and text: faces, or else Gaussian splats, edges or points.
//!
//! It is read here rather than by `ply-rs`, which refuses comments that are not UTF-8, blank lines, and numbers
//! such as `.5` and `nan`.

mod header;
mod lists;
mod rows;
mod splats;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use glam::DVec3;

use self::lists::Lists;
use super::numbers::at_most;
use super::polygon::Cutter;
use super::references::References;
use super::texture::{Images, Recipe};
use super::vertices::{pick, picked};
use super::{file, single_mesh};
use crate::scene::{Contents, ModelAttributes, Topology, limits};
use crate::{Error, Material, Result, Vertices};

/// As much of the file as its header may take, and the length of the whole.
fn start_of(path: &Path) -> Result<(Vec<u8>, u64)> {
    let (file, mut start) = (file::open(path, limits::MODEL_BYTES)?, Vec::new());
    let length = file.limit();
    file::decoded(file).take(limits::PLY_HEADER_BYTES).read_to_end(&mut start).map_err(Error::input)?;
    Ok((start, length))
}

pub(super) fn read(path: &Path, references: &mut References, images: &mut Images) -> Result<Contents> {
    let (start, length) = start_of(path)?;
    let header = header::check(&start, length)?;
    if header.has_splats() {
        return splats::read(path, &start, &header, references);
    }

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

    let has_uvs = !lists.uvs.is_empty() || !lists.corner_uvs.is_empty();
    let textures = if has_uvs { &header.textures[..] } else { &[] };
    if textures.len() > 1 && lists.face_textures.is_empty() {
        references.warn("only the first of its textures is used, because its faces have no `texnumber`");
    }
    let mut material_for = |number: i32| {
        let mut material = Material::default();
        match usize::try_from(number).map(|number| textures.get(number)) {
            Ok(Some(name)) => {
                let folder = references.folder().to_owned();
                let place = images.add_file(references, &folder, name)?;
                material.texture = place.map(|place| images.texture(Recipe::Plain(place))).transpose()?;
            }
            Ok(None) if !textures.is_empty() => {
                references.warn(
                    "faces whose `texnumber` has no `comment TextureFile` line are drawn without a texture",
                );
            }
            _ => {}
        }
        Ok(material)
    };
    let first_texture = lists.face_textures.first().copied().unwrap_or(0);
    if !textures.is_empty() && lists.face_textures.iter().any(|&number| number != first_texture) {
        return parts_by_texture(lists, textures.len(), material_for);
    }
    let material = material_for(first_texture)?;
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
    let (start, length) = start_of(path)?;
    let folder = references.folder().to_owned();
    header::check(&start, length)?.textures.iter().for_each(|name| references.list(&folder, name));
    Ok(())
}

/// Makes a part of the faces of each of the file's `textures`, and one of those that have none.
fn parts_by_texture(
    lists: Lists,
    textures: usize,
    mut material_for: impl FnMut(i32) -> Result<Material>,
) -> Result<Contents> {
    let face_textures = lists.face_textures.iter().map(|&number| number.clamp(-1, textures as i32));
    let texture_of_corners: Vec<_> = (face_textures.zip(&lists.sizes))
        .flat_map(|(number, &size)| std::iter::repeat_n(number, size as usize))
        .collect();
    let (positions, vertices) = with_own_corners(triangulated(&lists)?, lists);
    let mut corners_by_texture = BTreeMap::<_, Vec<_>>::new();
    for &corner in &vertices.indices {
        corners_by_texture.entry(texture_of_corners[corner as usize]).or_default().push(corner);
    }
    let anchor = single_mesh::anchor_of(&positions);
    let part = |(number, corners): (i32, Vec<u32>)| {
        let (own, _) =
            picked(&vertices, &ModelAttributes::default(), &corners, (0..corners.len() as u32).collect());
        single_mesh::part(
            &pick(&positions, &corners),
            anchor,
            own,
            Topology::Triangles,
            material_for(number)?,
        )
    };
    let parts = corners_by_texture.into_iter().map(part).collect::<Result<_>>()?;
    Ok(Contents { parts, anchor, ..Contents::default() })
}

fn unlit(lists: &Lists, indices: &[u32]) -> (Vec<DVec3>, Vertices) {
    let vertices =
        Vertices::default().with_colors(pick(&lists.colors, indices)).with_uvs(pick(&lists.uvs, indices));
    (pick(&lists.positions, indices), vertices)
}

fn faces(lists: Lists) -> Result<(Vec<DVec3>, Vertices)> {
    let places = triangulated(&lists)?;
    if !lists.corner_uvs.is_empty() || !lists.face_colors.is_empty() {
        return Ok(with_own_corners(places, lists));
    }
    let Lists { positions, normals, uvs, colors, corners, .. } = lists;
    Ok((
        positions,
        Vertices { normals, uvs, colors, indices: pick(&corners, &places), ..Vertices::default() },
    ))
}

/// Returns places in `corners`, three for each triangle.
fn triangulated(Lists { positions, corners, sizes, .. }: &Lists) -> Result<Vec<u32>> {
    at_most(sizes.iter().map(|&size| u64::from(size) - 2).sum(), limits::TRIANGLES as u64, "triangles")?;
    let (mut cutter, mut points, mut first) = (Cutter::default(), Vec::new(), 0);
    let mut places = Vec::new();
    for &size in sizes {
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
    Ok(places)
}

/// Makes a vertex of each corner of each face, so that it can carry what the face has for itself.
fn with_own_corners(places: Vec<u32>, lists: Lists) -> (Vec<DVec3>, Vertices) {
    let Lists { positions, normals, uvs, colors, corners, sizes, corner_uvs, face_colors, .. } = lists;
    let of_faces =
        face_colors.iter().zip(&sizes).flat_map(|(&color, &size)| std::iter::repeat_n(color, size as usize));
    let vertices = Vertices {
        normals: pick(&normals, &corners),
        uvs: if corner_uvs.is_empty() { pick(&uvs, &corners) } else { corner_uvs },
        colors: if colors.is_empty() { of_faces.collect() } else { pick(&colors, &corners) },
        indices: places,
        ..Vertices::default()
    };
    (pick(&positions, &corners), vertices)
}
