//! What only a model file can say about a material.

use std::sync::Arc;

use super::Texture;

/// The textures of glTF's material extensions, the most important first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ExtensionMap {
    Transmission,
    Thickness,
    Clearcoat,
    SheenColor,
    Iridescence,
    Anisotropy,
    Specular,
    SpecularColor,
    IridescenceThickness,
    ClearcoatNormal,
    ClearcoatRoughness,
    SheenRoughness,
}

impl ExtensionMap {
    /// Each with its key in glTF.
    pub const ALL: [(Self, &str); 12] = [
        (Self::Transmission, "transmissionTexture"),
        (Self::Thickness, "thicknessTexture"),
        (Self::Clearcoat, "clearcoatTexture"),
        (Self::SheenColor, "sheenColorTexture"),
        (Self::Iridescence, "iridescenceTexture"),
        (Self::Anisotropy, "anisotropyTexture"),
        (Self::Specular, "specularTexture"),
        (Self::SpecularColor, "specularColorTexture"),
        (Self::IridescenceThickness, "iridescenceThicknessTexture"),
        (Self::ClearcoatNormal, "clearcoatNormalTexture"),
        (Self::ClearcoatRoughness, "clearcoatRoughnessTexture"),
        (Self::SheenRoughness, "sheenRoughnessTexture"),
    ];
}

/// The material parameters that no scene key sets. They and their texture channels mean what they do in glTF.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Imported {
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// Scales the whole specular reflection of a dielectric.
    pub specular_weight: f32,
    /// Scales a dielectric's reflectance at normal incidence (F0).
    pub specular_color: [f32; 3],
    pub clearcoat_normal_scale: f32,
    pub iridescence_ior: f32,
    /// The thin film's thickness in nanometres, where its map is 0 and where it is 1.
    pub iridescence_thickness: [f32; 2],
    /// In radians, from the tangent toward the bitangent.
    pub anisotropy_rotation: f32,
    pub maps: [Option<Texture>; ExtensionMap::ALL.len()],
    /// The warning to give if the alpha of the texture goes unused.
    pub clear_texels: Option<Arc<str>>,
}

impl Imported {
    pub const NOTHING: Self = Self {
        normal_scale: 1.0,
        occlusion_strength: 1.0,
        specular_weight: 1.0,
        specular_color: [1.0; 3],
        clearcoat_normal_scale: 1.0,
        iridescence_ior: 1.3,
        iridescence_thickness: [100.0, 400.0],
        anisotropy_rotation: 0.0,
        maps: [const { None }; ExtensionMap::ALL.len()],
        clear_texels: None,
    };

    pub fn map(&self, map: ExtensionMap) -> Option<&Texture> {
        self.maps[map as usize].as_ref()
    }
}
