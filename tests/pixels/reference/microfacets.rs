//! The specular BRDF of Appendix B of the glTF 2.0 specification: GGX with Smith's separable masking.

use std::f64::consts::PI;

use glam::DVec3;

use super::environment::{EnvironmentLight, direction, lattice, tangent_frame};

pub struct Ggx {
    alpha: f64,
}

/// What a specular lobe reflects toward the eye in one bounce.
#[derive(Default)]
pub struct Reflection {
    pub radiance: DVec3,
    /// The radiance under an environment of 1.
    pub albedo: DVec3,
    /// The share of the rays that meet a second microfacet.
    pub blocked: f64,
}

impl Ggx {
    pub fn new(roughness: f64) -> Self {
        Self { alpha: roughness.max(0.045).powi(2) }
    }

    /// The distribution times the visibility, without a Fresnel term.
    pub fn brdf(&self, n: DVec3, l: DVec3, v: DVec3) -> f64 {
        let (h, alpha_squared) = ((l + v).normalize(), self.alpha * self.alpha);
        let distribution = alpha_squared / (PI * (n.dot(h).powi(2) * (alpha_squared - 1.0) + 1.0).powi(2));
        distribution * self.visibility(n.dot(l)) * self.visibility(n.dot(v))
    }

    /// Smith's masking function over twice the cosine.
    fn visibility(&self, cos: f64) -> f64 {
        1.0 / (cos.abs() + self.alpha.hypot((1.0 - self.alpha * self.alpha).sqrt() * cos))
    }

    /// Integrates the lobe by sampling the visible normals (Dupuy and Benyoub 2023). The weight of a sample is
    /// then its Fresnel term times the masking of the reflected ray.
    pub fn reflect(
        &self,
        n: DVec3,
        v: DVec3,
        environment: &EnvironmentLight,
        fresnel: impl Fn(f64) -> DVec3,
    ) -> Reflection {
        let (frame, stretch) = (tangent_frame(n), DVec3::new(self.alpha, self.alpha, 1.0));
        let v = (frame.transpose() * v).with_z(n.dot(v).abs());
        let stretched_v = (v * stretch).normalize();
        let (mut sum, share) = (Reflection::default(), 1.0 / lattice().len() as f64);
        for point in lattice() {
            let on_cap = direction(1.0 - point.x * (1.0 + stretched_v.z), point.y);
            let h = ((on_cap + stretched_v) * stretch).normalize();
            let l = (-v).reflect(h);
            let unmasked = 2.0 * l.z.max(0.0) * self.visibility(l.z);
            let weight = share * unmasked * fresnel(v.dot(h));
            sum.radiance += weight * environment.radiance(frame * l);
            sum.albedo += weight;
            sum.blocked += share * (1.0 - unmasked);
        }
        sum
    }
}

impl Reflection {
    /// The albedo of all later bounces, as a geometric series (Fdez-Aguera 2019). With it, a white metal of any
    /// roughness reflects all light, as the manual requires.
    pub fn multiple_scattering(&self, mean_fresnel: DVec3) -> DVec3 {
        let ratio = self.blocked * mean_fresnel;
        self.albedo * ratio / (1.0 - ratio)
    }
}

pub fn schlick(f0: f64, cos: f64) -> f64 {
    f0 + (1.0 - f0) * (1.0 - cos.abs()).powi(5)
}
