//! The ray through each point of the picture.

use fogbank::{Handedness, PixelCenter, Scene};
use glam::{DVec2, DVec3};

use super::{Ray, rotation, vector};

pub struct View {
    pub eye: DVec3,
    pub forward: DVec3,
    pub near: f64,
    pub far: f64,
    /// One pixel's step across and down the picture, at depth 1.
    across: DVec3,
    down: DVec3,
    middle: DVec2,
    size: DVec2,
    orthographic: bool,
}

impl View {
    pub fn new(scene: &Scene, size: [u32; 2], time: f64) -> Self {
        let camera = scene.camera.as_ref().expect("the reference needs a camera");
        let (orbit, target) = (rotation(vector(camera.orbit) * time), vector(camera.target));
        let eye = target + orbit * (vector(camera.position) - target);
        let forward = (target - eye).normalize();
        let right = forward.cross(orbit * vector(camera.up)).normalize();
        let perspective_height = 2.0 * (f64::from(camera.fov).to_radians() / 2.0).tan();
        let pitch = camera.orthographic.map_or(perspective_height, f64::from) / f64::from(size[1]);
        Self {
            eye,
            forward,
            near: camera.near.into(),
            far: camera.far.into(),
            across: right * if scene.handedness == Handedness::Left { -pitch } else { pitch },
            down: forward.cross(right) * pitch,
            middle: DVec2::from(size.map(f64::from)) / 2.0
                + if scene.pixel_center == PixelCenter::Integer { 0.5 } else { 0.0 },
            size: size.map(f64::from).into(),
            orthographic: camera.orthographic.is_some(),
        }
    }

    pub fn right(&self) -> DVec3 {
        self.across.normalize()
    }

    pub fn up(&self) -> DVec3 {
        -self.down.normalize()
    }

    /// One unit along this ray is one unit of depth.
    pub fn ray(&self, point: DVec2) -> Ray {
        let aside = self.across * (point.x - self.middle.x) + self.down * (point.y - self.middle.y);
        match self.orthographic {
            true => Ray { origin: self.eye + aside, direction: self.forward },
            false => Ray { origin: self.eye, direction: self.forward + aside },
        }
    }

    /// Moves `point` across the view to the nearest sixteenth of a pixel.
    pub fn snapped(&self, point: DVec3) -> DVec3 {
        let scale = if self.orthographic { 1.0 } else { self.depth(point) };
        if self.depth(point) < self.near {
            return point;
        }
        let shift = |pixel: DVec3, middle: f64| {
            let place = (point - self.eye).dot(pixel) / pixel.length_squared() / scale + middle;
            pixel * scale * ((place * 16.0).round() / 16.0 - place)
        };
        point + shift(self.across, self.middle.x) + shift(self.down, self.middle.y)
    }

    /// In pixels at depth 1.
    fn aside(&self, offset: DVec3) -> DVec2 {
        [self.across, self.down].map(|step| offset.dot(step) / step.length_squared()).into()
    }

    pub fn pixel_of(&self, point: DVec3) -> DVec2 {
        self.middle + self.aside(point - self.eye) / if self.orthographic { 1.0 } else { self.depth(point) }
    }

    /// How fast a point's pixel moves as the point moves along `arm`. The pixel counts as at most 15% outside the picture.
    pub fn slope_of_projection(&self, point: DVec3, arm: DVec3) -> DVec2 {
        let held = self.pixel_of(point).clamp(-0.15 * self.size, 1.15 * self.size) - self.middle;
        if self.orthographic {
            self.aside(arm)
        } else {
            (self.aside(arm) - held * arm.dot(self.forward)) / self.depth(point)
        }
    }

    pub fn depth(&self, point: DVec3) -> f64 {
        (point - self.eye).dot(self.forward)
    }

    pub fn start_of_ray_to(&self, point: DVec3) -> DVec3 {
        if self.orthographic { point - self.forward * self.depth(point) } else { self.eye }
    }
}
