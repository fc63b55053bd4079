//! Wavefront OBJ and MTL.
//!
//! The statements are read here rather than by `tobj`, which drops smoothing groups and `p`, takes
//! a polyline for a face, refuses names that are not UTF-8 and gives no line numbers.

mod census;
mod clear_texels;
mod doubled;
mod geometry;
mod libraries;
mod materials;
mod mtl;
mod shapes;
mod statements;
mod text;

use std::collections::BTreeSet;
use std::path::Path;

pub(super) use self::clear_texels::note_clear_texels;
use super::references::References;
use super::texture::Images;
use crate::Result;
use crate::scene::{Contents, Part};

pub(super) fn read(path: &Path, references: &mut References, images: &mut Images) -> Result<Contents> {
    let mut shapes = statements::read(path, references)?;
    let described = libraries::describe(&shapes, references)?;
    let materials = materials::convert(&described, references, images)?;
    doubled::separate(&mut shapes);
    let geometries = geometry::build(&mut shapes, &materials)?;
    let parts = shapes.batches.iter().zip(geometries).map(|(batch, geometry)| {
        let material =
            materials::for_batch(materials[batch.kind.material].as_ref(), batch.kind, &geometry, references);
        Part::new(geometry, material)
    });
    Ok(Contents { parts: parts.collect(), anchor: shapes.anchor, ..Contents::default() })
}

/// Lists the MTL files and all the maps in them.
pub(super) fn list_files(path: &Path, references: &mut References) -> Result<()> {
    let (folder, mut names) = (references.folder().to_owned(), BTreeSet::new());
    let outcome = text::read_keyword(path, b"mtllib", |words| names.extend(statements::library_names(words)));
    for name in names {
        if let Ok(Ok(library)) = references.find(&folder, &name) {
            mtl::maps_in(&library).iter().for_each(|map| references.list(&map.folder, &map.name));
        }
    }
    outcome
}
