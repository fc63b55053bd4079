//! Vertices that have been checked and measured.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};

use super::{Bounds, Capture, Deformation, Serial, Vertices, limits};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    #[default]
    Triangles,
    Lines,
    Points,
}

impl Topology {
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// The vertex data that only a loaded model can have, beyond its [`Vertices`].
#[derive(Clone, Default)]
pub(crate) struct ModelAttributes {
    pub topology: Topology,
    /// As in glTF: `w` is the sign of the bitangent.
    pub tangents: Vec<[f32; 4]>,
    /// Whether the vertex colours are decoded as a texture's are.
    pub has_srgb_colors: bool,
    /// The joints and morph targets. `deformation_starts` has each vertex's offset into them.
    pub deformation: Option<Arc<Deformation>>,
    pub deformation_starts: Vec<u32>,
    /// The splats that are drawn in place of the vertices, which are then a sample of their centres.
    pub capture: Option<Arc<Capture>>,
}

/// Vertices that passed their checks: every number is finite and every index in range.
pub(crate) struct Geometry {
    pub vertices: Vertices,
    pub attributes: ModelAttributes,
    /// The bounds of the vertices that the indices use.
    pub bounds: Bounds,
    /// The point whose distance from the eye is the sort key.
    pub centre: Vec3,
    /// The radius of a sphere about `centre` that holds the used vertices.
    pub radius: f32,
    /// The largest channel of any vertex colour, and at least 1.
    pub brightest_color: f32,
    /// Whether the geometry is likely to be replaced in the next frame.
    pub is_streamed: bool,
    pub serial: Serial,
    is_closed: OnceLock<bool>,
}

impl Geometry {
    /// Empty `indices` stand for the positions in order.
    pub fn new(mut vertices: Vertices, attributes: ModelAttributes) -> Result<Self> {
        let count = vertices.positions.len();
        if count.max(vertices.indices.len()) > limits::TRIANGLES * 3 {
            return Err(Error::input(format!(
                "a mesh has more than the limit of {} triangles",
                limits::TRIANGLES
            )));
        }
        if vertices.indices.is_empty() {
            vertices.indices = (0..count as u32).collect();
        }
        check_attribute("positions", &vertices.positions, count)?;
        check_attribute("normals", &vertices.normals, count)?;
        check_attribute("texture coordinates", &vertices.uvs, count)?;
        check_attribute("second texture coordinates", &vertices.uvs1, count)?;
        check_attribute("colours", &vertices.colors, count)?;
        check_attribute("tangents", &attributes.tangents, count)?;
        let (indices, corners) = (vertices.indices.len(), attributes.topology.corners());
        if !indices.is_multiple_of(corners) {
            return Err(Error::input(format!(
                "a mesh has {indices} corners, which is no multiple of {corners}"
            )));
        }
        // A vertex is the corner of six triangles or so, and need only be measured once.
        let mut is_used = vec![false; count];
        for &index in &vertices.indices {
            let beyond = || Error::input(format!("index {index} is out of range for {count} vertices"));
            *is_used.get_mut(index as usize).ok_or_else(beyond)? = true;
        }
        let used = vertices.positions.iter().zip(&is_used).filter(|(_, is_used)| **is_used);
        let used = used.map(|(&position, _)| Vec3::from(position));
        let bounds = Bounds::around(used.clone());
        let centre = if indices == 0 { Vec3::ZERO } else { bounds.centre() };
        let radius = farthest(used, centre);
        for normal in &mut vertices.normals {
            let given = Vec3::from(*normal);
            // A cross product of short edges is too short to square in single precision.
            let is_tiny = !given.length_squared().is_normal();
            *normal =
                if is_tiny { given.as_dvec3().normalize_or_zero().as_vec3() } else { given.normalize() }
                    .into();
        }
        let brightest_color = vertices.colors.as_flattened().iter().copied().fold(1.0, f32::max);
        Ok(Self {
            vertices,
            attributes,
            bounds,
            centre,
            radius,
            brightest_color,
            is_streamed: false,
            serial: Serial::next(),
            is_closed: OnceLock::new(),
        })
    }

    pub(super) fn streamed(self) -> Self {
        Self { is_streamed: true, ..self }
    }

    pub(super) fn centred_on(self, centre: Vec3) -> Self {
        Self { centre, radius: farthest(self.corners(), centre), ..self }
    }

    /// For what is drawn beyond its vertices.
    pub(super) fn reaching_to(self, bounds: Bounds) -> Self {
        Self { bounds, centre: bounds.centre(), radius: bounds.size().length() / 2.0, ..self }
    }

    /// The position that each index names.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.vertices.indices.iter().map(|&index| self.vertices.positions[index as usize].into())
    }

    /// Whether the mesh is closed, or nearly so. From any side, its front faces then cover as much as its back faces.
    pub fn is_closed(&self) -> bool {
        *self.is_closed.get_or_init(|| {
            let areas =
                self.vertices.indices.as_chunks::<3>().0.iter().take(self.triangles()).map(|corners| {
                    let [a, b, c] =
                        corners.map(|index| Vec3::from(self.vertices.positions[index as usize]).as_dvec3());
                    (b - a).cross(c - a)
                });
            let (left_over, all) =
                areas.fold((DVec3::ZERO, 0.0), |(sum, all), area| (sum + area, all + area.length()));
            left_over.length() < 0.2 * all
        })
    }

    pub fn uvs(&self, set: u32) -> &[[f32; 2]] {
        if set == 0 { &self.vertices.uvs } else { &self.vertices.uvs1 }
    }

    pub fn triangles(&self) -> usize {
        if self.attributes.topology == Topology::Triangles { self.vertices.indices.len() / 3 } else { 0 }
    }
}

fn farthest(points: impl Iterator<Item = Vec3>, centre: Vec3) -> f32 {
    points.map(|point| point.distance_squared(centre)).fold(0.0, f32::max).sqrt()
}

fn check_attribute<const N: usize>(name: &str, values: &[[f32; N]], count: usize) -> Result<()> {
    if !values.is_empty() && values.len() != count {
        return Err(Error::input(format!("a mesh has {} {name} for {count} positions", values.len())));
    }
    match values.as_flattened().iter().find(|value| !super::is_usable(**value)) {
        Some(value) => Err(Error::input(format!("a mesh has the value {value:e} among its {name}"))),
        None => Ok(()),
    }
}
