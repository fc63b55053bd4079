//! A primitive, as in glTF: one part of a mesh with one material. A draw call draws instances of one primitive.

use glam::{Affine2, Mat2, Vec3, Vec4};

use crate::render::pipeline::Blending;
use crate::scene::{
    Blend, ColorSpace, Cull, ExtensionMap, Light, LightKind, Material, Part, PixelCenter, Scene, Shading,
    StageOp, Surface, Texture, Topology, Transparency,
};

/// When a primitive is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RenderPhase {
    /// First, in the scene pass.
    Opaque,
    /// Next in the scene pass: glass whose shader knows what lies behind it, from paths or from a refraction view. It
    /// needs no order.
    Refracting,
    /// Then, one after another, with fixed-function blending.
    Blended,
    /// Last, in any order, by order-independent transparency: the capture pass or the weighted pass.
    Oit,
    /// A capture of Gaussian splats, which compute shaders draw.
    Splats,
}

impl RenderPhase {
    pub const RASTERISED: [Self; 4] = [Self::Opaque, Self::Refracting, Self::Blended, Self::Oit];
    pub const COUNT: usize = Self::RASTERISED.len() + 1;
}

pub struct Primitive<'a> {
    pub part: &'a Part,
    pub surface: Surface<'a>,
    pub blending: Blending,
    /// A bit for each render target that the primitive samples.
    pub(super) targets: u32,
    /// A bit for each of its [`maps`](Self::maps) that the device has no sampler for.
    pub(super) dropped_maps: u32,
    /// Direct3D 9 filters without weighting by alpha, so transparent texels bleed into their neighbours.
    pub(super) keeps_fringes: bool,
    /// The largest tint channel of any instance, if any has a tint.
    pub max_tint: Option<f32>,
    /// The point size in scene units, if the primitive is drawn as points.
    pub point_size: f32,
    /// The filter that its splats were trained with, if the object says so.
    pub antialiasing: Option<f32>,
    /// One of the `REFLECTS_*` constants. Paths start from the primitive unless it is 0.
    pub reflects: u32,
    /// `None` for a mesh.
    pub sprites: Option<SpriteSource>,
}

/// Where sprites come from, which decides what a sprite's `frame` means.
#[derive(Clone, Copy)]
pub enum SpriteSource {
    /// `frame` is the particle's age, in steps of its lifetime.
    Emitter { lifetime: f32 },
    /// `frame` counts flipbook frames.
    Batch,
}

impl<'a> Primitive<'a> {
    pub fn new(scene: &Scene, part: &'a Part, variant: Option<u32>, material: &'a Material) -> Self {
        let material = if part.capture().is_some() { Material::plain() } else { material };
        let mut surface = material.over(part.material_in(variant));
        // A solid's front faces account for the whole path through it, so its back faces are culled.
        if surface.is_solid() && surface.cull == Cull::None && part.geometry.is_closed() {
            surface.cull = Cull::Back;
        }
        // Points and lines without normals cannot be lit.
        if part.geometry.attributes.topology != Topology::Triangles
            && part.geometry.vertices.normals.is_empty()
        {
            (surface.shading, surface.transmits) = (Shading::Unlit, false);
        }
        Self::with_surface(scene, part, surface)
    }

    fn with_surface(scene: &Scene, part: &'a Part, surface: Surface<'a>) -> Self {
        let blending = Blending::new(&surface, scene.world_fog().is_some() || scene.has_atmosphere());
        let keeps_fringes =
            surface.shading == Shading::Direct3d9 || scene.pixel_center == PixelCenter::Integer;
        let mut primitive = Self {
            part,
            surface,
            blending,
            keeps_fringes,
            targets: 0,
            dropped_maps: 0,
            max_tint: None,
            point_size: 0.0,
            antialiasing: None,
            reflects: 0,
            sprites: None,
        };
        for name in primitive.maps().into_iter().flatten().filter_map(Texture::target_name) {
            primitive.targets |=
                scene.targets.iter().position(|target| target.name == name).map_or(0, |index| 1 << index);
        }
        primitive
    }

    /// The indices of the render targets that the primitive samples.
    pub fn targets(&self) -> impl Iterator<Item = usize> + use<> {
        let targets = self.targets;
        (0..(u32::BITS - targets.leading_zeros()) as usize).filter(move |index| targets >> index & 1 != 0)
    }

    /// The map's UV transform, before scrolling. UVs that the mesh lacks count as zero.
    pub fn uv_transform(&self, map: &Texture) -> Affine2 {
        let uvs = self.part.geometry.uvs(map.uv_set);
        if uvs.is_empty() { Affine2 { matrix2: Mat2::ZERO, ..map.uv_transform } } else { map.uv_transform }
    }

    /// A bit mask of the maps for which `has` holds, indexed by their slots, which start at 1.
    pub fn maps_where(&self, has: impl Fn(&Texture) -> bool) -> u32 {
        self.maps().into_iter().flatten().zip(1..).map(|(map, place)| u32::from(has(map)) << place).sum()
    }

    pub fn transforms_uvs(&self, map: &Texture) -> bool {
        map.scroll != [0.0; 2] || self.uv_transform(map) != Affine2::IDENTITY
    }

    /// The blend constant. An 8-bit target clamps it, so exact transparency must too.
    pub fn blend_constant(&self, space: ColorSpace) -> Vec4 {
        self.blending.constant.resolve(space).min(Vec4::splat(if space == ColorSpace::Gamma {
            1.0
        } else {
            65504.0
        }))
    }

    /// Whether the blend is Porter and Duff's "over" with a premultiplied colour.
    pub fn is_over_operator(&self) -> bool {
        matches!(self.surface.blend, Blend::Alpha | Blend::Premultiplied | Blend::Additive)
            && !self.surface.transmits
    }

    /// Whether this is glass that bends or blurs what lies behind it. Thin, smooth glass only tints.
    pub fn refracts(&self) -> bool {
        let surface = &self.surface;
        surface.transmits
            && (surface.thickness > 0.0 || (surface.roughness > 0.0 && surface.ior > 1.0))
            && self.sprites.is_none()
            && self.part.geometry.triangles() > 0
            && surface.depth_test
            && (surface.soft, surface.depth_bias) == (0.0, 0.0)
    }

    /// Whether the material has more than the plain metallic-roughness model.
    pub fn has_layers(&self) -> bool {
        let surface = &self.surface;
        surface.shading == Shading::Pbr
            && (self.has_own_fresnel()
                || surface.is_solid()
                || surface.clearcoat + surface.iridescence + surface.anisotropy > 0.0
                || !surface.sheen_color.is_black())
    }

    pub fn has_own_fresnel(&self) -> bool {
        let Surface { ior, imported, .. } = self.surface;
        let maps = [ExtensionMap::Specular, ExtensionMap::SpecularColor];
        (ior, imported.specular_weight, imported.specular_color) != (1.5, 1.0, [1.0; 3])
            || maps.into_iter().any(|map| imported.map(map).is_some())
    }

    /// Unless the view has `refraction`, refracting glass blends as thin glass does.
    pub fn phase(&self, transparency: Transparency, refraction: bool) -> RenderPhase {
        match transparency {
            _ if self.surface.is_opaque() => RenderPhase::Opaque,
            _ if self.part.capture().is_some() => RenderPhase::Splats,
            _ if refraction && self.refracts() => RenderPhase::Refracting,
            Transparency::Exact => RenderPhase::Oit,
            Transparency::Weighted if self.is_over_operator() => RenderPhase::Oit,
            _ => RenderPhase::Blended,
        }
    }

    /// Whether front and back faces can be visible at once, which a flat mesh's never are.
    pub fn has_volume(&self) -> bool {
        self.part.geometry.triangles() > 0
            && (self.part.is_deformed() || self.part.geometry.bounds.size().min_element() > 0.0)
    }

    pub fn draws_back_faces_first(&self, transparency: Transparency, refraction: bool) -> bool {
        let sorted = self.phase(transparency, refraction) == RenderPhase::Blended
            && transparency != Transparency::Unsorted;
        sorted && self.has_volume() && self.surface.cull == Cull::None
    }

    /// The opaque primitive that this one becomes if its colour's alpha is raised to 1.
    pub fn opaque_twin(&self, scene: &Scene) -> Option<Self> {
        let blends_by_color =
            self.surface.blend == Blend::Alpha && self.surface.color.alpha() < 1.0 && self.sprites.is_none();
        blends_by_color.then(|| {
            let surface = Surface { blend: Blend::Opaque, soft: 0.0, ..self.surface.clone() };
            Self {
                max_tint: self.max_tint,
                dropped_maps: self.dropped_maps,
                ..Self::with_surface(scene, self.part, surface)
            }
        })
    }

    pub fn casts_shadows(&self) -> bool {
        self.surface.is_opaque() && self.part.geometry.attributes.topology == Topology::Triangles
    }

    /// Whether the primitive attenuates the light that passes it, and so casts a tinted shadow.
    pub fn tints_light(&self) -> bool {
        let multiplies = matches!(self.surface.blend, Blend::Alpha | Blend::Premultiplied | Blend::Multiply);
        let has_area =
            self.part.geometry.attributes.topology == Topology::Triangles || self.part.capture().is_some();
        (multiplies || self.surface.transmits) && has_area
    }

    pub fn uses_depth_as_usual(&self) -> bool {
        self.surface.depth_test && self.surface.depth_write == self.surface.is_opaque()
    }

    /// Whether the shader does the depth test, because the capture pass's early test would miss its depth bias.
    pub fn tests_own_depth(&self, transparency: Transparency) -> bool {
        let is_captured = transparency == Transparency::Exact && !self.surface.is_opaque();
        is_captured && self.surface.depth_bias != 0.0 && self.surface.depth_test
    }

    /// An upper bound on the channels of the shaded colour, if there is a simple one.
    pub fn peak(&self, scene: &Scene, lights: &[Light]) -> Option<f32> {
        let (surface, space) = (&self.surface, scene.color_space);
        if space == ColorSpace::Gamma {
            return Some(1.0);
        }
        let rgb = |color: crate::Color| color.resolve(space).truncate();
        let base = rgb(surface.color) * self.part.geometry.brightest_color * self.max_tint.unwrap_or(1.0);
        let peak = match surface.shading {
            _ if self.targets != 0
                || self.part.capture().is_some()
                || surface.stages.iter().any(|stage| stage.op != StageOp::Modulate) =>
            {
                return None;
            }
            Shading::Unlit => base,
            _ if scene.is_lit_by_environment() => return None,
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
