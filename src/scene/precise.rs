//! Places far from the origin. At survey coordinates a 32-bit float steps by half a metre.

use glam::{DVec3, Vec3};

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
