//! Things placed in a scene.

use glam::{Affine3A, DVec3, Mat3A, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::keys::{KeyValue, Range, Table};
use super::matrix::{largest_stretch, linear_part, translation};
use super::{Bounds, Choice, Color, Handedness, Light, MaterialId, Matrix, Mesh, Precise, space};

named_values! {
    /// How an object turns to the view, after its own `rotation`.
    #[derive(Default)]
    pub enum Billboard {
        /// It does not.
        #[default]
        None = "none",
        /// Its XY plane lies parallel to the picture, as for a glow.
        Screen = "screen",
        /// It turns about Y only, as for a tree.
        Upright = "upright",
    }
}

/// What becomes of a glTF model's own lights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ModelLights {
    /// They shine, and cast no shadows.
    #[default]
    On,
    /// They do not shine.
    Off,
    /// They shine, and opaque surfaces block them.
    Shadows,
}

impl KeyValue for ModelLights {}

keys! {
    /// A mesh in a material, at a place. It is scaled, rotated, moved, and last orbited.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Object {
        /// The shape.
        pub mesh: Mesh,
        /// Default: a model's own materials, or else [`Material::default`](crate::Material).
        pub material: Option<MaterialId> = None => with_material(MaterialId),
        /// Where the mesh's origin is. Default `[0, 0, 0]`.
        pub position: [f32; 3] = [0.0; 3] => with_position(impl Into<[f32; 3]>),
        /// The scale along the mesh's own axes. A negative one mirrors. Default `[1, 1, 1]`.
        pub scale: [f32; 3] = [1.0; 3] => with_scale(impl Into<[f32; 3]>),
        /// One of the model's [`animations`](Mesh::animations), which loops from 0 to its last key. Default:
        /// none, for its default pose.
        pub animation: Option<Choice> = None => with_animation(impl Into<Choice>),
        pub(crate) precise_position: Precise = Precise::default(),
    }
    keys {
        /// Degrees about the fixed X, then Y, then Z axis. Default `[0, 0, 0]`.
        rotation: [f32; 3] = [0.0; 3] => with_rotation(impl Into<[f32; 3]>), unit(Degrees);
        /// A 4x4 matrix by rows, for column vectors, in place of `scale`, `rotation` and `position`. Default: none.
        matrix: Option<Box<Matrix>> = None;
        /// Degrees a second, added to `rotation`. Default `[0, 0, 0]`.
        spin: [f32; 3] = [0.0; 3] => with_spin(impl Into<[f32; 3]>), unit(DegreesPerSecond);
        /// Degrees a second about the world's origin, applied last. Default `[0, 0, 0]`.
        orbit: [f32; 3] = [0.0; 3] => with_orbit(impl Into<[f32; 3]>), unit(DegreesPerSecond);
        /// Copies of the object, centred on `position`. Default: one.
        grid: Grid = Grid::default() => with_grid(Grid);
        /// How the object turns to face the view. Default none.
        billboard: Billboard = Billboard::None => with_billboard(Billboard);
        /// Multiplies the material's colour. It costs no material or draw call, and does not change the blend.
        /// Default opaque white.
        tint: Color = Color::WHITE => with_tint(impl Into<Color>);
        /// One of a glTF model's named sets of materials, which replaces its usual ones. Default: none.
        variant: Option<String> = None => with_variant(impl Into<String>);
        /// How many seconds of the animation play in each second of the scene. Default 1.
        animation_speed: f32 = 1.0 => with_animation_speed(f32);
        /// The animation's time when the scene's is 0. Default 0.
        animation_offset: f32 = 0.0 => with_animation_offset(f32), unit(Seconds);
        /// Whether a glTF model's own lights shine, and whether they cast shadows. A scene file has true, false
        /// or "shadows". Default: they shine, without shadows.
        lights: ModelLights = ModelLights::On => with_lights(ModelLights);
        /// The side of the square that each of the mesh's points is drawn as, in scene units. A point is at
        /// least one pixel wide. Default 0.
        point_size: f32 = 0.0 => with_point_size(f32), range(NotNegative), unit(Length);
        /// The variance of the screen filter that a capture of splats was trained with, in square pixels, if it was trained with
        /// antialiasing. gsplat's is 0.3. Default 0, for what its file says.
        antialiasing: f32 = 0.0 => with_antialiasing(f32), range(Fraction);
        /// A class number, which the `label` layer holds. Default 0.
        label: u32 = 0 => with_label(u32);
    }
    listed by object_keys;

    /// One copy of `mesh` at the origin.
    pub fn new(mesh: Mesh);
}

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

impl KeyValue for Grid {
    fn check(&self, _: &str, _: &Range, table: &Table) -> crate::Result<()> {
        table.finite("grid.step", &self.step)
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

    /// The offset from the middle of the grid to its last copy.
    pub(crate) fn half_span(&self) -> Vec3 {
        (glam::UVec3::from(self.count).as_vec3() - 1.0) * 0.5 * Vec3::from(self.step)
    }
}

impl Object {
    /// Sets [`matrix`](Self::matrix).
    #[must_use]
    pub fn with_matrix(self, rows: Matrix) -> Self {
        Self { matrix: Some(rows.into()), ..self }
    }

    /// Those of its model's lights that shine, each with its node.
    #[inline]
    pub(crate) fn model_lights(&self) -> &[(Light, u32)] {
        if self.lights == ModelLights::Off { &[] } else { &self.mesh.0.lights }
    }

    /// The index of `variant` among the model's variants.
    #[inline]
    pub(crate) fn variant_index(&self) -> Option<u32> {
        let name = self.variant.as_deref()?;
        self.mesh.variants().position(|known| known == name).map(|index| index as u32)
    }

    /// Where the mesh's origin is, in double precision.
    #[inline]
    pub(crate) fn place(&self) -> DVec3 {
        self.matrix.as_deref().map_or_else(|| self.precise_position.of(self.position), translation)
    }

    pub(crate) fn move_to(&mut self, place: DVec3) {
        (self.position, self.precise_position) = Precise::split(place);
    }

    /// At least the factor by which it stretches any length of its mesh.
    #[inline]
    pub(crate) fn largest_scale(&self) -> f32 {
        match &self.matrix {
            Some(matrix) => largest_stretch(linear_part(matrix)),
            None => Vec3A::from(self.scale).abs().max_element(),
        }
    }

    /// Whether it turns its mesh into the mirror image.
    #[inline]
    pub(crate) fn mirrors(&self, handedness: Handedness) -> bool {
        let by_itself = match &self.matrix {
            Some(matrix) => linear_part(matrix).as_dmat3().determinant() < 0.0,
            None => Vec3A::from(self.scale).is_negative_bitmask().count_ones() % 2 == 1,
        };
        by_itself != (self.sign_of_z(handedness) < 0.0)
    }

    /// Z is mirrored if the mesh is of the other handedness.
    #[inline]
    fn sign_of_z(&self, handedness: Handedness) -> f32 {
        if self.mesh.0.is_right_handed { handedness.sign() } else { 1.0 }
    }

    /// The angles of `rotation`, unless a matrix replaces them.
    #[inline]
    pub(crate) fn angles(&self) -> [f32; 3] {
        if self.matrix.is_some() { [0.0; 3] } else { self.rotation }
    }

    /// Places the middle of the grid at `time`, as offsets from the world's point `origin`. The
    /// mesh's own coordinates count from its anchor. A billboard is not turned to any view.
    #[inline]
    pub(crate) fn offset_from_mesh(&self, time: f64, origin: DVec3, handedness: Handedness) -> Affine3A {
        self.offset_when_turned(None, time, origin, handedness)
    }

    /// As `offset_from_mesh`, with a billboard turned to face a view whose right-handed axes are right, up and
    /// backward.
    #[inline]
    pub(crate) fn offset_in_view(
        &self,
        view: &Mat3A,
        time: f64,
        origin: DVec3,
        handedness: Handedness,
    ) -> Affine3A {
        let facing = (self.billboard != Billboard::None).then(|| {
            let (up, back) = match self.billboard {
                // From straight above or below, the picture's own up says which way the view faces.
                Billboard::Upright => {
                    let level = |direction: Vec3A| direction.with_y(0.0);
                    let back = Some(level(view.z_axis)).filter(|back| back.length() > 1e-6);
                    (Vec3A::Y, back.unwrap_or(level(view.y_axis) * -view.z_axis.y).normalize())
                }
                _ => (view.y_axis, view.z_axis),
            };
            let z_axis = back * handedness.sign();
            Mat3A::from_cols(up.cross(z_axis), up, z_axis)
        });
        self.offset_when_turned(facing, time, origin, handedness)
    }

    #[inline]
    fn offset_when_turned(
        &self,
        facing: Option<Mat3A>,
        time: f64,
        origin: DVec3,
        handedness: Handedness,
    ) -> Affine3A {
        let angles = Vec3A::from(self.angles()) + space::turned(self.spin, time);
        let turn = if angles == Vec3A::ZERO { Mat3A::IDENTITY } else { space::rotation(angles) };
        let [x, y, z] = self.scale;
        let mut matrix3 = match &self.matrix {
            Some(matrix) => turn * linear_part(matrix),
            None => Mat3A::from_cols(turn.x_axis * x, turn.y_axis * y, turn.z_axis * z),
        };
        matrix3.z_axis *= self.sign_of_z(handedness);
        let (mut place, anchor) = (self.place(), self.mesh.0.anchor);
        let orbit = (self.orbit != [0.0; 3]).then(|| self.orbit_at(time));
        if let Some(orbit) = orbit {
            place = orbit.as_dmat3() * place;
        }
        if let Some(last_turn) = facing.or(orbit) {
            matrix3 = last_turn * matrix3;
        }
        if anchor != DVec3::ZERO {
            place += matrix3.as_dmat3() * anchor;
        }
        Affine3A { matrix3, translation: (place - origin).as_vec3a() }
    }

    /// The bounds of `part` of the mesh under the transform `placed`. For a billboard, they hold from any view.
    #[inline]
    pub(crate) fn room_for(&self, part: Bounds, placed: &Affine3A) -> Bounds {
        if self.billboard == Billboard::None || part.is_empty() {
            return part.transformed(placed);
        }
        let pivot = placed.transform_point3(-self.mesh.0.anchor.as_vec3());
        let reach = if self.animation.is_some() {
            self.mesh.0.reach_of(*self.lasting_bounds())
        } else {
            self.mesh.0.reach
        };
        let radius = reach * self.largest_scale();
        Bounds::around([pivot]).grown(Vec3::splat(radius))
    }

    /// The rotation of the orbit at `time`, which also turns the grid's axes.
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
