//! One part of a mesh in one material: what a draw call can hold many copies of.

use glam::{Affine2, Mat2, Vec3, Vec4};

use super::Lane;
use crate::render::blending::Blending;
use crate::render::constants::{MAP_COUNT, MAP_NORMAL};
use crate::scene::{
    Blend, ColorSpace, Cull, Light, LightKind, Map, Material, Part, Scene, Shading, Surface, Topology,
    Transparency,
};

pub struct Kind<'a> {
    pub part: &'a Part,
    pub surface: Surface<'a>,
    pub blending: Blending,
    /// The index of the target that it shows.
    pub target: Option<usize>,
}

impl<'a> Kind<'a> {
    pub fn new(scene: &Scene, part: &'a Part, material: &Material) -> Self {
        let mut surface = material.over(&part.material);
        // Without normals, only a triangle has a side to turn to the light.
        if part.geometry.extras.topology != Topology::Triangles && part.geometry.vertices.normals.is_empty() {
            (surface.shading, surface.transmits) = (Shading::Unlit, false);
        }
        let blending = Blending::new(&surface, scene.world_fog().is_some() || scene.has_atmosphere());
        let shown = surface.color_map.as_ref().and_then(|map| map.texture.target_name());
        let target = shown.and_then(|name| scene.targets.iter().position(|target| target.name == name));
        Self { part, surface, blending, target }
    }

    /// Those that its shading reads, in the order of the `MAP_*` constants.
    pub fn maps(&self) -> [Option<&Map>; MAP_COUNT as usize] {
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

    pub fn has_normal_map(&self) -> bool {
        self.maps()[MAP_NORMAL as usize].is_some()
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

    /// Its result is a premultiplied colour over what lies behind.
    pub fn lies_over(&self) -> bool {
        matches!(self.surface.blend, Blend::Alpha | Blend::Premultiplied | Blend::Additive)
            && !self.surface.transmits
    }

    pub fn draws_back_faces_first(&self, transparency: Transparency) -> bool {
        let sorted = Lane::of(self, transparency) == Lane::Ordered && transparency != Transparency::Unsorted;
        // A flat mesh never shows both its sides, so a crowd of sprites stays one draw.
        let geometry = &self.part.geometry;
        let is_solid = geometry.triangles() > 0 && geometry.bounds.size().min_element() > 0.0;
        sorted && is_solid && self.surface.cull == Cull::None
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
