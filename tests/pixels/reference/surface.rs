//! The colour `S` and the alpha `a` of a surface.

use fogbank::{Blend, Color, ColorSpace, Cull, FogRule, Material, Shading, StageOp, Texture};
use glam::{DVec3, DVec4};

use super::environment::EnvironmentLight;
use super::light::Beam;
use super::pbr::{Layers, Pbr};
use super::texture::Playhead;
use super::{Texels, Vertex, color};

/// A material with its defaults filled in.
pub struct Surface {
    pub color: DVec4,
    pub blend: Blend,
    pub fog: FogRule,
    pub cull: Cull,
    pub depth_test: bool,
    pub depth_write: bool,
    pub soft: f64,
    pub depth_bias: f64,
    pub shading: Shading,
    space: ColorSpace,
    texels: Option<Texels>,
    stages: Vec<(StageOp, Texels)>,
    normal_map: Option<Texels>,
    emissive_map: Option<Texels>,
    occlusion_map: Option<Texels>,
    metallic_roughness_map: Option<Texels>,
    ambient: Option<DVec3>,
    specular: DVec3,
    shininess: f64,
    emissive: DVec3,
    metallic: f64,
    roughness: f64,
    layers: Layers,
    cutoff: Option<f64>,
}

/// A place on a surface, and its surroundings.
pub struct Spot<'a> {
    pub vertex: Vertex,
    pub playhead: Playhead,
    pub to_eye: DVec3,
    pub ambient: DVec3,
    pub environment: Option<&'a EnvironmentLight>,
    pub beams: &'a [Beam],
}

impl Surface {
    pub fn new(
        material: &Material,
        space: ColorSpace,
        texels: &dyn Fn(&Texture, ColorSpace) -> Texels,
    ) -> Self {
        let light = |map: &Option<Texture>| map.as_ref().map(|map| texels(map, space));
        let data = |map: &Option<Texture>| map.as_ref().map(|map| texels(map, ColorSpace::Gamma));
        let whole = material.metallic_roughness_map.is_some().then_some(1.0);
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
            soft: material.soft.map_or(0.0, f64::from),
            depth_bias: material.depth_bias.map_or(0.0, f64::from),
            space,
            texels: light(&material.texture),
            stages: material.stages.iter().map(|stage| (stage.op, texels(&stage.texture, space))).collect(),
            normal_map: data(&material.normal_map),
            emissive_map: light(&material.emissive_map),
            occlusion_map: data(&material.occlusion_map),
            metallic_roughness_map: data(&material.metallic_roughness_map),
            ambient: rgb(material.ambient),
            specular: rgb(material.specular).unwrap_or_default(),
            shininess: material.shininess.map_or(32.0, f64::from),
            emissive: rgb(material.emissive).unwrap_or(DVec3::splat(material.emissive_map.is_some().into())),
            metallic: material.metallic.or(whole).map_or(0.0, f64::from),
            roughness: material.roughness.or(whole).map_or(0.5, f64::from),
            layers: Layers {
                iridescence: material.iridescence.map_or(0.0, f64::from),
                sheen_color: rgb(material.sheen_color).unwrap_or_default(),
                sheen_roughness: material.sheen_roughness.map_or(0.0, f64::from),
                clearcoat: material.clearcoat.map_or(0.0, f64::from),
                clearcoat_roughness: material.clearcoat_roughness.map_or(0.0, f64::from),
            },
            cutoff: material.alpha_cutoff.map(f64::from),
        }
    }

    /// Whether the fragment at `vertex` passes the alpha test.
    pub fn keeps(&self, vertex: &Vertex, playhead: Playhead) -> bool {
        let alpha = || self.color.w * vertex.color.w * read(&self.texels, vertex, playhead).w;
        self.cutoff.is_none_or(|cutoff| alpha() >= cutoff)
    }

    /// The normal, bent by the map. `uv_axes` are the directions in which `u` and `v` grow.
    pub fn normal(&self, vertex: &Vertex, playhead: Playhead, uv_axes: impl Fn() -> [DVec3; 2]) -> DVec3 {
        let n = vertex.normal.normalize();
        let Some(map) = &self.normal_map else { return n };
        let ([along_u, along_v], bump) = (uv_axes(), map.read(vertex, playhead) * 2.0 - 1.0);
        let tangent = along_u.reject_from(n).normalize();
        let up = -along_v.reject_from(n).reject_from(tangent).normalize();
        (bump.x * tangent + bump.y * up + bump.z * n).normalize()
    }

    /// Direct3D 9's diffuse colour and highlight.
    pub fn direct3d9(&self, base: DVec3, spot: &Spot) -> [DVec3; 2] {
        let Spot { vertex, to_eye, ambient, environment, beams, .. } = spot;
        let ambient = ambient + environment.map_or(DVec3::ZERO, EnvironmentLight::mean_radiance);
        let n = vertex.normal.normalize();
        let glow = if self.emissive_map.is_some() { DVec3::ZERO } else { self.emissive };
        let (mut diffuse, mut highlight) = (glow + ambient * self.ambient.unwrap_or(base), DVec3::ZERO);
        for beam in beams.iter().filter(|beam| n.dot(beam.toward) > 0.0) {
            let h = (beam.toward + to_eye).normalize();
            diffuse += n.dot(beam.toward) * beam.color * base;
            highlight += n.dot(h).max(0.0).powf(self.shininess) * beam.specular * self.specular;
        }
        [diffuse, highlight].map(|light| light.clamp(DVec3::ZERO, DVec3::ONE))
    }

    /// Under `direct3d9`, `base` is already lit.
    pub fn shade(&self, base: DVec4, spot: &Spot) -> DVec4 {
        let &Spot { ref vertex, playhead, to_eye: v, ambient, environment, beams } = spot;
        let read = |map| read(map, vertex, playhead);
        let (texel, n) = (read(&self.texels), vertex.normal);
        let textured = |color: DVec3| self.through_stages(texel.truncate() * color, spot);
        let glow = self.emissive * read(&self.emissive_map).truncate();
        let lit = |beam: &Beam| n.dot(beam.toward).max(0.0) * beam.color;
        let color = match self.shading {
            Shading::Unlit => textured(base.truncate()),
            Shading::Direct3d9 => {
                textured(base.truncate()) + vertex.highlight + glow * f64::from(self.emissive_map.is_some())
            }
            Shading::Phong => {
                let highlight = |beam: &Beam| {
                    (-beam.toward).reflect(n).dot(v).max(0.0).powf(self.shininess) * beam.specular
                };
                let ambient = ambient + environment.map_or(DVec3::ZERO, |environment| environment.diffuse(n));
                let ambient = ambient * self.ambient.unwrap_or(base.truncate()) * read(&self.occlusion_map).x;
                textured(ambient + base.truncate() * beams.iter().map(lit).sum::<DVec3>())
                    + self.specular * beams.iter().map(highlight).sum::<DVec3>()
                    + glow
            }
            _ => {
                let factors = read(&self.metallic_roughness_map);
                let material = Pbr {
                    albedo: textured(base.truncate()),
                    metallic: self.metallic * factors.z,
                    roughness: self.roughness * factors.y,
                    emission: glow,
                    layers: self.layers,
                    n,
                    v,
                    beams,
                    environment,
                    exposure_to_environment: self.ambient.unwrap_or(DVec3::ONE) * read(&self.occlusion_map).x,
                };
                material.shade()
            }
        };
        color.extend(base.w * texel.w)
    }

    fn through_stages(&self, textured: DVec3, spot: &Spot) -> DVec3 {
        let staged = self.stages.iter().fold(textured, |c, (op, texels)| {
            let texel = texels.read(&spot.vertex, spot.playhead);
            let (t, a) = (texel.truncate(), texel.w);
            let result = match op {
                StageOp::Modulate => c * t,
                StageOp::Modulate2x => 2.0 * c * t,
                StageOp::Modulate4x => 4.0 * c * t,
                StageOp::Add => c + t,
                StageOp::AddSigned => c + t - 0.5,
                StageOp::BlendTextureAlpha => a * t + (1.0 - a) * c,
                other => panic!("the reference has no {other:?}"),
            };
            if self.space == ColorSpace::Gamma { result.clamp(DVec3::ZERO, DVec3::ONE) } else { result }
        });
        staged.max(DVec3::ZERO)
    }
}

fn read(map: &Option<Texels>, vertex: &Vertex, playhead: Playhead) -> DVec4 {
    map.as_ref().map_or(DVec4::ONE, |texels| texels.read(vertex, playhead))
}
