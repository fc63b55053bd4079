//! Where a mesh is placed, in double precision until the model has its anchor.

use glam::{Affine3A, DAffine3, DVec3, Vec3};

use super::matrices::narrowed;
use crate::Result;
use crate::load::anchor::{self, SAMPLES};
use crate::scene::{Geometry, limits};

/// A geometry gets a new origin only if that makes its numbers this many times smaller.
const GAIN: f64 = 16.0;

#[derive(Clone, Default)]
pub(super) struct Placements {
    rounded: Vec<Affine3A>,
    translations: Vec<DVec3>,
    pub nodes: Vec<u32>,
}

impl Placements {
    pub fn push(&mut self, model_from_mesh: DAffine3) -> Result<()> {
        self.rounded.push(narrowed(model_from_mesh)?);
        self.translations.push(model_from_mesh.translation);
        Ok(())
    }

    /// Says which node the placements since the last call belong to.
    pub fn assign_to(&mut self, node: usize) {
        self.nodes.resize(self.rounded.len(), node as u32);
    }

    /// For a geometry that counts from its point `origin`, in a model that counts from `anchor`.
    pub fn relative(mut self, origin: Vec3, anchor: DVec3) -> Vec<Affine3A> {
        if origin != Vec3::ZERO || anchor != DVec3::ZERO {
            for index in 0..self.rounded.len() {
                self.rounded[index].translation = (self.placed(index, origin) - anchor).as_vec3a();
            }
        }
        self.rounded
    }

    /// A better origin for a geometry whose own vertices lie far out, or zero.
    pub fn origin_for(&self, geometry: &Geometry, anchor: DVec3) -> Vec3 {
        let Some(first) = self.rounded.first().filter(|_| geometry.attributes.capture.is_none()) else {
            return Vec3::ZERO;
        };
        let (centre, radius) = (geometry.centre.as_dvec3(), f64::from(geometry.radius));
        // Neighbours that are placed alike then share an origin, and no crack opens between them.
        let at_anchor =
            first.matrix3.as_dmat3().try_inverse().map(|back| back * (anchor - self.translations[0]));
        let own = (self.rounded.len() > 1).then_some(centre);
        let helps = |origin: &DVec3| GAIN * (centre.distance(*origin) + radius) < centre.length();
        let fits = |origin: &DVec3| origin.abs().max_element() <= limits::MAGNITUDE.into();
        at_anchor.into_iter().chain(own).filter(fits).find(helps).unwrap_or_default().as_vec3()
    }

    fn placed(&self, index: usize, point: Vec3) -> DVec3 {
        self.rounded[index].matrix3.as_dmat3() * point.as_dvec3() + self.translations[index]
    }
}

/// The anchor of a model with these geometries at these places.
pub(super) fn anchor_of<'a>(parts: impl Iterator<Item = (&'a Geometry, &'a Placements)> + Clone) -> DVec3 {
    let weight = |(geometry, places): (&Geometry, &Placements)| {
        geometry.vertices.indices.len() as u64 * places.rounded.len() as u64
    };
    let total = parts.clone().map(weight).sum::<u64>().max(SAMPLES as u64);
    let samples = parts.flat_map(|(geometry, places)| {
        let share = (SAMPLES as u64 * weight((geometry, places))).div_ceil(total) as usize;
        let (positions, indices) = (&geometry.vertices.positions, &geometry.vertices.indices);
        let corners = anchor::spread(indices.len(), share).map(|at| positions[indices[at] as usize]);
        let copies = anchor::spread(places.rounded.len(), share);
        corners
            .cycle()
            .zip(copies.cycle())
            .take(share)
            .map(|(corner, copy)| places.placed(copy, corner.into()))
    });
    anchor::choose(&samples.collect::<Vec<_>>())
}

/// `geometry`, counting from its point `origin`.
pub(super) fn moved(geometry: Geometry, origin: Vec3) -> Result<Geometry> {
    if origin == Vec3::ZERO {
        return Ok(geometry);
    }
    let Geometry { mut vertices, attributes, .. } = geometry;
    // Only a vertex that no index names can get so far.
    let most = Vec3::splat(limits::MAGNITUDE);
    for position in &mut vertices.positions {
        *position = (Vec3::from(*position) - origin).clamp(-most, most).into();
    }
    Geometry::new(vertices, attributes)
}
