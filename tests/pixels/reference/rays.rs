//! Finds the triangles that a ray meets.

use std::ops::Range;

use glam::{DMat2, DVec3, dvec3};

use super::Vertex;

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

pub struct Triangle {
    pub corners: [Vertex; 3],
    pub body: usize,
    /// Its place among all the scene's triangles.
    pub order: usize,
}

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub triangle: &'a Triangle,
    /// In lengths of the ray's direction.
    pub along: f64,
    /// Of the three corners. All are positive inside the triangle.
    pub weights: DVec3,
    pub front: bool,
}

impl Triangle {
    /// Möller and Trumbore's method, without the test for being inside.
    pub fn meet_plane(&self, ray: Ray) -> Option<Hit<'_>> {
        let [a, b, c] = &self.corners;
        let (to_b, to_c, offset) =
            (b.position - a.position, c.position - a.position, ray.origin - a.position);
        let (p, q) = (ray.direction.cross(to_c), offset.cross(to_b));
        let facing = to_b.dot(p);
        let (u, v) = (offset.dot(p) / facing, ray.direction.dot(q) / facing);
        let (along, weights) = (to_c.dot(q) / facing, dvec3(1.0 - u - v, u, v));
        (facing.abs() > 1e-14).then_some(Hit { triangle: self, along, weights, front: facing > 0.0 })
    }

    /// The directions in which `u` and `v` grow.
    pub fn uv_axes(&self) -> [DVec3; 2] {
        let [a, b, c] = &self.corners;
        let edges = [b.position - a.position, c.position - a.position];
        let edges_from_uv = DMat2::from_cols(b.uv - a.uv, c.uv - a.uv).inverse();
        [edges_from_uv.x_axis, edges_from_uv.y_axis].map(|share| edges[0] * share.x + edges[1] * share.y)
    }
}

impl Hit<'_> {
    pub fn vertex(&self) -> Vertex {
        let ([a, b, c], DVec3 { x, y, z }) = (&self.triangle.corners, self.weights);
        Vertex {
            position: a.position * x + b.position * y + c.position * z,
            normal: a.normal * x + b.normal * y + c.normal * z,
            uv: a.uv * x + b.uv * y + c.uv * z,
            uv1: a.uv1 * x + b.uv1 * y + c.uv1 * z,
            uv_spans: a.uv_spans,
            color: a.color * x + b.color * y + c.color * z,
            clearness: a.clearness * x + b.clearness * y + c.clearness * z,
            highlight: a.highlight * x + b.highlight * y + c.highlight * z,
        }
    }
}

/// Boxes within boxes, so that a ray tries few triangles.
pub struct Tree {
    low: DVec3,
    high: DVec3,
    triangles: Vec<Triangle>,
    halves: Vec<Tree>,
}

impl Tree {
    pub fn new(mut triangles: Vec<Triangle>) -> Self {
        let points = || triangles.iter().flat_map(|triangle| &triangle.corners).map(|corner| corner.position);
        let low = points().fold(DVec3::INFINITY, DVec3::min) - 1e-9;
        let high = points().fold(DVec3::NEG_INFINITY, DVec3::max) + 1e-9;
        if triangles.len() <= 4 {
            return Self { low, high, triangles, halves: Vec::new() };
        }
        let axis = (high - low).max_position();
        let place = |triangle: &Triangle| triangle.corners.iter().map(|at| at.position[axis]).sum::<f64>();
        let middle = triangles.len() / 2;
        triangles.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
        let upper = triangles.split_off(middle);
        Self { low, high, triangles: Vec::new(), halves: vec![Self::new(triangles), Self::new(upper)] }
    }

    pub fn hits(&self, ray: Ray, span: Range<f64>) -> Vec<Hit<'_>> {
        let mut hits = Vec::new();
        self.gather(ray, &span, &mut hits);
        hits
    }

    fn gather<'a>(&'a self, ray: Ray, span: &Range<f64>, hits: &mut Vec<Hit<'a>>) {
        let (a, b) = ((self.low - ray.origin) / ray.direction, (self.high - ray.origin) / ray.direction);
        if a.min(b).max_element().max(span.start) > a.max(b).min_element().min(span.end) {
            return;
        }
        for triangle in &self.triangles {
            let inside = |hit: &Hit| hit.weights.min_element() >= 0.0 && span.contains(&hit.along);
            hits.extend(triangle.meet_plane(ray).filter(inside));
        }
        for half in &self.halves {
            half.gather(ray, span, hits);
        }
    }
}
