//! A primitive, as in glTF: one part of a mesh in one material. It is what a draw call can hold many copies of.

use std::sync::Arc;

use glam::{Affine2, Mat2, Vec3, Vec4};

use crate::render::pipeline::Blending;
use crate::render::pipeline::constants::MAX_MAPS;
use crate::render::resources::{Alpha, TextureUsage};
use crate::scene::{
    Blend, ColorSpace, Content, Cull, Light, LightKind, Map, Material, Part, Pixels, Scene, Shading, Surface,
    Topology, Transparency,
};

/// When a primitive is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RenderPhase {
    /// First, in the scene pass.
    Opaque,
    /// Next in the scene pass, one after another, with fixed-function blending.
    Blended,
    /// Last, in any order, by order-independent transparency: the capture pass or the weighted pass.
    Oit,
}

pub struct Primitive<'a> {
    pub part: &'a Part,
    pub surface: Surface<'a>,
    pub blending: Blending,
    /// The index of the target that it shows.
    pub target: Option<usize>,
}

impl<'a> Primitive<'a> {
    pub fn new(scene: &Scene, part: &'a Part, material: &Material) -> Self {
        let mut surface = material.over(&part.material);
        // Without normals, only a triangle has a side to turn to the light.
        if part.geometry.extras.topology != Topology::Triangles && part.geometry.vertices.normals.is_empty() {
            (surface.shading, surface.transmits) = (Shading::Unlit, false);
        }
        Self::with_surface(scene, part, surface)
    }

    fn with_surface(scene: &Scene, part: &'a Part, surface: Surface<'a>) -> Self {
        let blending = Blending::new(&surface, scene.world_fog().is_some() || scene.has_atmosphere());
        let shown = surface.color_map.as_ref().and_then(|map| map.texture.target_name());
        let target = shown.and_then(|name| scene.targets.iter().position(|target| target.name == name));
        Self { part, surface, blending, target }
    }

    /// Those that its shading reads, in the order of the shaders' `*_MAP` constants.
    pub fn maps(&self) -> [Option<&Map>; MAX_MAPS as usize] {
        let (surface, imported, geometry) = (&self.surface, self.surface.imported, &self.part.geometry);
        let (lit, pbr) = (surface.shading != Shading::Unlit, surface.shading == Shading::Pbr);
        let has_tangents = !geometry.extras.tangents.is_empty() && !geometry.vertices.normals.is_empty();
        [
            surface.color_map.as_ref(),
            imported.metallic_roughness_map.as_ref().filter(|_| pbr),
            imported.normal_map.as_ref().filter(|_| lit && has_tangents),
            imported.occlusion_map.as_ref().filter(|_| lit),
            imported.emissive_map.as_ref().filter(|_| lit),
            imported.transmission_map.as_ref().filter(|_| surface.transmits),
        ]
    }

    /// The same without the gaps, each with what its bytes mean.
    pub fn maps_with_usage(&self, space: ColorSpace) -> impl Iterator<Item = (&Map, TextureUsage)> {
        let alpha = match (self.surface.blend, self.surface.alpha_cutoff) {
            (Blend::Opaque, Some(cutoff)) => {
                Alpha::CutOut((255.0 * cutoff / self.surface.color.alpha()).ceil() as u8)
            }
            // These show a texel's colour even where its alpha is 0.
            (Blend::Opaque | Blend::Premultiplied | Blend::Min | Blend::Max | Blend::Equation(_), None) => {
                Alpha::Plain
            }
            _ => Alpha::Coverage,
        };
        let data = TextureUsage { srgb: false, alpha: Alpha::Plain };
        let light = TextureUsage { srgb: space == ColorSpace::Linear, ..data };
        let usages = [TextureUsage { alpha, ..light }, data, data, data, light, data];
        self.maps().into_iter().zip(usages).filter_map(|(map, usage)| Some((map?, usage)))
    }

    /// Those of its maps that must be uploaded.
    pub fn textures(&self, space: ColorSpace) -> impl Iterator<Item = (&Arc<Pixels>, TextureUsage)> {
        self.maps_with_usage(space).filter_map(|(map, usage)| match &map.texture.0 {
            Content::Pixels(pixels) => Some((pixels, usage)),
            Content::Target(_) => None,
        })
    }

    /// Coordinates that the mesh lacks count as zero.
    pub fn uv_transform(&self, map: &Map) -> Affine2 {
        let geometry = &self.part.geometry;
        let uvs = if map.uv_set == 0 { &geometry.vertices.uvs } else { &geometry.extras.second_uvs };
        if uvs.is_empty() { Affine2 { matrix2: Mat2::ZERO, ..map.uv_transform } } else { map.uv_transform }
    }

    pub fn transforms_uvs(&self) -> bool {
        self.maps()
            .into_iter()
            .flatten()
            .any(|map| map.uv_set != 0 || self.uv_transform(map) != Affine2::IDENTITY)
    }

    /// An 8-bit target clamps it, so exact transparency must too.
    pub fn blend_constant(&self, space: ColorSpace) -> Vec4 {
        self.blending.constant.resolve(space).min(Vec4::splat(if space == ColorSpace::Gamma {
            1.0
        } else {
            65504.0
        }))
    }

    /// Its blend is Porter and Duff's "over": a premultiplied colour over what lies behind.
    pub fn is_over_operator(&self) -> bool {
        matches!(self.surface.blend, Blend::Alpha | Blend::Premultiplied | Blend::Additive)
            && !self.surface.transmits
    }

    pub fn phase(&self, transparency: Transparency) -> RenderPhase {
        match transparency {
            _ if self.surface.is_opaque() => RenderPhase::Opaque,
            Transparency::Exact => RenderPhase::Oit,
            Transparency::Weighted if self.is_over_operator() => RenderPhase::Oit,
            _ => RenderPhase::Blended,
        }
    }

    /// A flat mesh never shows both its sides.
    pub fn is_solid(&self) -> bool {
        self.part.geometry.triangles() > 0 && self.part.geometry.bounds.size().min_element() > 0.0
    }

    pub fn draws_back_faces_first(&self, transparency: Transparency) -> bool {
        let sorted =
            self.phase(transparency) == RenderPhase::Blended && transparency != Transparency::Unsorted;
        sorted && self.is_solid() && self.surface.cull == Cull::None
    }

    /// What it becomes if its colour's alpha, which made it blend, goes to 1.
    pub fn opaque_twin(&self, scene: &Scene) -> Option<Self> {
        let blends_by_color = self.surface.blend == Blend::Alpha && self.surface.color.alpha() < 1.0;
        blends_by_color.then(|| {
            Self::with_surface(scene, self.part, Surface { blend: Blend::Opaque, ..self.surface.clone() })
        })
    }

    pub fn casts_shadows(&self) -> bool {
        self.surface.is_opaque() && self.part.geometry.extras.topology == Topology::Triangles
    }

    pub fn uses_depth_as_usual(&self) -> bool {
        self.surface.depth_test && self.surface.depth_write == self.surface.is_opaque()
    }

    /// The most that any channel of its colour can reach, if that has a plain bound.
    pub fn peak(&self, scene: &Scene, lights: &[Light]) -> Option<f32> {
        let (surface, space) = (&self.surface, scene.color_space);
        if space == ColorSpace::Gamma {
            return Some(1.0);
        }
        let rgb = |color: crate::Color| color.resolve(space).truncate();
        let base = rgb(surface.color) * self.part.geometry.brightest_color;
        let peak = match surface.shading {
            _ if self.target.is_some() => return None,
            Shading::Unlit => base,
            Shading::Phong if lights.iter().all(|light| light.kind == LightKind::Directional) => {
                let lit = lights.iter().map(|light| {
                    base * light.diffuse(space) + rgb(surface.specular) * light.highlight(space)
                });
                rgb(scene.ambient) * surface.ambient.map_or(base, rgb)
                    + lit.sum::<Vec3>()
                    + rgb(surface.emissive)
            }
            _ => return None,
        };
        Some(peak.max_element())
    }
}
