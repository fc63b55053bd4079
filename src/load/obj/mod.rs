//! Wavefront OBJ and MTL.
//!
//! The statements are read here rather than by `tobj`, which drops smoothing groups and `p`, takes
//! a polyline for a face, refuses names that are not UTF-8 and gives no line numbers.

mod geometry;
mod materials;
mod mtl;
mod polygon;
mod shapes;
mod text;

use std::path::Path;
use std::sync::Arc;

use glam::Affine3A;

use self::materials::Materials;
use self::shapes::Shapes;
use super::references::References;
use crate::Result;
use crate::scene::Part;

pub(super) fn read(path: &Path, references: &mut References) -> Result<Vec<Part>> {
    let mut shapes = Shapes::read(path, references)?;
    let described = materials::describe(&shapes, references)?;
    let images = Materials::gather(described, references);
    let (materials, geometries) = rayon::join(|| images.decode(), || geometry::build(&mut shapes));
    let materials = materials?;
    let parts = shapes.batches.iter().zip(geometries?).map(|(batch, geometry)| Part {
        material: materials::for_geometry(materials[batch.kind.material].as_ref(), &geometry),
        geometry: Arc::new(geometry),
        placements: vec![Affine3A::IDENTITY],
    });
    Ok(parts.collect())
}
