//! Decides whether a scene's positions need double precision, and rounds them to 32 bits if they do not.

use glam::DVec3;

use super::precise::{Precise, is_far_out};
use super::{Camera, Emitter, Fog, FogVolume, Light, Object, Scene};

impl Camera {
    /// Drops the camera's double-precision positions if its own view could not show the difference.
    #[cfg(feature = "viewer")]
    pub(crate) fn rounded_near_origin(mut self) -> Self {
        let (position, target) = self.ends();
        if !is_far_out(position.abs().max(target.abs()), self.detail()) {
            (self.precise_position, self.precise_target) = Default::default();
        }
        self
    }

    fn detail(&self) -> f32 {
        self.view_height().min(self.target_distance())
    }
}

impl Scene {
    /// Whether any position is so far from the origin, relative to the scene's views, that 32 bits would show errors.
    pub(crate) fn needs_double_precision(&self) -> bool {
        let cameras = || self.camera.iter().chain(self.targets.iter().flat_map(|target| &target.camera));
        let places = (cameras().flat_map(|camera| <[DVec3; 2]>::from(camera.ends())))
            .chain(self.objects.iter().map(Object::place))
            .chain(self.emitters.iter().map(Emitter::place))
            .chain(self.lights.iter().map(Light::place))
            .chain(self.fog_volumes.iter().map(FogVolume::place))
            .chain(self.fog.iter().map(Fog::level).map(DVec3::splat));
        let farthest = places.fold(DVec3::ZERO, |farthest, place| farthest.max(place.abs()));
        let framed = self.camera.is_none().then(|| self.extent(0.0).bounds.longest_side());
        cameras().map(Camera::detail).chain(framed).any(|size| size >= 0.0 && is_far_out(farthest, size))
    }

    /// Makes the public numbers the whole truth, unless that would show. All places are rounded or
    /// none, so that what a file puts in one plane stays there.
    pub(crate) fn round_places_near_origin(&mut self) {
        if self.needs_double_precision() {
            return;
        }
        let cameras =
            self.camera.iter_mut().chain(self.targets.iter_mut().flat_map(|target| &mut target.camera));
        (cameras.flat_map(|camera| [&mut camera.precise_position, &mut camera.precise_target]))
            .chain(self.objects.iter_mut().map(|object| &mut object.precise_position))
            .chain(self.emitters.iter_mut().map(|emitter| &mut emitter.precise_position))
            .chain(self.lights.iter_mut().map(|light| &mut light.precise_position))
            .chain(self.fog_volumes.iter_mut().map(|volume| &mut volume.precise_position))
            .chain(self.fog.iter_mut().map(|fog| &mut fog.precise_height))
            .for_each(|precise| *precise = Precise::default());
    }
}
