//! How far apart the points of a cloud lie.

use glam::Vec3;
use rayon::prelude::*;

use super::{Geometry, Mesh, Topology};

/// The median spacing is taken over this many points.
const SAMPLES: usize = 33;
/// On a square grid the fourth nearest point is one step away. Among scattered points, its distance is about
/// the side of the square that each point has to itself.
const NEIGHBOUR: usize = 4;
/// The spacing is capped at this fraction of the model's size. A handful of points are markers, and not a surface.
const MAX_SHARE_OF_MODEL: f32 = 1.0 / 8.0;

impl Mesh {
    /// The distance between neighbouring points, if the model has nothing but points.
    pub(crate) fn point_spacing(&self) -> Option<f32> {
        let parts = &self.0.parts;
        if parts
            .iter()
            .any(|part| part.geometry.attributes.topology != Topology::Points || part.capture().is_some())
        {
            return None;
        }
        let largest = parts.iter().max_by_key(|part| part.geometry.vertices.indices.len())?;
        let scale = largest.placements[0].matrix3.determinant().abs().cbrt();
        Some((scale * spacing(&largest.geometry)?).min(MAX_SHARE_OF_MODEL * self.0.bounds.longest_side()))
    }
}

fn spacing(cloud: &Geometry) -> Option<f32> {
    let (positions, indices) = (&cloud.vertices.positions, &cloud.vertices.indices);
    let distance_to_neighbour = |sample: usize| {
        // Sampling at multiples of the golden ratio does not alias with the rows of a regular grid.
        let place = (sample as f64 * 0.618_033_988_749_895).fract() * indices.len() as f64;
        let (point, mut nearest) =
            (Vec3::from(positions[indices[place as usize] as usize]), [f32::MAX; NEIGHBOUR]);
        for squared in cloud.corners().map(|other| other.distance_squared(point)) {
            if squared < nearest[NEIGHBOUR - 1] && squared > 0.0 {
                nearest[NEIGHBOUR - 1] = squared;
                nearest.sort_unstable_by(f32::total_cmp);
            }
        }
        nearest.into_iter().rfind(|&squared| squared < f32::MAX).map(f32::sqrt)
    };
    let mut distances: Vec<_> = (0..SAMPLES).into_par_iter().filter_map(distance_to_neighbour).collect();
    distances.sort_unstable_by(f32::total_cmp);
    distances.get(distances.len() / 2).copied()
}
