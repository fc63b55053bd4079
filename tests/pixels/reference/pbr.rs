//! glTF's metallic-roughness material, and the iridescence, sheen and clearcoat that are layered over it.

use std::f64::consts::PI;

use glam::DVec3;

use super::environment::EnvironmentLight;
use super::light::Beam;
use super::microfacets::{Ggx, schlick};
use super::sheen::Sheen;
use super::thin_film;

const DIELECTRIC_F0: f64 = 0.04;

/// The factors of the material extensions. All are 0 by default.
#[derive(Clone, Copy)]
pub struct Layers {
    pub iridescence: f64,
    pub sheen_color: DVec3,
    pub sheen_roughness: f64,
    pub clearcoat: f64,
    pub clearcoat_roughness: f64,
}

/// The material at one point, with its textures applied.
pub struct Pbr<'a> {
    pub albedo: DVec3,
    pub metallic: f64,
    pub roughness: f64,
    pub emission: DVec3,
    pub layers: Layers,
    pub n: DVec3,
    pub v: DVec3,
    pub beams: &'a [Beam],
    pub environment: Option<&'a EnvironmentLight>,
    /// Scales the environment's light: the material's `ambient` times its occlusion map.
    pub exposure_to_environment: DVec3,
}

impl Pbr<'_> {
    /// The radiance toward the eye.
    pub fn shade(&self) -> DVec3 {
        let base = self.sum_lights(|beam| self.base_brdf(beam))
            + self.environment_light(|environment| self.base_under(environment));
        self.under_clearcoat(self.under_sheen(base) + self.emission)
    }

    /// A light of intensity 1 makes a white Lambertian surface 1, hence the factor of pi.
    fn sum_lights(&self, brdf: impl Fn(&Beam) -> DVec3) -> DVec3 {
        self.beams.iter().map(|beam| PI * brdf(beam) * self.n.dot(beam.toward).max(0.0)).sum()
    }

    fn environment_light(&self, reflect: impl Fn(&EnvironmentLight) -> DVec3) -> DVec3 {
        self.environment.map_or(DVec3::ZERO, reflect) * self.exposure_to_environment
    }

    /// The Fresnel term as a function of the cosine at a microfacet. The film's is taken at the viewing angle.
    fn fresnel(&self, f0: DVec3) -> impl Fn(f64) -> DVec3 {
        let (strength, cos_view) = (self.layers.iridescence, self.n.dot(self.v).abs());
        let film = if strength > 0.0 { thin_film::reflectance(f0, cos_view) } else { DVec3::ZERO };
        move |cos| f0.map(|f0| schlick(f0, cos)).lerp(film, strength)
    }

    /// Appendix B of the glTF 2.0 specification, times the light's `color` and `specular`.
    fn base_brdf(&self, beam: &Beam) -> DVec3 {
        let specular = beam.specular * Ggx::new(self.roughness).brdf(self.n, beam.toward, self.v);
        let cos = self.v.dot((beam.toward + self.v).normalize());
        let fresnel = self.fresnel(DVec3::splat(DIELECTRIC_F0))(cos);
        let dielectric = (1.0 - fresnel.max_element()) * beam.color * self.albedo / PI + fresnel * specular;
        dielectric.lerp(self.fresnel(self.albedo)(cos) * specular, self.metallic)
    }

    /// The diffuse lobe gets the light that the specular lobe does not reflect, so energy is conserved.
    fn base_under(&self, environment: &EnvironmentLight) -> DVec3 {
        let diffuse = environment.diffuse(self.n);
        let material = |f0: DVec3, diffuse_color: DVec3| {
            let single = Ggx::new(self.roughness).reflect(self.n, self.v, environment, self.fresnel(f0));
            // Schlick's Fresnel term has this cosine-weighted mean.
            let multiple = single.multiple_scattering(f0 + (1.0 - f0) / 21.0);
            let transmitted = 1.0 - (single.albedo + multiple).max_element();
            single.radiance + (multiple + transmitted * diffuse_color) * diffuse
        };
        let parts = [
            (1.0 - self.metallic, DVec3::splat(DIELECTRIC_F0), self.albedo),
            (self.metallic, self.albedo, DVec3::ZERO),
        ];
        let parts = parts.into_iter().filter(|&(share, ..)| share > 0.0);
        parts.map(|(share, f0, diffuse_color)| share * material(f0, diffuse_color)).sum()
    }

    /// The albedo scaling of `KHR_materials_sheen`, in its form that depends only on the view.
    fn under_sheen(&self, base: DVec3) -> DVec3 {
        let Self { n, v, layers: Layers { sheen_color, sheen_roughness, .. }, .. } = *self;
        if sheen_color == DVec3::ZERO {
            return base;
        }
        let sheen = Sheen::new(sheen_roughness);
        let reflected = self.sum_lights(|beam| beam.color * sheen.brdf(n, beam.toward, v))
            + self.environment_light(|environment| sheen.reflect(n, v, |l| environment.radiance(l)));
        let albedo = sheen.reflect(n, v, |_| DVec3::ONE);
        sheen_color * reflected + (1.0 - sheen_color.max_element() * albedo) * base
    }

    /// The `fresnel_coat` of `KHR_materials_clearcoat`.
    fn under_clearcoat(&self, base: DVec3) -> DVec3 {
        let Self { n, v, layers: Layers { clearcoat, clearcoat_roughness, .. }, .. } = *self;
        if clearcoat == 0.0 {
            return base;
        }
        let coat = Ggx::new(clearcoat_roughness);
        let reflected = self.sum_lights(|beam| beam.specular * coat.brdf(n, beam.toward, v))
            + self.environment_light(|environment| coat.reflect(n, v, environment, |_| DVec3::ONE).radiance);
        base.lerp(reflected, clearcoat * schlick(DIELECTRIC_F0, n.dot(v)))
    }
}
