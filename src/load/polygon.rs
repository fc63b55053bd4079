//! Cuts faces into triangles.

use earcut::Earcut;
use glam::{DVec3, Vec3};

use crate::load::normals;

/// Beyond this, clipping ears is slow enough to look for a quicker way.
const MANY_CORNERS: usize = 256;

/// Keeps its working memory from one face to the next.
#[derive(Default)]
pub(super) struct Cutter {
    earcut: Earcut<f64>,
    triangles: Vec<u32>,
}

impl Cutter {
    /// Two triangles fewer than there are `points`, as indices into them, wound as the face is.
    pub fn cut(&mut self, points: &[Vec3]) -> &[u32] {
        match *points {
            [_, _, _] => &[0, 1, 2],
            // A concave quad folds over when it is cut along its outer diagonal.
            [a, b, c, d] if normals::of_triangle([a, b, c]).dot(normals::of_triangle([a, c, d])) < 0.0 => {
                &[0, 1, 3, 1, 2, 3]
            }
            [_, _, _, _] => &[0, 1, 2, 0, 2, 3],
            _ if points.len() > MANY_CORNERS && is_a_fan(points) => {
                self.triangles.clear();
                self.triangles.extend((2..points.len() as u32).flat_map(|last| [0, last - 1, last]));
                &self.triangles
            }
            _ => self.clip_ears(points),
        }
    }

    fn clip_ears(&mut self, points: &[Vec3]) -> &[u32] {
        let normal = normal(points).normalize_or(DVec3::Z);
        let (across, up) = normal.any_orthonormal_pair();
        let flat = points.iter().map(|point| [across, up].map(|axis| axis.dot(point.as_dvec3())));
        self.earcut.earcut(flat, &[], &mut self.triangles);

        let triangles = self.triangles.as_chunks_mut::<3>().0;
        let sum: DVec3 =
            triangles.iter().map(|corners| normals::of_triangle(corners.map(|i| points[i as usize]))).sum();
        if sum.dot(normal) < 0.0 {
            triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        // Corners on a straight edge yield no triangle. Empty ones keep the count that other tools show.
        self.triangles.resize((points.len() - 2) * 3, 0);
        &self.triangles
    }
}

/// Whether the first corner sees all the others, but for what rounding does to a fine curve.
fn is_a_fan(points: &[Vec3]) -> bool {
    let whole = normal(points);
    let folded: f64 = fan(points).map(|triangle| -triangle.dot(whole).min(0.0)).sum();
    folded <= 1e-9 * whole.length_squared()
}

/// As long as twice the face's area, concave or not.
pub(super) fn normal(points: &[Vec3]) -> DVec3 {
    fan(points).sum()
}

/// The normals of the triangles from the first corner to each edge.
fn fan(points: &[Vec3]) -> impl Iterator<Item = DVec3> {
    points.windows(2).skip(1).map(|edge| normals::of_triangle([points[0], edge[0], edge[1]]))
}
