//! Convex solids with six faces, which boxes and frusta both are, and their intersections.

use glam::{DMat3, DVec3, DVec4};

use crate::render::frustum::Frustum;
use crate::scene::Bounds;

/// Positions are camera-relative doubles, since a floor may be far larger than what stands on it.
#[derive(Clone)]
pub struct Hexahedron {
    /// Bit `n` of a corner's index says at which end of axis `n` it lies.
    pub corners: [DVec3; 8],
    /// Outward unit normals and offsets. Face `2 * n` is at the low end of axis `n`, and `2 * n + 1` at the high end.
    pub planes: [DVec4; 6],
}

/// The signed distance from `plane`, which is positive outside the solid.
pub fn distance(plane: DVec4, point: DVec3) -> f64 {
    plane.truncate().dot(point) + plane.w
}

fn plane_through(point: DVec3, outward: DVec3) -> DVec4 {
    let normal = outward.normalize_or_zero();
    normal.extend(-normal.dot(point))
}

impl Hexahedron {
    /// The box `bounds`, transformed by `axes` and moved by `shift`. The box may be flat, and `axes` may be singular.
    pub fn of_box(bounds: Bounds, axes: DMat3, shift: DVec3) -> Self {
        let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
        let corners = std::array::from_fn(|index| {
            axes * DVec3::select(glam::BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0), max, min)
                + shift
        });
        // An axis that is scaled to nothing still needs a direction.
        let direction = |n: usize| {
            axes.col(n).try_normalize().or(axes.col((n + 1) % 3).cross(axes.col((n + 2) % 3)).try_normalize())
        };
        let directions = [0, 1, 2].map(|n| direction(n).unwrap_or(DVec3::AXES[n]));
        let planes = std::array::from_fn(|face| {
            let (n, is_high) = (face / 2, face % 2 == 1);
            let normal = directions[(n + 1) % 3].cross(directions[(n + 2) % 3]);
            let normal = normal * normal.dot(directions[n]).signum();
            if is_high { plane_through(corners[7], normal) } else { plane_through(corners[0], -normal) }
        });
        Self { corners, planes }
    }

    pub fn of_frustum(frustum: &Frustum) -> Self {
        let rays = Self::corner_rays(frustum);
        let corners = std::array::from_fn(|index| {
            let (origin, direction) = rays[index % 4];
            origin + direction * f64::from(if index < 4 { frustum.near } else { frustum.far })
        });
        let (forward, origin) = (frustum.forward.as_dvec3(), frustum.origin.as_dvec3());
        let [right, down] = [frustum.right, frustum.down].map(|axis| axis.as_dvec3());
        let side = |(origin, direction): (DVec3, DVec3), along: DVec3, outward: DVec3| {
            let normal = direction.cross(along);
            plane_through(origin, normal * normal.dot(outward).signum())
        };
        let planes = [
            side(rays[0], down, -right),
            side(rays[3], down, right),
            side(rays[0], right, -down),
            side(rays[3], right, down),
            plane_through(origin + forward * f64::from(frustum.near), -forward),
            plane_through(origin + forward * f64::from(frustum.far), forward),
        ];
        Self { corners, planes }
    }

    /// The origin of each edge that runs from near to far, and its direction for one unit of depth.
    pub fn corner_rays(frustum: &Frustum) -> [(DVec3, DVec3); 4] {
        std::array::from_fn(|index| {
            let sign = |bit: usize| if index & bit == 0 { -1.0 } else { 1.0 };
            let aside =
                (sign(1) - frustum.shift.x) * frustum.right + (sign(2) - frustum.shift.y) * frustum.down;
            let [origin, forward, aside] = [frustum.origin, frustum.forward, aside].map(|it| it.as_dvec3());
            if frustum.orthographic { (origin + aside, forward) } else { (origin, forward + aside) }
        })
    }

    pub fn diagonal(&self) -> f64 {
        self.corners[0].distance(self.corners[7])
    }

    /// Adds to `points` the vertices of the intersection with `other`. Each lies on an edge of one of the two.
    pub fn intersect(&self, other: &Self, points: &mut Vec<DVec3>) {
        let is_outside = |plane: &DVec4| self.corners.iter().all(|&corner| distance(*plane, corner) > 0.0);
        let is_inside = |plane: &DVec4| self.corners.iter().all(|&corner| distance(*plane, corner) <= 0.0);
        if other.planes.iter().all(is_inside) {
            points.extend(self.corners);
        } else if !other.planes.iter().any(is_outside) {
            self.clip_edges(other, points);
            other.clip_edges(self, points);
        }
    }

    /// Adds the two ends of the part of each edge that lies in `other`.
    fn clip_edges(&self, other: &Self, points: &mut Vec<DVec3>) {
        // Without slack, an edge would miss a flat box by rounding alone.
        let slack = 1e-12 * (self.diagonal() + other.diagonal());
        let edges =
            (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit))).filter(|(from, to)| from != to);
        for (from, to) in edges.map(|(from, to)| (self.corners[from], self.corners[to])) {
            let (mut enter, mut exit) = (0.0_f64, 1.0_f64);
            for &plane in &other.planes {
                let (a, b) = (distance(plane, from) - slack, distance(plane, to) - slack);
                match (a > 0.0, b > 0.0) {
                    (true, true) => exit = -1.0,
                    (true, false) => enter = enter.max(a / (a - b)),
                    (false, true) => exit = exit.min(a / (a - b)),
                    (false, false) => {}
                }
            }
            if enter <= exit {
                points.extend([from.lerp(to, enter), from.lerp(to, exit)]);
            }
        }
    }
}
