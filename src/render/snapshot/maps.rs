//! Which of its material's textures a primitive reads.

use std::sync::Arc;

use super::primitive::Primitive;
use crate::render::pipeline::constants::MAX_MAPS;
use crate::render::resources::{Alpha, TextureUsage};
use crate::scene::{Blend, ColorSpace, ExtensionMap, Pixels, Shading, Texture};

/// The maps before those of the glTF extensions.
const BASIC: [&str; 8] = [
    "texture",
    "metallic_roughness_map",
    "normal_map",
    "occlusion_map",
    "emissive_map",
    "stages[0]",
    "stages[1]",
    "stages[2]",
];
/// The maps' indices, the least important first.
const DROPPING_ORDER: [usize; MAX_MAPS as usize] =
    [19, 18, 17, 16, 15, 14, 3, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 1, 2, 0];

impl<'a> Primitive<'a> {
    /// The maps that the primitive's shading reads, in the order of the shaders' `*_MAP` constants.
    pub fn maps(&self) -> [Option<&'a Texture>; MAX_MAPS as usize] {
        let (surface, pbr) = (&self.surface, self.surface.shading == Shading::Pbr);
        let per_pixel = pbr || surface.shading == Shading::Phong;
        // A model's own normal map needs the tangents that it was baked for. One that the scene sets always applies.
        let uses_normal_map = surface.normal_map != surface.own.normal_map.as_ref() || self.has_tangents();
        let stage = |index: usize| surface.stages.get(index).map(|stage| &stage.texture);
        let mut maps = [None; MAX_MAPS as usize];
        maps[..BASIC.len()].copy_from_slice(&[
            surface.texture,
            surface.metallic_roughness_map.filter(|_| pbr),
            surface.normal_map.filter(|_| per_pixel && uses_normal_map),
            surface.occlusion_map.filter(|_| per_pixel),
            surface.emissive_map.filter(|_| surface.shading != Shading::Unlit),
            stage(0),
            stage(1),
            stage(2),
        ]);
        if pbr && surface.own.imported.is_some() {
            for (place, (map, _)) in maps[BASIC.len()..].iter_mut().zip(ExtensionMap::ALL) {
                *place = surface.imported.map(map).filter(|_| self.reads(map));
            }
        }
        if self.dropped_maps != 0 {
            (0..maps.len())
                .filter(|place| self.dropped_maps >> place & 1 != 0)
                .for_each(|place| maps[place] = None);
        }
        maps
    }

    fn reads(&self, map: ExtensionMap) -> bool {
        use ExtensionMap::*;
        let surface = &self.surface;
        match map {
            Transmission => surface.transmits,
            Thickness => surface.is_solid() && self.refracts(),
            Clearcoat | ClearcoatRoughness | ClearcoatNormal => surface.clearcoat > 0.0,
            SheenColor | SheenRoughness => !surface.sheen_color.is_black(),
            Iridescence | IridescenceThickness => surface.iridescence > 0.0,
            Anisotropy => surface.anisotropy > 0.0,
            Specular | SpecularColor => true,
        }
    }

    /// Drops the least important maps until at most `limit` are left, and returns the dropped maps' keys.
    pub fn limit_maps(&mut self, limit: usize) -> Vec<&'static str> {
        let maps = self.maps();
        let too_many = maps.iter().flatten().count().saturating_sub(limit);
        let dropped = DROPPING_ORDER.into_iter().filter(|&place| maps[place].is_some()).take(too_many);
        let key = |place: usize| {
            BASIC.get(place).copied().unwrap_or_else(|| ExtensionMap::ALL[place - BASIC.len()].1)
        };
        dropped.inspect(|place| self.dropped_maps |= 1 << place).map(key).collect()
    }

    /// Whether the mesh has the tangents that its normal map was made for.
    pub fn has_tangents(&self) -> bool {
        let geometry = &self.part.geometry;
        let is_own = self.surface.normal_map == self.surface.own.normal_map.as_ref();
        is_own && !geometry.attributes.tangents.is_empty() && !geometry.vertices.normals.is_empty()
    }

    /// The maps that are present, each with how its texels are interpreted.
    pub fn maps_with_usage(&self, space: ColorSpace) -> impl Iterator<Item = (&Texture, TextureUsage)> {
        let alpha = match (self.surface.blend, self.surface.alpha_cutoff) {
            _ if self.keeps_fringes => Alpha::Plain,
            (Blend::Opaque, Some(cutoff)) => {
                Alpha::CutOut((255.0 * cutoff / self.surface.color.alpha()).ceil() as u8)
            }
            // These blend modes show a texel's colour even where its alpha is 0.
            (Blend::Opaque | Blend::Premultiplied | Blend::Min | Blend::Max | Blend::Equation(_), None) => {
                Alpha::Plain
            }
            _ => Alpha::Coverage,
        };
        self.maps().into_iter().enumerate().filter_map(move |(place, map)| {
            let map = map?;
            let is_light = match place.checked_sub(BASIC.len()) {
                None => !matches!(BASIC[place], "metallic_roughness_map" | "normal_map" | "occlusion_map"),
                Some(index) => matches!(
                    ExtensionMap::ALL[index].0,
                    ExtensionMap::SheenColor | ExtensionMap::SpecularColor
                ),
            };
            let usage = TextureUsage {
                srgb: is_light && space == ColorSpace::Linear && !map.pixels().is_some_and(|it| it.is_linear),
                alpha: match BASIC.get(place) {
                    Some(&"texture") => alpha,
                    Some(&"normal_map") => Alpha::NormalDeviation,
                    _ => Alpha::Plain,
                },
                mipmaps: map.sampling.mip.is_some(),
            };
            Some((map, usage))
        })
    }

    /// The maps that must be uploaded, which are all but the render targets.
    pub fn textures(&self, space: ColorSpace) -> impl Iterator<Item = (&Arc<Pixels>, TextureUsage)> {
        self.maps_with_usage(space).filter_map(|(map, usage)| Some((map.pixels()?, usage)))
    }
}
