//! The `KHR_materials_*` extensions that add to the metallic-roughness model.

use gltf::json::texture::Info;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::document::extension;
use crate::load::numbers::{fraction, not_negative};
use crate::scene::{ExtensionMap, Imported, limits};
use crate::{Error, Material, Result};

const EXTENSIONS: [&str; 8] =
    ["transmission", "volume", "ior", "specular", "clearcoat", "sheen", "iridescence", "anisotropy"];

/// The numbers of all of them. No two extensions share a key.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Factors {
    transmission_factor: Option<f32>,
    thickness_factor: Option<f32>,
    attenuation_color: Option<[f32; 3]>,
    attenuation_distance: Option<f32>,
    ior: Option<f32>,
    specular_factor: Option<f32>,
    specular_color_factor: Option<[f32; 3]>,
    clearcoat_factor: Option<f32>,
    clearcoat_roughness_factor: Option<f32>,
    clearcoat_normal_texture: Option<Scaled>,
    sheen_color_factor: Option<[f32; 3]>,
    sheen_roughness_factor: Option<f32>,
    iridescence_factor: Option<f32>,
    iridescence_ior: Option<f32>,
    iridescence_thickness_minimum: Option<f32>,
    iridescence_thickness_maximum: Option<f32>,
    anisotropy_strength: Option<f32>,
    anisotropy_rotation: Option<f32>,
}

#[derive(Deserialize)]
struct Scaled {
    scale: Option<f32>,
}

pub(super) struct Physical {
    factors: Factors,
    pub maps: [Option<Info>; ExtensionMap::ALL.len()],
}

impl Physical {
    /// From a material's `extensions`.
    pub fn read(extensions: Option<&Map<String, Value>>) -> Result<Self> {
        let mut keys = Map::new();
        for name in EXTENSIONS.map(|name| format!("KHR_materials_{name}")) {
            keys.extend(extension::<Map<String, Value>>(extensions, &name)?.into_iter().flatten());
        }
        let mut maps = [const { None }; ExtensionMap::ALL.len()];
        for (map, key) in ExtensionMap::ALL {
            maps[map as usize] = extension(Some(&keys), key)?;
        }
        let factors = serde_path_to_error::deserialize(Value::Object(keys)).map_err(Error::input)?;
        Ok(Self { factors, maps })
    }

    pub fn is_anisotropic(&self) -> bool {
        self.factors.anisotropy_strength.is_some_and(|strength| strength > 0.0)
    }

    /// A material with these factors, and no textures.
    pub fn material(&self) -> (Material, Imported) {
        let (given, usual) = (&self.factors, Imported::NOTHING);
        let color = |color: [f32; 3]| color.map(fraction).into();
        let signed = |number: f32| number.clamp(-limits::MAGNITUDE, limits::MAGNITUDE);
        let material = Material {
            transmission: given.transmission_factor.map(fraction),
            // 0 stands for an index so high that everything is reflected.
            ior: given.ior.map(|ior| if ior == 0.0 { 1e4 } else { not_negative(ior).max(1.0) }),
            thickness: given.thickness_factor.map(not_negative),
            attenuation_color: given.attenuation_color.map(color),
            attenuation_distance: given
                .attenuation_distance
                .filter(|&distance| distance >= 1.0 / limits::MAGNITUDE),
            clearcoat: given.clearcoat_factor.map(fraction),
            clearcoat_roughness: given.clearcoat_roughness_factor.map(fraction),
            sheen_color: given.sheen_color_factor.map(color),
            sheen_roughness: given.sheen_roughness_factor.map(fraction),
            iridescence: given.iridescence_factor.map(fraction),
            anisotropy: given.anisotropy_strength.map(fraction),
            ..Material::default()
        };
        let [thinnest, thickest] = usual.iridescence_thickness;
        let film = [
            given.iridescence_thickness_minimum.unwrap_or(thinnest),
            given.iridescence_thickness_maximum.unwrap_or(thickest),
        ];
        let imported = Imported {
            specular_weight: given.specular_factor.map_or(usual.specular_weight, fraction),
            specular_color: given.specular_color_factor.unwrap_or(usual.specular_color).map(not_negative),
            clearcoat_normal_scale: given
                .clearcoat_normal_texture
                .as_ref()
                .and_then(|map| map.scale)
                .map_or(1.0, signed),
            iridescence_ior: given.iridescence_ior.map_or(usual.iridescence_ior, |ior| ior.clamp(1.0, 100.0)),
            iridescence_thickness: film.map(not_negative),
            anisotropy_rotation: given.anisotropy_rotation.map_or(0.0, signed),
            ..usual
        };
        (material, imported)
    }
}
