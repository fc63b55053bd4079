//! The culling volume: a frustum, intersected with a sphere about its origin.

use glam::{Vec3A, Vec4};

use crate::render::frustum::Frustum;

pub struct CullVolume {
    pub frustum: Frustum,
    /// The radius of the sphere.
    pub reach: f32,
    /// The x, y, z and w of the four side planes, which face inward, so that all are tested at once.
    sides: [Vec4; 4],
}

/// How far a bounding volume extends from its centre: along each side plane's normal, in depth, and radially.
#[derive(Clone, Copy)]
pub struct Extent {
    sides: Vec4,
    depth: f32,
    pub radius: f32,
}

impl Extent {
    #[inline]
    pub fn of_sphere(radius: f32) -> Self {
        Self { sides: Vec4::splat(radius), depth: radius, radius }
    }

    /// The extent of the Minkowski sum of two volumes.
    pub fn plus(self, other: Self) -> Self {
        Self {
            sides: self.sides + other.sides,
            depth: self.depth + other.depth,
            radius: self.radius + other.radius,
        }
    }

    /// The extent of the intersection of two volumes with the same centre.
    pub fn within(self, other: Self) -> Self {
        Self {
            sides: self.sides.min(other.sides),
            depth: self.depth.min(other.depth),
            radius: self.radius.min(other.radius),
        }
    }

    /// An intersection test with the negated extent tells whether the volume lies wholly inside.
    pub fn negated(self) -> Self {
        Self { sides: -self.sides, depth: -self.depth, radius: -self.radius }
    }
}

impl CullVolume {
    pub fn new(frustum: Frustum, reach: f32) -> Self {
        let Frustum { right, down, shift, .. } = frustum;
        let edges = [(right, -shift.x), (-right, shift.x), (down, -shift.y), (-down, shift.y)];
        let planes = edges.map(|(edge, widening)| {
            let (inward, width) = (-edge.normalize(), edge.length() * (1.0 + widening));
            let (normal, slack) = if frustum.orthographic {
                (inward, width)
            } else {
                ((inward + width * frustum.forward).normalize(), 0.0)
            };
            normal.extend(slack - normal.dot(frustum.origin))
        });
        let sides = std::array::from_fn(|axis| planes.map(|plane| plane[axis]).into());
        Self { frustum: frustum.up_to(reach), reach, sides }
    }

    #[inline]
    fn across_sides(&self, vector: Vec3A) -> Vec4 {
        self.sides[0] * vector.x + self.sides[1] * vector.y + self.sides[2] * vector.z
    }

    /// The extent of a box with these half axes. The radius is only valid if the axes are orthogonal.
    pub fn extent_of_box(&self, half_axes: [Vec3A; 3]) -> Extent {
        Extent {
            sides: half_axes.iter().map(|&axis| self.across_sides(axis).abs()).sum(),
            depth: half_axes.iter().map(|axis| axis.dot(self.frustum.forward).abs()).sum(),
            radius: half_axes.iter().map(|axis| axis.length_squared()).sum::<f32>().sqrt(),
        }
    }

    #[inline]
    pub fn touches(&self, centre: Vec3A, extent: Extent) -> bool {
        let offset = centre - self.frustum.origin;
        let depth = offset.dot(self.frustum.forward);
        (self.across_sides(centre) + self.sides[3] + extent.sides).cmpge(Vec4::ZERO).all()
            & (depth + extent.depth >= self.frustum.near)
            & (depth - extent.depth <= self.frustum.far)
            & (offset.length() - extent.radius <= self.reach)
    }
}
