//! Places far from the origin. At survey coordinates a 32-bit float steps by half a metre.

use glam::{DVec3, Vec3};

/// Whether rounding `place` to 32 bits could show, in a picture of something `size` long. Nearer
/// in, it moves by less than a tenth of a pixel in a thousand.
pub(super) fn is_far_out(place: DVec3, size: f32) -> bool {
    place.abs().max_element() > 1024.0 * f64::from(size)
}

/// The shortest decimal that rounds to `number`: 0.1, not 0.10000000149.
pub(crate) fn shortest(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

/// Rounds `number` to the decimals that are significant in a 32-bit float of magnitude `size`.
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
    /// Splits `point` into the public 32-bit coordinates and the precise value behind them.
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

/// The hidden digits never make two values unequal, because a caller cannot see them.
impl PartialEq for Precise {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
