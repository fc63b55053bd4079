//! The space that a camera or a shadow map sees. Positions are offsets from the camera's eye.

use glam::{DVec3, Mat4, Vec3, Vec3A, Vec4};

use crate::scene::Camera;

#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    pub origin: Vec3A,
    /// Of length 1.
    pub forward: Vec3A,
    /// From the picture's middle to its edge; at depth 1 in perspective.
    pub right: Vec3A,
    pub down: Vec3A,
    pub near: f32,
    pub far: f32,
    pub orthographic: bool,
}

impl Frustum {
    /// Reversed-Z: depth is 1 at `near` and 0 at `far`, which spreads a float's precision evenly.
    pub fn clip_from_offset(&self) -> Mat4 {
        let row = |axis: Vec3A| axis.extend(-axis.dot(self.origin));
        let depth = row(self.forward);
        let from_far = (Vec4::W * self.far - depth) / (self.far - self.near);
        let (z, w) = if self.orthographic { (from_far, Vec4::W) } else { (from_far * self.near, depth) };
        let [x, y] = [self.right, self.down].map(|axis| row(axis / axis.length_squared()));
        Mat4::from_cols(x, y, z, w).transpose()
    }

    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            let sign = |bit: usize| if index & bit == 0 { -1.0 } else { 1.0 };
            let depth = if index & 4 == 0 { self.near } else { self.far };
            let aside = sign(1) * self.right + sign(2) * self.down;
            (self.origin + depth * self.forward + aside * if self.orthographic { 1.0 } else { depth }).into()
        })
    }

    pub fn up_to(self, depth: f32) -> Self {
        Self { far: self.far.min(depth).max(self.near), ..self }
    }

    /// What sorting goes by.
    #[inline]
    pub fn distance(&self, point: Vec3A) -> f32 {
        point.distance(self.origin)
    }
}

/// A camera at one moment.
pub struct Viewpoint {
    /// In the world.
    pub eye: DVec3,
    pub frustum: Frustum,
    /// The distance to what the camera looks at, where detail matters most.
    pub focus: f32,
}

impl Viewpoint {
    pub fn new(camera: &Camera, [width, height]: [u32; 2], time: f64) -> Self {
        let (eye, axes) = camera.pose(time);
        let half_height =
            camera.orthographic.map_or((camera.fov.to_radians() / 2.0).tan(), |height| height / 2.0);
        let frustum = Frustum {
            origin: Vec3A::ZERO,
            forward: -axes.z_axis,
            right: axes.x_axis * (half_height * width as f32 / height as f32),
            down: -axes.y_axis * half_height,
            near: camera.near,
            far: camera.far,
            orthographic: camera.orthographic.is_some(),
        };
        let focus = (eye.distance(camera.ends().1) as f32).max(1e-12);
        Self { eye, frustum, focus }
    }
}
