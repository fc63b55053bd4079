//! The colour `S` and the alpha `a` of a surface.

use std::f64::consts::PI;

use fogbank::{Blend, Color, ColorSpace, Cull, FogRule, Material, Shading};
use glam::{DVec3, DVec4};

use super::light::Beam;
use super::{Texels, Vertex, color};

/// A material with its defaults filled in.
pub struct Surface {
    pub color: DVec4,
    pub blend: Blend,
    pub fog: FogRule,
    pub cull: Cull,
    pub depth_test: bool,
    pub depth_write: bool,
    shading: Shading,
    texels: Option<Texels>,
    ambient: Option<DVec3>,
    specular: DVec3,
    shininess: f64,
    emissive: DVec3,
    metallic: f64,
    roughness: f64,
    cutoff: Option<f64>,
}

impl Surface {
    pub fn new(material: &Material, texels: Option<Texels>, space: ColorSpace) -> Self {
        let rgb = |given: Option<Color>| given.map(|given| color(given, space).truncate());
        let color = material.color.map_or(DVec4::ONE, |given| color(given, space));
        let blend = material.blend.unwrap_or(if color.w < 1.0 { Blend::Alpha } else { Blend::Opaque });
        let usual_rule = if matches!(blend, Blend::Equation(_)) { FogRule::Classic } else { FogRule::Auto };
        Self {
            color,
            blend,
            fog: material.fog.unwrap_or(usual_rule),
            cull: material.cull.unwrap_or(Cull::Back),
            depth_test: material.depth_test.unwrap_or(true),
            depth_write: material.depth_write.unwrap_or(blend == Blend::Opaque),
            shading: material.shading.unwrap_or(Shading::Phong),
            texels,
            ambient: rgb(material.ambient),
            specular: rgb(material.specular).unwrap_or_default(),
            shininess: material.shininess.map_or(32.0, f64::from),
            emissive: rgb(material.emissive).unwrap_or_default(),
            metallic: material.metallic.map_or(0.0, f64::from),
            roughness: material.roughness.map_or(0.5, f64::from),
            cutoff: material.alpha_cutoff.map(f64::from),
        }
    }

    /// Whether the fragment at `vertex` passes the alpha test.
    pub fn keeps(&self, vertex: &Vertex) -> bool {
        self.cutoff.is_none_or(|cutoff| (self.color * vertex.color * self.texel(vertex)).w >= cutoff)
    }

    pub fn shade(&self, base: DVec4, vertex: &Vertex, v: DVec3, ambient: DVec3, beams: &[Beam]) -> DVec4 {
        let (texel, n) = (self.texel(vertex), vertex.normal);
        let albedo = (texel * base).truncate();
        let lit = |beam: &Beam| n.dot(beam.toward).max(0.0) * beam.color;
        let color = match self.shading {
            Shading::Unlit => albedo,
            Shading::Phong => {
                let highlight = |beam: &Beam| {
                    (-beam.toward).reflect(n).dot(v).max(0.0).powf(self.shininess) * beam.specular
                };
                texel.truncate() * ambient * self.ambient.unwrap_or(base.truncate())
                    + albedo * beams.iter().map(lit).sum::<DVec3>()
                    + self.specular * beams.iter().map(highlight).sum::<DVec3>()
                    + self.emissive
            }
            _ => {
                let cosine = |beam: &Beam| n.dot(beam.toward).max(0.0);
                let reflected = beams.iter().map(|beam| PI * self.brdf(albedo, n, beam, v) * cosine(beam));
                reflected.sum::<DVec3>() + self.emissive
            }
        };
        color.extend(base.w * texel.w)
    }

    fn texel(&self, vertex: &Vertex) -> DVec4 {
        self.texels.as_ref().map_or(DVec4::ONE, |texels| texels.read(vertex.uv, vertex.uv_spans))
    }

    /// Appendix B of the glTF 2.0 specification, times the light's `color` and `specular`.
    fn brdf(&self, albedo: DVec3, n: DVec3, beam: &Beam, v: DVec3) -> DVec3 {
        let l = beam.toward;
        let (h, alpha_squared) = ((l + v).normalize(), self.roughness.max(0.045).powi(4));
        let distribution = alpha_squared / (PI * (n.dot(h).powi(2) * (alpha_squared - 1.0) + 1.0).powi(2));
        let masking =
            |cos: f64| 1.0 / (cos.abs() + (alpha_squared + (1.0 - alpha_squared) * cos * cos).sqrt());
        let specular = beam.specular * distribution * masking(n.dot(l)) * masking(n.dot(v));
        let grazing = (1.0 - v.dot(h).abs()).powi(5);
        let dielectric = (beam.color * albedo / PI).lerp(specular, 0.04 + 0.96 * grazing);
        let metal = specular * albedo.lerp(DVec3::ONE, grazing);
        dielectric.lerp(metal, self.metallic)
    }
}
