//! What rays know of a primitive before they shade it.

use bytemuck::Zeroable;
use glam::{Affine3A, Vec3, Vec4};

use crate::render::bvh::{Optics, Thumbnail};
use crate::render::pipeline::constants::*;
use crate::render::snapshot::{MAX_MIRROR_ROUGHNESS, PreparedScene, Primitive};
use crate::scene::{Blend, ColorSpace, Cull, Shading};

impl Primitive<'_> {
    pub(super) fn thumbnail(&self) -> Option<Thumbnail> {
        let has_holes = self.surface.blend != Blend::Opaque || self.surface.alpha_cutoff.is_some();
        Some(Thumbnail::new(self.surface.texture?.pixels()?, has_holes))
    }

    /// The `TRACE_*` bits of its instances.
    pub(super) fn trace_flags(&self) -> u32 {
        let (surface, refracts) = (&self.surface, self.refracts());
        let culls = |side| surface.cull == side && !surface.is_solid();
        let is_even = surface.metallic_roughness_map.is_none() && surface.normal_map.is_none();
        let is_mirror =
            self.reflects == REFLECTS_IN_BASE && is_even && surface.roughness < 0.7 * MAX_MIRROR_ROUGHNESS;
        let flags = [
            (TRACE_VISIBLE, self.is_traceable()),
            (TRACE_UNBENT, self.is_traceable() && !refracts),
            (TRACE_STARTS_PATHS, self.reflects != REFLECTS_NOTHING),
            (TRACE_BLOCKS_SKY, self.blocks_light()),
            (TRACE_CASTS_SHADOWS, self.casts_shadows()),
            (TRACE_CULLS_FRONT, culls(Cull::Front)),
            (TRACE_CULLS_BACK, culls(Cull::Back)),
            (TRACE_OPAQUE, surface.is_opaque() && surface.alpha_cutoff.is_none()),
            (TRACE_GLASS, surface.transmits),
            (TRACE_REFRACTS, refracts),
            (TRACE_SOLID, refracts && surface.is_solid()),
            (TRACE_CLOSED, self.is_closed_solid()),
            (TRACE_FADES, refracts && self.blending.fog_share != SHARE_ALL),
            (TRACE_MIRROR, is_mirror),
            (TRACE_NORMALS, !self.part.geometry.vertices.normals.is_empty()),
            (TRACE_LIT, surface.shading != Shading::Unlit),
            (TRACE_FOGGED, self.blending.fogged),
            (TRACE_THUMBNAIL, self.thumbnail().is_some()),
            (TRACE_SECOND_UV, surface.texture.is_some_and(|map| map.uv_set != 0)),
        ];
        flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).sum()
    }

    /// `offset_from_mesh` is that of any instance. The caller fills in the thumbnail's place.
    pub(super) fn optics(&self, scene: &PreparedScene, offset_from_mesh: &Affine3A) -> Optics {
        let (surface, space, finish) = (&self.surface, scene.source.color_space, self.finish());
        // A few of the vertices give their mean colour well enough.
        let colors = &self.part.geometry.vertices.colors;
        let colors = colors.iter().step_by(colors.len() / 64 + 1);
        let mean = match colors.len() {
            0 => Vec4::ONE,
            count => colors.map(|&color| Vec4::from(color)).sum::<Vec4>() / count as f32,
        };
        let color = surface.color.resolve(space) * mean;
        let dielectric = ((surface.ior - 1.0) / (surface.ior + 1.0)).powi(2);
        let uv_transform = surface.texture.map(|map| self.uv_transform(map)).unwrap_or_default();
        Optics {
            color,
            transmittance: self.transmittance(space, offset_from_mesh),
            alpha_cutoff: if surface.blend == Blend::Opaque {
                surface.alpha_cutoff.unwrap_or(0.0)
            } else {
                -1.0
            },
            absorption: surface.absorption(space),
            metallic: finish.mean_metallic,
            ior: surface.ior,
            roughness: finish.mean_roughness,
            thickness: surface.thickness,
            reflectance: dielectric
                + finish.mean_metallic * (color.truncate().max_element().min(1.0) - dielectric),
            uv_translation: uv_transform.translation,
            uv_matrix: uv_transform.matrix2.to_cols_array(),
            ..Optics::zeroed()
        }
    }

    /// The tint of one face. A closed solid's is split between its entry and exit faces.
    fn transmittance(&self, space: ColorSpace, offset_from_mesh: &Affine3A) -> Vec3 {
        let surface = &self.surface;
        // With a metallic map the factor says little, so assume that the glass is not metal.
        let metallic = if surface.metallic_roughness_map.is_some() { 0.0 } else { surface.metallic };
        let tint = surface.color.resolve(space).truncate() * surface.transmission * (1.0 - metallic);
        let thickness = surface.thickness * offset_from_mesh.matrix3.determinant().abs().cbrt();
        if !surface.transmits {
            Vec3::ZERO
        } else if self.is_closed_solid() {
            tint.sqrt()
        } else {
            tint * (-thickness * surface.absorption(space)).exp()
        }
    }
}
