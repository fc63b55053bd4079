//! glTF materials.

use std::sync::LazyLock;

use glam::{Affine2, Vec2, Vec4};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode;
use gltf::json::texture::Info;
use gltf::json::{self, Index};
use serde::Deserialize;

use super::document::{Document, extension, get, known};
use super::physical::Physical;
use super::textures::{Textures, sampling};
use crate::Texture;
use crate::load::numbers::{fraction, not_negative};
use crate::load::texture::{Recipe, SpecularGlossiness};
use crate::scene::{ExtensionMap, Imported, limits};
use crate::{Blend, Cull, Error, Material, Result, Shading};

const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

/// A material whose textures are not decoded yet.
pub(super) struct Described<'a> {
    json: &'a json::Material,
    alpha_mode: AlphaMode,
    /// Replaces the metallic-roughness keys.
    glossy: Option<Glossy>,
    physical: Physical,
    maps: Maps,
}

/// What a primitive's materials, those of all variants together, need of its vertices.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    /// The two `TEXCOORD` sets that they carry.
    pub uv_sets: [Option<u32>; 2],
    /// Which of those the tangents follow, and through what transform.
    pub tangents: Option<(u8, Affine2)>,
}

impl Needs {
    pub fn of(materials: &[&Described]) -> Self {
        let mut sets: Vec<u32> = materials.iter().flat_map(|material| material.wanted_uv_sets()).collect();
        sets.sort_unstable();
        sets.dedup();
        // Set 0 stays where there is room for it, because a scene's own texture reads it.
        let first = if sets.len() > 1 { sets[0] } else { 0 };
        let uv_sets = [Some(first), sets.into_iter().find(|&set| set != first)];
        let tangents = materials.iter().find_map(|material| material.tangent_space());
        Self {
            uv_sets,
            tangents: tangents.map(|(set, transform)| (u8::from(uv_sets[1] == Some(set)), transform)),
        }
    }
}

/// `KHR_materials_pbrSpecularGlossiness`
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Glossy {
    diffuse_factor: Option<[f32; 4]>,
    diffuse_texture: Option<Info>,
    specular_factor: Option<[f32; 3]>,
    glossiness_factor: Option<f32>,
    specular_glossiness_texture: Option<Info>,
}

/// What either of glTF's two models comes to.
struct Base {
    color: [f32; 4],
    metallic: f32,
    roughness: f32,
    color_map: Option<(Reference, Recipe)>,
    metallic_roughness_map: Option<(Reference, Recipe)>,
}

#[derive(Default)]
struct Maps {
    color: Option<Reference>,
    /// Or specular and glossiness.
    metallic_roughness: Option<Reference>,
    normal: Option<Reference>,
    occlusion: Option<Reference>,
    emissive: Option<Reference>,
    extensions: [Option<Reference>; ExtensionMap::ALL.len()],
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
        let others = json.extensions.as_ref().map(|all| &all.others);
        let glossy: Option<Glossy> =
            extension(others, "KHR_materials_pbrSpecularGlossiness")?.filter(|_| !is_unlit(json));
        let physical = Physical::read(others.filter(|_| !is_unlit(json)))?;
        let maps = Maps::of(json, glossy.as_ref(), &physical)?;
        Ok(Self { json, alpha_mode: known(json.alpha_mode, "alphaMode")?, glossy, physical, maps })
    }

    pub fn textures(&self) -> impl Iterator<Item = Index<json::Texture>> {
        self.maps.all().map(|map| map.texture)
    }

    pub fn wanted_uv_sets(&self) -> impl Iterator<Item = u32> {
        self.maps.all().map(|map| map.uv_set)
    }

    /// The `TEXCOORD` set and the transform that its tangents follow, if it needs any.
    fn tangent_space(&self) -> Option<(u32, Affine2)> {
        let [coat, grain] = [ExtensionMap::ClearcoatNormal, ExtensionMap::Anisotropy]
            .map(|map| self.maps.extensions[map as usize]);
        let map = self.maps.normal.or(coat).or(grain).map(|map| (map.uv_set, map.uv_transform));
        map.or(self.physical.is_anisotropic().then_some((0, Affine2::IDENTITY)))
    }

    fn base(&self, textures: &Textures) -> Base {
        let [color, other] = [self.maps.color, self.maps.metallic_roughness].map(|map| placed(map, textures));
        let Some(glossy) = &self.glossy else {
            let pbr = &self.json.pbr_metallic_roughness;
            return Base {
                color: pbr.base_color_factor.0.map(fraction),
                metallic: fraction(pbr.metallic_factor.0),
                roughness: fraction(pbr.roughness_factor.0),
                color_map: plain(color),
                metallic_roughness_map: plain(other),
            };
        };
        let diffuse = Vec4::from(glossy.diffuse_factor.unwrap_or([1.0; 4]).map(fraction));
        let [r, g, b] = glossy.specular_factor.unwrap_or([1.0; 3]);
        let shine = Vec4::from([r, g, b, glossy.glossiness_factor.unwrap_or(1.0)].map(fraction));
        let Some((map, specular_glossiness)) = other else {
            // A factor that was meant for a lost map would turn everything to metal.
            let specular = shine.truncate() * f32::from(self.maps.metallic_roughness.is_none());
            let (base, metallic) = SpecularGlossiness::convert(diffuse.truncate(), specular);
            return Base {
                color: base.extend(diffuse.w).into(),
                metallic,
                roughness: 1.0 - shine.w,
                color_map: plain(color),
                metallic_roughness_map: None,
            };
        };
        let factor_bits = [diffuse, shine].map(|factor| factor.to_array().map(f32::to_bits));
        let old =
            SpecularGlossiness { diffuse: color.map(|(_, place)| place), specular_glossiness, factor_bits };
        Base {
            color: [1.0; 4],
            metallic: 1.0,
            roughness: 1.0,
            color_map: Some((color.map_or(map, |(map, _)| map), Recipe::BaseColorOf(old))),
            metallic_roughness_map: Some((map, Recipe::RoughnessAndMetallicOf(old))),
        }
    }

    pub fn material(&self, document: &Document, textures: &mut Textures, needs: Needs) -> Result<Material> {
        let (base, maps) = (self.base(textures), &self.maps);
        let [normal_map, occlusion_map, emissive_map] =
            [maps.normal, maps.occlusion, maps.emissive].map(|map| plain(placed(map, textures)));
        let extension_maps = maps.extensions.map(|map| plain(placed(map, textures)));
        let mut map = |made: Option<(Reference, Recipe)>| -> Result<Option<Texture>> {
            let Some((reference, recipe)) = made else { return Ok(None) };
            let (texture, sampling) = (textures.texture(recipe)?, sampling(document, reference.texture)?);
            Ok(Some(Texture {
                sampling,
                uv_set: (needs.uv_sets[1] == Some(reference.uv_set)).into(),
                uv_transform: reference.uv_transform,
                ..texture
            }))
        };
        let (json, extensions) = (self.json, self.json.extensions.as_ref());
        let (physical, imported) = self.physical.material();
        let normal_scale = json.normal_texture.as_ref().map_or(1.0, |map| map.scale);
        let mut imported = Imported {
            normal_scale: normal_scale.clamp(-limits::MAGNITUDE, limits::MAGNITUDE),
            occlusion_strength: json.occlusion_texture.as_ref().map_or(1.0, |map| fraction(map.strength.0)),
            ..imported
        };
        for (place, made) in imported.maps.iter_mut().zip(extension_maps) {
            *place = map(made)?;
        }
        let strength = extensions.and_then(|all| all.emissive_strength.as_ref());
        // Without the map that says where it glows, the whole surface would.
        let lost_its_map = self.maps.emissive.is_some() && emissive_map.is_none();
        let strength = if lost_its_map { 0.0 } else { strength.map_or(1.0, |by| by.emissive_strength.0) };
        let cutoff = not_negative(json.alpha_cutoff.unwrap_or_default().0);
        Ok(Material {
            shading: Some(if is_unlit(json) { Shading::Unlit } else { Shading::Pbr }),
            color: Some(base.color.into()),
            texture: map(base.color_map)?,
            metallic_roughness_map: map(base.metallic_roughness_map)?,
            normal_map: map(normal_map)?,
            occlusion_map: map(occlusion_map)?,
            emissive_map: map(emissive_map)?,
            emissive: Some(json.emissive_factor.0.map(|channel| not_negative(channel * strength)).into()),
            metallic: Some(base.metallic),
            roughness: Some(base.roughness),
            blend: Some(if self.alpha_mode == AlphaMode::Blend { Blend::Alpha } else { Blend::Opaque }),
            cull: Some(if json.double_sided { Cull::None } else { Cull::Back }),
            alpha_cutoff: (self.alpha_mode == AlphaMode::Mask).then_some(cutoff),
            imported: Some(Box::new(imported)),
            ..physical
        })
    }
}

/// With the place of its image, if it has one.
fn placed(map: Option<Reference>, textures: &Textures) -> Option<(Reference, usize)> {
    Some((map?, textures.place(map?.texture)?))
}

fn plain(placed: Option<(Reference, usize)>) -> Option<(Reference, Recipe)> {
    placed.map(|(map, place)| (map, Recipe::Plain(place)))
}

fn is_unlit(json: &json::Material) -> bool {
    json.extensions.as_ref().is_some_and(|all| all.unlit.is_some())
}

impl Maps {
    fn of(json: &json::Material, glossy: Option<&Glossy>, physical: &Physical) -> Result<Self> {
        let pbr = &json.pbr_metallic_roughness;
        let (color, other) = match glossy {
            Some(glossy) => (&glossy.diffuse_texture, &glossy.specular_glossiness_texture),
            None => (&pbr.base_color_texture, &pbr.metallic_roughness_texture),
        };
        let plain = |info: &Option<Info>| info.as_ref().map(Reference::of).transpose();
        let color = plain(color)?;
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
        let mut extensions = [None; ExtensionMap::ALL.len()];
        for (place, info) in extensions.iter_mut().zip(&physical.maps) {
            *place = plain(info)?;
        }
        Ok(Self {
            color,
            metallic_roughness: plain(other)?,
            normal: normal.transpose()?,
            occlusion: occlusion.transpose()?,
            emissive: plain(&json.emissive_texture)?,
            extensions,
        })
    }

    fn all(&self) -> impl Iterator<Item = Reference> {
        let Self { color, metallic_roughness, normal, occlusion, emissive, extensions } = *self;
        [color, metallic_roughness, normal, occlusion, emissive].into_iter().chain(extensions).flatten()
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
