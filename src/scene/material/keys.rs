//! The keys of a material.

use std::ops::Bound::{Included, Unbounded};
use std::sync::LazyLock;

use super::Shading::{Direct3d9, Pbr, Phong};
use super::{Cull, Shading};
use crate::scene::{Blend, Color, FogRule, Imported, Texture, TextureStage, limits};

material! {
    /// What a surface is made of.
    ///
    /// A field left `None` keeps the model's own value on a loaded model, and otherwise takes the
    /// default stated here.
    keys {
        /// The shading model: how the surface responds to light. Default phong.
        shading: Shading = Phong => with_shading(Shading);
        /// Multiplies the vertex colour and the texture. Default opaque white.
        color: Color = Color::WHITE => with_color(impl Into<Color>);
        /// How much of the scene's ambient light is reflected. Default: `color`.
        ambient: Color => with_ambient(impl Into<Color>), used_by(&[Phong, Pbr, Direct3d9]);
        /// Phong and direct3d9: the colour of the highlight. Default black.
        specular: Color = Color::BLACK => with_specular(impl Into<Color>), used_by(&[Phong, Direct3d9]);
        /// Phong and direct3d9: the highlight's exponent, 0 or more. Default 32.
        shininess: f32 = 32.0 => with_shininess(f32),
            range(NotNegative), log_slider(500.0), used_by(&[Phong, Direct3d9]);
        /// Light that a lit surface gives off. Default black.
        emissive: Color = Color::BLACK => with_emissive(impl Into<Color>), used_by(&[Phong, Pbr, Direct3d9]);
        /// Pbr: 0 for paint or plastic, 1 for metal. Default 0.
        metallic: f32 = 0.0 => with_metallic(f32), range(Fraction), used_by(&[Pbr]);
        /// Pbr: 0 for polished, 1 for matt. Default 0.5.
        roughness: f32 = 0.5 => with_roughness(f32), range(Fraction), used_by(&[Pbr]);
        /// Pbr: the share of the diffuse light that passes through instead, tinted by `color`; 0 to 1.
        /// Default 0.
        transmission: f32 = 0.0 => with_transmission(f32), range(Fraction), used_by(&[Pbr]);
        /// Pbr: the index of refraction, 1 or more. Default 1.5.
        ior: f32 = 1.5 => with_ior(f32),
            range(Between(Included(1.0), Unbounded, "1 or more")), slider(1.0, 2.5), used_by(&[Pbr]);
        /// Pbr: above 0, glass is a solid of about this thickness in the mesh's units, and refracts.
        /// Default 0.
        thickness: f32 = 0.0 => with_thickness(f32),
            range(NotNegative), unit(Length), log_slider(1.0), used_by(&[Pbr]), needs(&[GLASS]);
        /// Pbr: what white light turns to after `attenuation_distance` in a solid. Default white.
        attenuation_color: Color = Color::WHITE => with_attenuation_color(impl Into<Color>),
            range(Fraction), label("attenuation"), used_by(&[Pbr]), needs(&[GLASS, SOLID]);
        /// Pbr: the distance at which white light has become that colour. It is above 0, in the scene's
        /// units. Default: endless.
        attenuation_distance: f32 = f32::INFINITY => with_attenuation_distance(f32),
            range(PositiveOrInfinite), unit(Length), log_slider(1.0), label("its distance"),
            used_by(&[Pbr]), needs(&[GLASS, SOLID]);
        /// Pbr: the strength of a layer of varnish, 0 to 1. Default 0.
        clearcoat: f32 = 0.0 => with_clearcoat(f32), range(Fraction), used_by(&[Pbr]);
        /// Pbr: the roughness of the clearcoat, 0 to 1. Default 0.
        clearcoat_roughness: f32 = 0.0 => with_clearcoat_roughness(f32),
            range(Fraction), label("its roughness"), used_by(&[Pbr]), needs(&[CLEARCOAT]);
        /// Pbr: the glow of velvet at grazing angles. Default black.
        sheen_color: Color = Color::BLACK => with_sheen_color(impl Into<Color>),
            range(Fraction), used_by(&[Pbr]);
        /// Pbr: how far the sheen spreads, 0 to 1. Default 0.
        sheen_roughness: f32 = 0.0 => with_sheen_roughness(f32),
            range(Fraction), label("its spread"), used_by(&[Pbr]), needs(&[SHEEN]);
        /// Pbr: the strength of a thin film's colours, as on a soap bubble; 0 to 1. Default 0.
        iridescence: f32 = 0.0 => with_iridescence(f32), range(Fraction), used_by(&[Pbr]);
        /// Pbr: how far highlights stretch along the texture's u, as on brushed metal; 0 to 1. Default 0.
        anisotropy: f32 = 0.0 => with_anisotropy(f32), range(Fraction), used_by(&[Pbr]);
        /// How the surface combines with what lies behind it: a preset or an equation. Default: alpha where
        /// the alpha of `color` is below 1, else opaque.
        blend: Blend = Blend::Opaque => with_blend(impl Into<Blend>);
        /// Auto makes any blend vanish in fog; classic fogs the colour and then blends it. Default: auto for
        /// a preset, classic for an equation.
        fog: FogRule = FogRule::Auto => with_fog(FogRule);
        /// Which faces are left out. Default back.
        cull: Cull = Cull::Back => with_cull(Cull);
        /// Whether nearer surfaces hide this one. Default true.
        depth_test: bool = true => with_depth_test(bool);
        /// Whether this surface hides what is drawn behind it later. Default: true if opaque.
        depth_write: bool = true => with_depth_write(bool);
        /// Fragments with a lower alpha are discarded; 0 to 1. Default: none are.
        alpha_cutoff: f32 => with_alpha_cutoff(f32), range(Fraction);
        /// Above 0, a blended surface fades out over this depth in front of an opaque one. The two then meet
        /// without a line. Default 0.
        soft: f32 = 0.0 => with_soft(f32), range(NotNegative), unit(Length), slider(0.0, 0.25);
        /// The surface is drawn as if this much nearer the eye, as a decal must be. Fog is unchanged.
        /// Default 0.
        depth_bias: f32 = 0.0 => with_depth_bias(f32), unit(Length), log_slider(0.25);
    }
    maps {
        /// The colour texture. A scene file has an image's path, "builtin:NAME" or "target:NAME"; or a table
        /// with that as its `file`. Default: none.
        texture => with_texture;
        /// Phong and pbr: normals in tangent space, with green up, as in glTF. Default: none.
        normal_map => with_normal_map, used_by(&[Phong, Pbr]);
        /// Multiplies `emissive`, which then defaults to white. Default: none.
        emissive_map => with_emissive_map, used_by(&[Phong, Pbr, Direct3d9]);
        /// Phong and pbr: its red multiplies the ambient light. Default: none.
        occlusion_map => with_occlusion_map, used_by(&[Phong, Pbr]);
        /// Pbr: its green multiplies `roughness` and its blue `metallic`, which then default to 1. Default:
        /// none.
        metallic_roughness_map => with_metallic_roughness_map, used_by(&[Pbr]);
    }
}

/// A condition on one key, without which other keys have no effect.
pub(crate) struct Need {
    pub key: &'static str,
    /// What follows the key's name in a warning: its value, and the remedy.
    pub reason: &'static str,
    pub is_met: fn(&Surface) -> bool,
}

const GLASS: Need = Need { key: "transmission", reason: "is 0; raise that", is_met: |it| it.transmits };
const SOLID: Need = Need { key: "thickness", reason: "is 0; raise that", is_met: |it| it.is_solid() };
const CLEARCOAT: Need =
    Need { key: "clearcoat", reason: "is 0; raise that", is_met: |it| it.clearcoat > 0.0 };
const SHEEN: Need =
    Need { key: "sheen_color", reason: "is black; brighten that", is_met: |it| !it.sheen_color.is_black() };

impl Material {
    /// The material of an object that names none.
    pub(crate) fn plain() -> &'static Self {
        static PLAIN: LazyLock<Material> = LazyLock::new(Material::default);
        &PLAIN
    }

    /// The material of an emitter or a sprite batch that names none.
    pub(crate) fn for_sprites() -> &'static Self {
        static GLOW: LazyLock<Material> =
            LazyLock::new(|| Material::default().with_shading(Shading::Unlit).with_texture(Texture::glow()));
        &GLOW
    }

    /// The textures of its maps and its stages, each with its key.
    pub(crate) fn textures(&self) -> impl Iterator<Item = (&'static str, &Texture)> {
        const STAGES: [&str; limits::TEXTURE_STAGES] = ["stages[0]", "stages[1]", "stages[2]"];
        let maps = self.maps().into_iter().filter_map(|(key, map)| Some((key, map?)));
        maps.chain(STAGES.into_iter().zip(self.stages.iter().map(|stage| &stage.texture)))
    }
}
