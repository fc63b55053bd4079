//! Things placed in a scene.

use glam::{Affine3A, DVec3, Mat3A, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::{Bounds, MaterialId, Mesh, Precise, space};

/// A mesh in a material, at a place. It is scaled, rotated, moved, and last orbited.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// The shape.
    pub mesh: Mesh,
    /// Default: a model's own materials, or else [`Material::default`](crate::Material).
    pub material: Option<MaterialId>,
    /// Default `[0, 0, 0]`.
    pub position: [f32; 3],
    /// Degrees about the fixed X, then Y, then Z axis. Default `[0, 0, 0]`.
    pub rotation: [f32; 3],
    /// Along the mesh's own axes. A negative one mirrors. Default `[1, 1, 1]`.
    pub scale: [f32; 3],
    /// Degrees a second, added to `rotation`. Default `[0, 0, 0]`.
    pub spin: [f32; 3],
    /// Degrees a second about the world's origin. Default `[0, 0, 0]`.
    pub orbit: [f32; 3],
    /// Copies, centred on `position`. Default: one.
    pub grid: Grid,
    pub(crate) precise_position: Precise,
}

setters!(Object {
    with_material => material: some(MaterialId),
    with_position => position: into([f32; 3]),
    with_rotation => rotation: into([f32; 3]),
    with_scale => scale: into([f32; 3]),
    with_spin => spin: into([f32; 3]),
    with_orbit => orbit: into([f32; 3]),
    with_grid => grid: (Grid),
});

/// Rows of copies along the world's axes. Where order matters, X is the outermost loop and Z the
/// innermost.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Grid {
    /// How many along each axis. Default `[1, 1, 1]`.
    pub count: [u32; 3],
    /// The distance between neighbours along each axis. Default `[1, 1, 1]`.
    pub step: [f32; 3],
}

impl Default for Grid {
    fn default() -> Self {
        Self::new([1; 3], [1.0; 3])
    }
}

impl Grid {
    /// `count` copies, `step` apart, along each axis.
    pub fn new(count: impl Into<[u32; 3]>, step: impl Into<[f32; 3]>) -> Self {
        Self { count: count.into(), step: step.into() }
    }

    pub(crate) fn copies(&self) -> u64 {
        self.count.iter().fold(1, |product, &count| product.saturating_mul(count.into()))
    }

    /// From the middle of the grid to its last copy.
    pub(crate) fn half_span(&self) -> Vec3 {
        (glam::UVec3::from(self.count).as_vec3() - 1.0) * 0.5 * Vec3::from(self.step)
    }
}

impl Object {
    /// One copy of `mesh` at the origin.
    pub fn new(mesh: Mesh) -> Self {
        Self {
            mesh,
            material: None,
            position: [0.0; 3],
            rotation: [0.0; 3],
            scale: [1.0; 3],
            spin: [0.0; 3],
            orbit: [0.0; 3],
            grid: Grid::default(),
            precise_position: Precise::default(),
        }
    }

    /// `position` in double precision.
    #[inline]
    pub(crate) fn place(&self) -> DVec3 {
        self.precise_position.of(self.position)
    }

    pub(crate) fn move_to(&mut self, place: DVec3) {
        (self.position, self.precise_position) = Precise::split(place);
    }

    /// Places the middle of the grid at `time`, as offsets from the world's point `origin`. The
    /// mesh's own coordinates count from its anchor.
    #[inline]
    pub(crate) fn offset_from_mesh(&self, time: f64, origin: DVec3) -> Affine3A {
        let angles = Vec3A::from(self.rotation) + space::turned(self.spin, time);
        let turn = if angles == Vec3A::ZERO { Mat3A::IDENTITY } else { space::rotation(angles) };
        let [x, y, z] = self.scale;
        let mut matrix3 = Mat3A::from_cols(turn.x_axis * x, turn.y_axis * y, turn.z_axis * z);
        let (mut place, anchor) = (self.place(), self.mesh.0.anchor);
        if anchor != DVec3::ZERO {
            place += matrix3.as_dmat3() * anchor;
        }
        if self.orbit != [0.0; 3] {
            let orbit = self.orbit_at(time);
            (matrix3, place) = (orbit * matrix3, orbit.as_dmat3() * place);
        }
        Affine3A { matrix3, translation: (place - origin).as_vec3a() }
    }

    /// Also turns the grid's axes.
    pub(crate) fn orbit_at(&self, time: f64) -> Mat3A {
        space::rotation(space::turned(self.orbit, time))
    }

    /// Widens the bounds of the grid's middle to those of all its copies.
    pub(crate) fn spread(&self, middle: Bounds, time: f64) -> Bounds {
        match self.grid.copies() {
            0 => Bounds::EMPTY,
            1 => middle,
            _ => middle.grown(self.orbit_at(time).abs() * self.grid.half_span().abs()),
        }
    }
}
