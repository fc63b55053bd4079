//! Places far from the origin. At survey coordinates a 32-bit float steps by half a metre.

use glam::{DVec3, Vec3};

use super::{Camera, Emitter, Fog, FogVolume, Light, Object, Scene};

/// Whether rounding `place` to 32 bits could show, in a picture of something `size` long. Nearer
/// in, it moves by less than a tenth of a pixel in a thousand.
pub(super) fn is_far_out(place: DVec3, size: f32) -> bool {
    place.abs().max_element() > 1024.0 * f64::from(size)
}

/// The shortest decimal that rounds to `number`: 0.1, not 0.10000000149.
pub(crate) fn shortest(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

/// `number` without the decimals that are noise in a 32-bit float as great as `size`.
pub(super) fn digits(number: f64, size: f32) -> f64 {
    let decimals = (6.0 - size.log10().floor()).clamp(0.0, 24.0) as usize;
    format!("{number:.decimals$}").parse().unwrap_or(number) + 0.0
}

/// A point in double precision, kept beside the public `[f32; 3]` that rounds it.
///
/// The public numbers decide: a coordinate that the caller has changed is taken as it stands.
#[derive(Clone, Debug, Default)]
pub(crate) struct Precise(Option<Box<DVec3>>);

impl Precise {
    /// The public numbers for `point`, and what they lose.
    pub fn split(point: DVec3) -> ([f32; 3], Self) {
        let rounded = point.as_vec3();
        (rounded.into(), Self((rounded.as_dvec3() != point).then(|| Box::new(point))))
    }

    /// The point that `public` stands for.
    #[inline]
    pub fn of(&self, public: [f32; 3]) -> DVec3 {
        let public = Vec3::from(public);
        match &self.0 {
            None => public.as_dvec3(),
            Some(point) => DVec3::select(point.as_vec3().cmpeq(public), **point, public.as_dvec3()),
        }
    }
}

/// Two things are equal if all that a caller can see of them is.
impl PartialEq for Precise {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Camera {
    /// Without the digits that its own view cannot show.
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
    /// Whether any place is so far out, for the scene's views, that 32 bits do not hold it.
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
