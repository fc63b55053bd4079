//! Warns of objects and emitters that can be drawn, but not as their author can have meant.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::scene::keys::{BYTE_LEVEL, Table};
use crate::scene::{Fade, Origin, Part, Warnings, patterns};
use crate::{Color, ColorSpace, Emitter, Material, MaterialId, Object, Scene};

impl Object {
    /// Whether its tint may draw a warning that other objects with its mesh and material do not.
    #[inline]
    pub(crate) fn has_doubtful_tint(&self) -> bool {
        let tint = self.tint.resolve(ColorSpace::Gamma);
        tint.w < 1.0 || tint.max_element() >= BYTE_LEVEL
    }
}

impl Scene {
    /// The warnings for `objects`. Of those that share a mesh and a material, only the first is reported.
    pub(crate) fn object_warnings(&self, objects: impl Iterator<Item = usize>) -> Vec<String> {
        let (mut warnings, mut seen, mut tinted) =
            (Warnings::default(), FxHashSet::default(), FxHashSet::default());
        for (index, object) in objects.map(|index| (index, &self.objects[index])) {
            let (table, mesh) = (Table { name: &|| format!("object[{index}]") }, &object.mesh.0);
            let material = object.material.and_then(|id| self.material(id)).unwrap_or(Material::plain());
            let is_opaque = |part: &Part| {
                let surface = material.over(&part.material);
                surface.is_opaque() && surface.alpha_cutoff.is_none()
            };
            let pairing = (Arc::as_ptr(mesh), object.material);
            if object.has_doubtful_tint() && tinted.insert(pairing) {
                table.warn_of_bytes("tint", Some(object.tint), &mut warnings);
                if object.tint.alpha() < 1.0 && mesh.parts.iter().any(is_opaque) {
                    warnings.add(|| idle_alpha(&table.key("tint")));
                }
            }
            let is_inline = mesh.origin == Origin::Code;
            if !(is_inline || material.textures().next().is_some()) || !seen.insert(pairing) {
                continue;
            }
            if let Some(part) =
                mesh.parts.first().filter(|it| is_inline && it.geometry.brightest_color >= BYTE_LEVEL)
            {
                let brightest = part
                    .geometry
                    .vertices
                    .colors
                    .iter()
                    .find(|it| it.contains(&part.geometry.brightest_color));
                table.warn_of_bytes("mesh.colors", brightest.copied().map(Color::from), &mut warnings);
            }
            let Some(id) = object.material else { continue };
            self.warn_of_textures(id, material, &mesh.parts, &mut warnings);
            let is_sprite = built_in_name(material).is_some_and(|name| patterns::WITH_ALPHA.contains(&name));
            if is_sprite && material.blend.is_none() && mesh.parts.iter().any(is_opaque) {
                warnings.add(|| idle_alpha(&format!("{}.texture", self.key_of_material(id))));
            }
        }
        warnings.into_list()
    }

    pub(super) fn warn_of_emitter(&self, emitter: &Emitter, table: &Table, warnings: &mut Warnings) {
        let material = emitter.material.and_then(|id| self.material(id)).unwrap_or(Material::for_sprites());
        let surface = material.over(&Part::of_sprites().material);
        let alphas = || emitter.color.iter().map(|color| color.alpha());
        if surface.is_opaque() && surface.alpha_cutoff.is_none() && alphas().any(|alpha| alpha < 1.0) {
            warnings.add(|| idle_alpha(&table.key("color")));
        }
        if surface.blend.fade() == Some(Fade::Alpha) && alphas().all(|alpha| alpha == 0.0) {
            let key = table.key("color");
            warnings
                .add(|| format!("no particle shows, because every alpha of `{key}` is 0; alpha comes last"));
        }
        if emitter.size.iter().all(|&side| side == 0.0) {
            warnings.add(|| format!("no particle shows, because `{}` is always 0", table.key("size")));
        }
        if let Some(id) = emitter.material {
            self.warn_of_textures(id, material, std::slice::from_ref(Part::of_sprites()), warnings);
        }
    }

    fn warn_of_textures(&self, id: MaterialId, material: &Material, parts: &[Part], warnings: &mut Warnings) {
        let is_lacking =
            |set| !parts.is_empty() && parts.iter().all(|part| part.geometry.uvs(set).is_empty());
        for (key, texture) in material.textures().filter(|(_, texture)| is_lacking(texture.uv_set)) {
            warnings.add(|| {
                let (material, list) =
                    (self.key_of_material(id), if texture.uv_set == 0 { "uvs" } else { "uvs1" });
                format!(
                    "`{material}.{key}` shows one texel all over a mesh that lacks the texture coordinates \
                     `{list}`; give the mesh those, or change `uv`"
                )
            });
        }
        if built_in_name(material) == Some("flame") && material.texture.iter().all(|it| it.frame_count() == 1)
        {
            warnings.add(|| {
                let key = self.key_of_material(id);
                format!("`{key}.texture` shows a whole flipbook at once; give it `frames = [4, 4]`")
            });
        }
    }
}

fn built_in_name(material: &Material) -> Option<&'static str> {
    match material.texture.as_ref()?.pixels()?.origin {
        Origin::BuiltIn(name) => Some(name),
        _ => None,
    }
}

fn idle_alpha(key: &str) -> String {
    format!("the alpha of `{key}` is ignored, because the material is opaque; set its `blend` to \"alpha\"")
}
