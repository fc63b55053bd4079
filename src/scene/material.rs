//! What a surface is made of.

use std::sync::LazyLock;

use glam::Vec3;

use super::{Blend, Color, ColorSpace, FogRule, Imported, Texture, TextureStage, limits};

named_values! {
    /// How a surface answers light.
    #[derive(Default)]
    pub enum Shading {
        /// Ambient, diffuse and a Phong highlight.
        #[default]
        Phong = "phong",
        /// The colour times the texture, whatever the lights.
        Unlit = "unlit",
        /// The glTF metallic-roughness model.
        Pbr = "pbr",
        /// Direct3D 9's fixed-function lighting: at each vertex, with Blinn's half vector, and clamped.
        Direct3d9 = "direct3d9",
    }
}

named_values! {
    /// Which faces are left out. Counter-clockwise faces are front faces.
    #[derive(Default)]
    pub enum Cull {
        /// Only front faces are drawn.
        #[default]
        Back = "back",
        /// Only back faces are drawn.
        Front = "front",
        /// Both sides are drawn.
        None = "none",
    }
}

/// What a surface is made of.
///
/// A field left `None` keeps the model's own value on a loaded model, and otherwise takes the
/// default stated here.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Default phong.
    pub shading: Option<Shading>,
    /// Multiplies the vertex colour and the texture. Default opaque white.
    pub color: Option<Color>,
    /// Default: none.
    pub texture: Option<Texture>,
    /// Up to three more textures, laid over the lit and textured colour in turn. Default: none.
    pub stages: Vec<TextureStage>,
    /// Phong and pbr: normals in tangent space, with green up, as in glTF. Default: none.
    pub normal_map: Option<Texture>,
    /// Multiplies `emissive`, which then defaults to white. Default: none.
    pub emissive_map: Option<Texture>,
    /// Phong and pbr: its red multiplies the ambient light. Default: none.
    pub occlusion_map: Option<Texture>,
    /// Pbr: its green multiplies `roughness` and its blue `metallic`, which then default to 1. Default: none.
    pub metallic_roughness_map: Option<Texture>,
    /// How much of the scene's ambient light is reflected. Default: `color`.
    pub ambient: Option<Color>,
    /// Phong and direct3d9: the colour of the highlight. Default black.
    pub specular: Option<Color>,
    /// Phong and direct3d9: the highlight's exponent, 0 or more. Default 32.
    pub shininess: Option<f32>,
    /// Light that a lit surface gives off. Default black.
    pub emissive: Option<Color>,
    /// Pbr: 0 for paint or plastic, 1 for metal. Default 0.
    pub metallic: Option<f32>,
    /// Pbr: 0 for polished, 1 for matt. Default 0.5.
    pub roughness: Option<f32>,
    /// Pbr: the share of the diffuse light that passes through instead, tinted by `color`; 0 to 1. Default 0.
    pub transmission: Option<f32>,
    /// Pbr: the index of refraction, 1 or more. Default 1.5.
    pub ior: Option<f32>,
    /// Pbr: above 0, glass is a solid of about this thickness in the mesh's units, and refracts. Default 0.
    pub thickness: Option<f32>,
    /// Pbr: what white light turns to after `attenuation_distance` in a solid. Default white.
    pub attenuation_color: Option<Color>,
    /// Pbr: above 0, in the scene's units. Default: endless.
    pub attenuation_distance: Option<f32>,
    /// Pbr: the strength of a layer of varnish, 0 to 1. Default 0.
    pub clearcoat: Option<f32>,
    /// Pbr: that layer's roughness, 0 to 1. Default 0.
    pub clearcoat_roughness: Option<f32>,
    /// Pbr: the glow of velvet at grazing angles. Default black.
    pub sheen_color: Option<Color>,
    /// Pbr: how far that glow spreads, 0 to 1. Default 0.
    pub sheen_roughness: Option<f32>,
    /// Pbr: the strength of a thin film's colours, as on a soap bubble; 0 to 1. Default 0.
    pub iridescence: Option<f32>,
    /// Pbr: how far highlights stretch along the texture's u, as on brushed metal; 0 to 1. Default 0.
    pub anisotropy: Option<f32>,
    /// Default: alpha where the alpha of `color` is below 1, else opaque.
    pub blend: Option<Blend>,
    /// Default: auto for a preset, classic for an equation.
    pub fog: Option<FogRule>,
    /// Default back.
    pub cull: Option<Cull>,
    /// Whether nearer surfaces hide this one. Default true.
    pub depth_test: Option<bool>,
    /// Whether this surface hides what is drawn behind it later. Default: true if opaque.
    pub depth_write: Option<bool>,
    /// Fragments with a lower alpha are discarded; 0 to 1. Default: none are.
    pub alpha_cutoff: Option<f32>,
    /// Above 0, a blended surface fades out over this depth in front of an opaque one, and so
    /// meets it without a line. Default 0.
    pub soft: Option<f32>,
    /// It is drawn as if this much nearer the eye, as a decal must be. Fog is unchanged. Default 0.
    pub depth_bias: Option<f32>,
    pub(crate) imported: Option<Box<Imported>>,
}

setters!(Material {
    with_shading => shading: some(Shading),
    with_color => color: some into(Color),
    with_texture => texture: some(Texture),
    with_stages => stages: into(Vec<TextureStage>),
    with_normal_map => normal_map: some(Texture),
    with_emissive_map => emissive_map: some(Texture),
    with_occlusion_map => occlusion_map: some(Texture),
    with_metallic_roughness_map => metallic_roughness_map: some(Texture),
    with_ambient => ambient: some into(Color),
    with_specular => specular: some into(Color),
    with_shininess => shininess: some(f32),
    with_emissive => emissive: some into(Color),
    with_metallic => metallic: some(f32),
    with_roughness => roughness: some(f32),
    with_transmission => transmission: some(f32),
    with_ior => ior: some(f32),
    with_thickness => thickness: some(f32),
    with_attenuation_color => attenuation_color: some into(Color),
    with_attenuation_distance => attenuation_distance: some(f32),
    with_clearcoat => clearcoat: some(f32),
    with_clearcoat_roughness => clearcoat_roughness: some(f32),
    with_sheen_color => sheen_color: some into(Color),
    with_sheen_roughness => sheen_roughness: some(f32),
    with_iridescence => iridescence: some(f32),
    with_anisotropy => anisotropy: some(f32),
    with_blend => blend: some into(Blend),
    with_fog => fog: some(FogRule),
    with_cull => cull: some(Cull),
    with_depth_test => depth_test: some(bool),
    with_depth_write => depth_write: some(bool),
    with_alpha_cutoff => alpha_cutoff: some(f32),
    with_soft => soft: some(f32),
    with_depth_bias => depth_bias: some(f32),
});

/// Names a material of one [`Scene`](crate::Scene) and of that scene's clones.
///
/// After the material is removed, or in another scene, it names nothing, and rendering an object
/// that holds it is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MaterialId {
    pub(super) slot: u32,
    pub(super) serial: std::num::NonZeroU32,
}

/// A material with every default filled in.
#[derive(Clone, Debug)]
pub(crate) struct Surface<'a> {
    pub shading: Shading,
    pub color: Color,
    pub texture: Option<&'a Texture>,
    pub stages: &'a [TextureStage],
    pub normal_map: Option<&'a Texture>,
    pub emissive_map: Option<&'a Texture>,
    pub occlusion_map: Option<&'a Texture>,
    pub metallic_roughness_map: Option<&'a Texture>,
    pub ambient: Option<Color>,
    pub specular: Color,
    pub shininess: f32,
    pub emissive: Color,
    pub metallic: f32,
    pub roughness: f32,
    pub transmission: f32,
    pub ior: f32,
    pub thickness: f32,
    pub attenuation_color: Color,
    pub attenuation_distance: f32,
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub sheen_color: Color,
    pub sheen_roughness: f32,
    pub iridescence: f32,
    pub anisotropy: f32,
    pub blend: Blend,
    /// Light passes through, tinted. Replaces `blend`, which is then alpha or opaque.
    pub transmits: bool,
    pub fog: FogRule,
    pub cull: Cull,
    pub depth_test: bool,
    pub depth_write: bool,
    pub alpha_cutoff: Option<f32>,
    /// 0 where it could change nothing.
    pub soft: f32,
    pub depth_bias: f32,
    /// The mesh's own material.
    pub own: &'a Material,
    pub imported: &'a Imported,
}

impl Material {
    /// For an object that names none.
    pub(crate) fn plain() -> &'static Self {
        static PLAIN: LazyLock<Material> = LazyLock::new(Material::default);
        &PLAIN
    }

    /// For an emitter or a sprite batch that names none.
    pub(crate) fn for_sprites() -> &'static Self {
        static GLOW: LazyLock<Material> =
            LazyLock::new(|| Material::default().with_shading(Shading::Unlit).with_texture(Texture::glow()));
        &GLOW
    }

    /// Its textures but those of its stages, each with its key.
    pub(crate) fn maps(&self) -> [(&'static str, Option<&Texture>); 5] {
        [
            ("texture", self.texture.as_ref()),
            ("normal_map", self.normal_map.as_ref()),
            ("emissive_map", self.emissive_map.as_ref()),
            ("occlusion_map", self.occlusion_map.as_ref()),
            ("metallic_roughness_map", self.metallic_roughness_map.as_ref()),
        ]
    }

    /// All that it has, each with its key.
    pub(crate) fn textures(&self) -> impl Iterator<Item = (&'static str, &Texture)> {
        const STAGES: [&str; limits::TEXTURE_STAGES] = ["stages[0]", "stages[1]", "stages[2]"];
        let maps = self.maps().into_iter().filter_map(|(key, map)| Some((key, map?)));
        maps.chain(STAGES.into_iter().zip(self.stages.iter().map(|stage| &stage.texture)))
    }

    pub(crate) fn textures_mut(&mut self) -> impl Iterator<Item = &mut Texture> {
        let maps = [
            &mut self.texture,
            &mut self.normal_map,
            &mut self.emissive_map,
            &mut self.occlusion_map,
            &mut self.metallic_roughness_map,
        ];
        let imported = self.imported.iter_mut().flat_map(|imported| &mut imported.maps);
        maps.into_iter()
            .chain(imported)
            .flatten()
            .chain(self.stages.iter_mut().map(|stage| &mut stage.texture))
    }

    /// The keys that this material gives, over those of a mesh's `own`, over the defaults.
    pub(crate) fn over<'a>(&'a self, own: &'a Self) -> Surface<'a> {
        static NOTHING: Imported = Imported::NOTHING;
        let imported = own.imported.as_deref().unwrap_or(&NOTHING);
        let see_through = |material: &Self| material.color.is_some_and(|color| color.alpha() < 1.0);
        let blend = match (self.blend, own.blend) {
            (Some(blend), _) => blend,
            (None, None | Some(Blend::Opaque)) if see_through(self) => Blend::Alpha,
            (None, Some(blend)) => blend,
            (None, None) if self.color.is_none() && see_through(own) => Blend::Alpha,
            (None, None) => Blend::Opaque,
        };
        let shading = self.shading.or(own.shading).unwrap_or_default();
        let transmission =
            self.transmission.or(own.transmission.filter(|_| self.blend.is_none())).unwrap_or(0.0);
        let transmits =
            transmission > 0.0 && shading == Shading::Pbr && matches!(blend, Blend::Opaque | Blend::Alpha);
        let usual_rule = if matches!(blend, Blend::Equation(_)) { FogRule::Classic } else { FogRule::Auto };
        let map = |of: fn(&Self) -> &Option<Texture>| of(self).as_ref().or(of(own).as_ref());
        // A new map must not be multiplied away by a factor that was chosen for having none.
        let glows = (self.emissive_map.is_some() && own.emissive_map.is_none()).then_some(Color::WHITE);
        let whole =
            (self.metallic_roughness_map.is_some() && own.metallic_roughness_map.is_none()).then_some(1.0);
        Surface {
            shading,
            color: self.color.or(own.color).unwrap_or(Color::WHITE),
            texture: map(|material| &material.texture),
            stages: &self.stages,
            normal_map: map(|material| &material.normal_map),
            emissive_map: map(|material| &material.emissive_map),
            occlusion_map: map(|material| &material.occlusion_map),
            metallic_roughness_map: map(|material| &material.metallic_roughness_map),
            ambient: self.ambient.or(own.ambient.filter(|_| self.color.is_none())),
            specular: self.specular.or(own.specular).unwrap_or(Color::BLACK),
            shininess: self.shininess.or(own.shininess).unwrap_or(32.0),
            emissive: self.emissive.or(glows).or(own.emissive).unwrap_or(Color::BLACK),
            metallic: self.metallic.or(whole).or(own.metallic).unwrap_or(0.0),
            roughness: self.roughness.or(whole).or(own.roughness).unwrap_or(0.5),
            transmission,
            ior: self.ior.or(own.ior).unwrap_or(1.5),
            thickness: self.thickness.or(own.thickness).unwrap_or(0.0),
            attenuation_color: self.attenuation_color.or(own.attenuation_color).unwrap_or(Color::WHITE),
            attenuation_distance: self
                .attenuation_distance
                .or(own.attenuation_distance)
                .unwrap_or(f32::INFINITY),
            clearcoat: self.clearcoat.or(own.clearcoat).unwrap_or(0.0),
            clearcoat_roughness: self.clearcoat_roughness.or(own.clearcoat_roughness).unwrap_or(0.0),
            sheen_color: self.sheen_color.or(own.sheen_color).unwrap_or(Color::BLACK),
            sheen_roughness: self.sheen_roughness.or(own.sheen_roughness).unwrap_or(0.0),
            iridescence: self.iridescence.or(own.iridescence).unwrap_or(0.0),
            anisotropy: self.anisotropy.or(own.anisotropy).unwrap_or(0.0),
            blend,
            transmits,
            fog: self.fog.or(own.fog).unwrap_or(usual_rule),
            cull: self.cull.or(own.cull).unwrap_or_default(),
            depth_test: self.depth_test.or(own.depth_test).unwrap_or(true),
            depth_write: self.depth_write.or(own.depth_write).unwrap_or(blend == Blend::Opaque && !transmits),
            alpha_cutoff: self.alpha_cutoff.or(own.alpha_cutoff),
            soft: self.soft.filter(|_| blend.fade().is_some()).unwrap_or(0.0),
            depth_bias: self.depth_bias.unwrap_or(0.0),
            own,
            imported,
        }
    }
}

impl Surface<'_> {
    pub fn is_opaque(&self) -> bool {
        self.blend == Blend::Opaque && !self.transmits
    }

    /// It is glass with an inside, which bends and absorbs light.
    pub fn is_solid(&self) -> bool {
        self.transmits && self.thickness > 0.0
    }

    /// Beer's coefficient for each channel.
    pub fn absorption(&self, space: ColorSpace) -> Vec3 {
        if !self.is_solid() || self.attenuation_distance == f32::INFINITY {
            return Vec3::ZERO;
        }
        self.attenuation_color
            .resolve(space)
            .truncate()
            .map(|kept| -kept.max(1e-30).ln() / self.attenuation_distance)
    }

    /// The model's warning, if texels that are meant to be clear are drawn opaque.
    pub fn clear_texels(&self) -> Option<&str> {
        let hides_none = || self.is_opaque() && self.alpha_cutoff.is_none();
        self.imported
            .clear_texels
            .as_deref()
            .filter(|_| hides_none() && self.texture == self.own.texture.as_ref())
    }
}
