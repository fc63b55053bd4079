//! Resolves a material into a surface: the scene's keys, over a model's own, over the defaults.

use glam::Vec3;

use super::{Material, Shading, Surface};
use crate::scene::{Blend, Color, ColorSpace, FogRule};

impl Material {
    /// Lays this material over a mesh's `own`. Most keys are taken one by one; those here depend on others.
    pub(crate) fn over<'a>(&'a self, own: &'a Self) -> Surface<'a> {
        let mut surface = Surface::key_by_key(self, own);
        let see_through = |material: &Self| material.color.is_some_and(|color| color.alpha() < 1.0);
        let blend = match (self.blend, own.blend) {
            (Some(blend), _) => blend,
            (None, None | Some(Blend::Opaque)) if see_through(self) => Blend::Alpha,
            (None, Some(blend)) => blend,
            (None, None) if self.color.is_none() && see_through(own) => Blend::Alpha,
            (None, None) => Blend::Opaque,
        };
        surface.blend = blend;
        // The scene's blend replaces the model's glass, and the scene's colour replaces the model's ambient.
        if self.blend.is_some() {
            surface.transmission = self.transmission.unwrap_or(0.0);
        }
        if self.color.is_some() {
            surface.ambient = self.ambient;
        }
        // A new map must not be multiplied away by a factor that was chosen for having none.
        if self.emissive_map.is_some() && own.emissive_map.is_none() {
            surface.emissive = self.emissive.unwrap_or(Color::WHITE);
        }
        if self.metallic_roughness_map.is_some() && own.metallic_roughness_map.is_none() {
            surface.metallic = self.metallic.unwrap_or(1.0);
            surface.roughness = self.roughness.unwrap_or(1.0);
        }
        surface.transmits = surface.transmission > 0.0
            && surface.shading == Shading::Pbr
            && matches!(blend, Blend::Opaque | Blend::Alpha);
        if self.fog.or(own.fog).is_none() && matches!(blend, Blend::Equation(_)) {
            surface.fog = FogRule::Classic;
        }
        if self.depth_write.or(own.depth_write).is_none() {
            surface.depth_write = surface.is_opaque();
        }
        if blend.fade().is_none() {
            surface.soft = 0.0;
        }
        surface
    }
}

impl Surface<'_> {
    pub fn is_opaque(&self) -> bool {
        self.blend == Blend::Opaque && !self.transmits
    }

    /// Whether it is glass with a volume, which refracts and absorbs light.
    pub fn is_solid(&self) -> bool {
        self.transmits && self.thickness > 0.0
    }

    /// The Beer-Lambert absorption coefficient of each channel.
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
