//! glTF materials.

use std::sync::LazyLock;

use glam::{Affine2, Vec2};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode;
use gltf::json::texture::Info;
use gltf::json::{self, Index};

use super::document::{Document, extension, get, known};
use super::textures::{Textures, sampling};
use crate::load::numbers::{fraction, not_negative};
use crate::scene::{Imported, Map, limits};
use crate::{Blend, Cull, Error, Material, Result, Shading};

const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

/// A material whose textures are not decoded yet.
pub(super) struct Described<'a> {
    json: &'a json::Material,
    alpha_mode: AlphaMode,
    maps: Maps,
    /// The two `TEXCOORD` sets that vertices carry for this material.
    pub uv_sets: [Option<u32>; 2],
}

#[derive(Default)]
struct Maps {
    color: Option<Reference>,
    metallic_roughness: Option<Reference>,
    normal: Option<Reference>,
    occlusion: Option<Reference>,
    emissive: Option<Reference>,
    transmission: Option<Reference>,
}

/// A material's use of a texture.
#[derive(Clone, Copy)]
struct Reference {
    texture: Index<json::Texture>,
    uv_set: u32,
    uv_transform: Affine2,
}

impl<'a> Described<'a> {
    /// Without an index, glTF's default material.
    pub fn new(document: &'a Document, index: Option<Index<json::Material>>) -> Result<Self> {
        static DEFAULT: LazyLock<json::Material> = LazyLock::new(json::Material::default);
        let Some(index) = index else { return Self::of(&DEFAULT) };
        let json = get(&document.materials, index, "material")?;
        Self::of(json).map_err(|error| error.within(format_args!("material {index}")))
    }

    fn of(json: &'a json::Material) -> Result<Self> {
        let maps = Maps::of(json)?;
        let mut sets: Vec<u32> = maps.all().map(|map| map.uv_set).collect();
        sets.sort_unstable();
        sets.dedup();
        // Set 0 stays where there is room for it, because a scene's own texture reads it.
        let first = if sets.len() > 1 { sets[0] } else { 0 };
        let uv_sets = [Some(first), sets.into_iter().find(|&set| set != first)];
        Ok(Self { json, alpha_mode: known(json.alpha_mode, "alphaMode")?, maps, uv_sets })
    }

    pub fn textures(&self) -> impl Iterator<Item = Index<json::Texture>> {
        self.maps.all().map(|map| map.texture)
    }

    /// Which of `uv_sets` the normal map reads, and through what transform.
    pub fn normal_map(&self) -> Option<(u8, Affine2)> {
        self.maps.normal.map(|map| (self.slot(map), map.uv_transform))
    }

    fn slot(&self, map: Reference) -> u8 {
        u8::from(self.uv_sets[1] == Some(map.uv_set))
    }

    pub fn material(&self, document: &Document, textures: &Textures) -> Result<Material> {
        let map = |reference: Option<Reference>| -> Result<Option<Map>> {
            let Some(reference) = reference else { return Ok(None) };
            let sampling = sampling(document, reference.texture)?;
            let (uv_set, uv_transform) = (self.slot(reference), reference.uv_transform);
            Ok(textures.get(reference.texture).map(|texture| Map { texture, sampling, uv_set, uv_transform }))
        };
        let (json, pbr, extensions) =
            (self.json, &self.json.pbr_metallic_roughness, self.json.extensions.as_ref());
        let transmission = extensions.and_then(|all| all.transmission.as_ref());
        let normal_scale = json.normal_texture.as_ref().map_or(1.0, |map| map.scale);
        let imported = Imported {
            color_map: map(self.maps.color)?,
            metallic_roughness_map: map(self.maps.metallic_roughness)?,
            normal_map: map(self.maps.normal)?,
            normal_scale: normal_scale.clamp(-limits::MAGNITUDE, limits::MAGNITUDE),
            occlusion_map: map(self.maps.occlusion)?,
            occlusion_strength: json.occlusion_texture.as_ref().map_or(1.0, |map| fraction(map.strength.0)),
            emissive_map: map(self.maps.emissive)?,
            transmission: transmission.map_or(0.0, |glass| fraction(glass.transmission_factor.0)),
            transmission_map: map(self.maps.transmission)?,
        };
        let strength = extensions.and_then(|all| all.emissive_strength.as_ref());
        // Without the map that says where it glows, the whole surface would.
        let lost_its_map = self.maps.emissive.is_some() && imported.emissive_map.is_none();
        let strength = if lost_its_map { 0.0 } else { strength.map_or(1.0, |by| by.emissive_strength.0) };
        let cutoff = not_negative(json.alpha_cutoff.unwrap_or_default().0);
        Ok(Material {
            shading: Some(if is_unlit(json) { Shading::Unlit } else { Shading::Pbr }),
            color: Some(pbr.base_color_factor.0.map(fraction).into()),
            emissive: Some(json.emissive_factor.0.map(|channel| not_negative(channel * strength)).into()),
            metallic: Some(fraction(pbr.metallic_factor.0)),
            roughness: Some(fraction(pbr.roughness_factor.0)),
            blend: Some(if self.alpha_mode == AlphaMode::Blend { Blend::Alpha } else { Blend::Opaque }),
            cull: Some(if json.double_sided { Cull::None } else { Cull::Back }),
            alpha_cutoff: (self.alpha_mode == AlphaMode::Mask).then_some(cutoff),
            imported: Some(Box::new(imported)),
            ..Material::default()
        })
    }
}

fn is_unlit(json: &json::Material) -> bool {
    json.extensions.as_ref().is_some_and(|all| all.unlit.is_some())
}

impl Maps {
    fn of(json: &json::Material) -> Result<Self> {
        let plain = |info: &Option<Info>| info.as_ref().map(Reference::of).transpose();
        let color = plain(&json.pbr_metallic_roughness.base_color_texture)?;
        if is_unlit(json) {
            return Ok(Self { color, ..Self::default() });
        }
        let normal = json.normal_texture.as_ref().map(|map| {
            let transform = extension(map.extensions.as_ref().map(|all| &all.others), TEXTURE_TRANSFORM)?;
            Reference::new(map.index, map.tex_coord, transform.as_ref())
        });
        let occlusion = json.occlusion_texture.as_ref().map(|map| {
            let transform = extension(map.extensions.as_ref().map(|all| &all.others), TEXTURE_TRANSFORM)?;
            Reference::new(map.index, map.tex_coord, transform.as_ref())
        });
        let glass = json.extensions.as_ref().and_then(|all| all.transmission.as_ref());
        Ok(Self {
            color,
            metallic_roughness: plain(&json.pbr_metallic_roughness.metallic_roughness_texture)?,
            normal: normal.transpose()?,
            occlusion: occlusion.transpose()?,
            emissive: plain(&json.emissive_texture)?,
            transmission: glass.map_or(Ok(None), |glass| plain(&glass.transmission_texture))?,
        })
    }

    fn all(&self) -> impl Iterator<Item = Reference> {
        let Self { color, metallic_roughness, normal, occlusion, emissive, transmission } = *self;
        [color, metallic_roughness, normal, occlusion, emissive, transmission].into_iter().flatten()
    }
}

impl Reference {
    fn of(info: &Info) -> Result<Self> {
        let transform = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref());
        Self::new(info.index, info.tex_coord, transform)
    }

    fn new(texture: Index<json::Texture>, uv_set: u32, transform: Option<&TextureTransform>) -> Result<Self> {
        // `v` runs down the picture, so glTF's counter-clockwise is a negative angle.
        let uv_transform = transform.map_or(Affine2::IDENTITY, |given| {
            Affine2::from_scale_angle_translation(
                Vec2::from(given.scale.0),
                -given.rotation.0,
                given.offset.0.into(),
            )
        });
        if !uv_transform.is_finite() {
            return Err(Error::input("a texture transform is not finite"));
        }
        Ok(Self {
            texture,
            uv_set: transform.and_then(|given| given.tex_coord).unwrap_or(uv_set),
            uv_transform,
        })
    }
}
