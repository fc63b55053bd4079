//! The frustum of a camera or a shadow map. Positions are camera-relative: offsets from the eye.

use glam::{Affine3A, DVec3, Mat3A, Mat4, Vec2, Vec3, Vec3A, Vec4};

use crate::scene::{Bounds, Camera, Object, Scene};

#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    pub origin: Vec3A,
    /// A unit vector.
    pub forward: Vec3A,
    /// `right` and `down` run from the picture's centre to its edges, at depth 1 in a perspective frustum.
    pub right: Vec3A,
    pub down: Vec3A,
    pub near: f32,
    pub far: f32,
    pub orthographic: bool,
    /// Moves the picture right and down, in clip space.
    pub shift: Vec2,
}

impl Frustum {
    /// Reversed-Z: depth is 1 at `near` and 0 at `far`, which spreads a float's precision evenly.
    pub fn clip_from_offset(&self) -> Mat4 {
        let row = |axis: Vec3A| axis.extend(-axis.dot(self.origin));
        let depth = row(self.forward);
        let from_far = (Vec4::W * self.far - depth) / (self.far - self.near);
        let (z, w) = if self.orthographic { (from_far, Vec4::W) } else { (from_far * self.near, depth) };
        let [x, y] = [self.right, self.down].map(|axis| row(axis / axis.length_squared()));
        Mat4::from_cols(x + self.shift.x * w, y + self.shift.y * w, z, w).transpose()
    }

    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            let sign = |bit: usize| if index & bit == 0 { -1.0 } else { 1.0 };
            let depth = if index & 4 == 0 { self.near } else { self.far };
            let aside = (sign(1) - self.shift.x) * self.right + (sign(2) - self.shift.y) * self.down;
            (self.origin + depth * self.forward + aside * if self.orthographic { 1.0 } else { depth }).into()
        })
    }

    /// The horizontal and vertical distances from the view axis to the farther edge of the picture.
    pub fn reach_aside(&self) -> Vec2 {
        Vec2::new(self.right.length(), self.down.length()) * (1.0 + self.shift.abs())
    }

    /// The largest ratio of a point's distance to its depth.
    pub fn slant(&self) -> f32 {
        if self.orthographic { 1.0 } else { self.reach_aside().extend(1.0).length() }
    }

    /// A conservative intersection test with a box in view space (right, down, forward).
    pub fn may_hold(&self, Bounds { min, max }: Bounds) -> bool {
        let widening = if self.orthographic { 1.0 } else { max.z.min(self.far) };
        let Vec2 { x: right, y: down } = self.reach_aside() * widening;
        let is_between =
            min.cmple(Vec3::new(right, down, self.far)) & max.cmpge(Vec3::new(-right, -down, self.near));
        is_between.all()
    }

    /// The screen-space bounding rectangle of a mesh's `bounds`, in normalised device coordinates.
    pub fn rectangle_around(&self, bounds: Bounds, offset_from_mesh: Mat4) -> [Vec2; 2] {
        let clip_from_mesh = self.clip_from_offset() * offset_from_mesh;
        bounds.corners().into_iter().fold([Vec2::ONE, Vec2::NEG_ONE], |[min, max], corner| {
            let clip = clip_from_mesh * corner.extend(1.0);
            // A box that reaches behind the eye may cover any part of the picture.
            if clip.w <= 0.0 {
                return [Vec2::NEG_ONE, Vec2::ONE];
            }
            let place = (Vec2::new(clip.x, clip.y) / clip.w).clamp(Vec2::NEG_ONE, Vec2::ONE);
            [min.min(place), max.max(place)]
        })
    }

    /// Whether the view is mirrored, which flips the triangles' winding.
    pub fn is_mirrored(&self) -> bool {
        self.right.normalize().cross(self.down.normalize()).dot(self.forward) < 0.0
    }

    pub fn up_to(self, depth: f32) -> Self {
        Self { far: self.far.min(depth).max(self.near), ..self }
    }

    /// The depth along the view axis that a reversed-Z value stands for. At 0, where nothing was drawn, it is infinite.
    #[inline]
    pub fn depth_of(&self, z: f32) -> f32 {
        let Self { near, far, .. } = *self;
        let depth = if self.orthographic {
            far + z * (near - far)
        } else {
            near / (near / far + z * (1.0 - near / far))
        };
        if z > 0.0 { depth } else { f32::INFINITY }
    }

    /// The distance by which instances are sorted.
    #[inline]
    pub fn distance(&self, point: Vec3A) -> f32 {
        point.distance(self.origin)
    }
}

/// A camera at one moment.
pub struct Viewpoint {
    /// The eye's position in world space.
    pub eye: DVec3,
    /// The camera's right-handed axes, which billboards turn to.
    pub pose: Mat3A,
    pub frustum: Frustum,
    /// The distance to what the camera looks at, where detail matters most.
    pub focus: f32,
}

impl Viewpoint {
    pub fn new(scene: &Scene, camera: &Camera, size: [u32; 2], time: f64) -> Self {
        let (eye, axes) = camera.pose(time);
        let (half_size, shift) = camera.projection(size, scene.pixel_center);
        let frustum = Frustum {
            origin: Vec3A::ZERO,
            forward: -axes.z_axis,
            right: axes.x_axis * (scene.handedness.sign() * half_size.x),
            down: -axes.y_axis * half_size.y,
            near: camera.near,
            far: camera.far,
            orthographic: camera.orthographic.is_some(),
            shift,
        };
        let focus = (eye.distance(camera.ends().1) as f32).max(1e-15);
        Self { eye, pose: axes, frustum, focus }
    }

    /// Moves the picture by `offset`, in clip space.
    pub fn shifted(mut self, offset: Vec2) -> Self {
        self.frustum.shift += offset;
        self
    }

    /// The view from a `point` of the lens, in scene units right and down. The frustum is sheared so that
    /// everything at the depth `focus` keeps its place in the picture.
    pub fn through_lens(mut self, point: Vec2, focus: f32) -> Self {
        let half_size = Vec2::new(self.frustum.right.length(), self.frustum.down.length());
        self.eye += (self.axes() * Vec3A::from(point.extend(0.0))).as_dvec3();
        self.shifted(point / (focus * half_size))
    }

    /// The picture's right, down and forward, as unit vectors.
    pub fn axes(&self) -> Mat3A {
        Mat3A::from_cols(self.frustum.right.normalize(), self.frustum.down.normalize(), self.frustum.forward)
    }
}

/// The bounds of all of an object's copies, relative to `origin` and along `axes`. `model` bounds its model.
pub fn box_along(
    axes: Mat3A,
    scene: &Scene,
    (object, model): (&Object, Bounds),
    time: f64,
    origin: DVec3,
) -> Bounds {
    if object.grid.copies() == 0 {
        return Bounds::EMPTY;
    }
    let local_from_offset = Affine3A { matrix3: axes.transpose(), translation: Vec3A::ZERO };
    let middle = object
        .room_for(model, &(local_from_offset * object.offset_from_mesh(time, origin, scene.handedness)));
    if object.grid.copies() == 1 {
        return middle;
    }
    middle.grown((local_from_offset.matrix3 * object.orbit_at(time)).abs() * object.grid.half_span().abs())
}

/// Transforms the bounds of some sprites to `axes`.
pub fn box_of_sprites_along(axes: Mat3A, bounds: Bounds) -> Bounds {
    bounds.transformed(&Affine3A { matrix3: axes.transpose(), translation: Vec3A::ZERO })
}

/// The three rows of a transform, as shaders read it.
#[inline]
pub fn rows_of(transform: &Affine3A) -> [Vec4; 3] {
    let rows = Mat4::from(*transform).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}
