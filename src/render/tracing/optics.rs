//! What rays know of a primitive before they shade it.

use bytemuck::Zeroable;
use glam::{Affine3A, Vec3, Vec4};

use crate::render::bvh::{Optics, Thumbnail, ThumbnailPlace};
use crate::render::pipeline::constants::*;
use crate::render::snapshot::{PreparedScene, Primitive};
use crate::scene::{Blend, ColorSpace, Cull, ExtensionMap, Shading, Texture};

impl Primitive<'_> {
    /// The maps that rays read: the colour map, and the metallic-roughness map.
    fn traced_maps(&self) -> [Option<&Texture>; 2] {
        let [color, finish, ..] = self.maps();
        [color, finish].map(|map| map.filter(|map| map.pixels().is_some()))
    }

    pub(super) fn thumbnails(&self) -> [Option<Thumbnail>; 2] {
        let has_holes = self.surface.blend != Blend::Opaque || self.surface.alpha_cutoff.is_some();
        let [color, finish] = self.traced_maps().map(|map| map?.pixels());
        [
            color.map(|it| Thumbnail::new(it, has_holes)),
            finish.map(|it| Thumbnail::new(it, self.surface.transmits)),
        ]
    }

    /// The `TRACE_*` bits of its instances.
    pub(super) fn trace_flags(&self) -> u32 {
        let (surface, refracts) = (&self.surface, self.refracts());
        let culls = |side| surface.cull == side && !surface.is_solid();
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
            (TRACE_MIRROR, self.reflects == REFLECTS_IN_BASE),
            (TRACE_NORMALS, !self.part.geometry.vertices.normals.is_empty()),
            (TRACE_LIT, surface.shading != Shading::Unlit),
            (TRACE_FOGGED, self.blending.fogged),
            (TRACE_COLOR_MAP, self.traced_maps()[0].is_some()),
            (TRACE_FINISH_MAP, self.traced_maps()[1].is_some()),
        ];
        flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).sum()
    }

    /// `offset_from_mesh` is that of any instance. The caller fills in the thumbnails' starts and sides.
    pub(super) fn optics(&self, scene: &PreparedScene, offset_from_mesh: &Affine3A) -> Optics {
        let (surface, space) = (&self.surface, scene.source.color_space);
        // A few of the vertices give their mean colour well enough.
        let colors = &self.part.geometry.vertices.colors;
        let colors = colors.iter().step_by(colors.len() / 64 + 1);
        let mean = match colors.len() {
            0 => Vec4::ONE,
            count => colors.map(|&color| Vec4::from(color)).sum::<Vec4>() / count as f32,
        };
        let color = surface.color.resolve(space) * mean;
        let (roughness, metallic) = self.roughness_and_metallic();
        let place = |map: &Texture| {
            let transform = self.uv_transform(map);
            ThumbnailPlace {
                uv_set: (map.uv_set != 0).into(),
                uv_translation: transform.translation,
                uv_matrix: transform.matrix2.to_cols_array(),
                ..ThumbnailPlace::zeroed()
            }
        };
        Optics {
            color,
            transmittance: self.transmittance(space, offset_from_mesh),
            alpha_cutoff: if surface.blend == Blend::Opaque {
                surface.alpha_cutoff.unwrap_or(0.0)
            } else {
                -1.0
            },
            absorption: surface.absorption(space),
            metallic,
            ior: surface.ior,
            roughness,
            thickness: surface.thickness * self.mean_of_thickness_map(),
            f0: ((surface.ior - 1.0) / (surface.ior + 1.0)).powi(2),
            thumbnails: self.traced_maps().map(|map| map.map_or(ThumbnailPlace::zeroed(), place)),
        }
    }

    fn mean_of_thickness_map(&self) -> f32 {
        let map = self.surface.imported.map(ExtensionMap::Thickness).and_then(|map| map.pixels());
        map.map_or(1.0, |pixels| {
            pixels.on_grid(16).map(|[_, green, ..]| f32::from(green)).sum::<f32>() / (255.0 * 256.0)
        })
    }

    /// The tint of one face, where it is not metal. A closed solid's is split between its entry and exit faces.
    fn transmittance(&self, space: ColorSpace, offset_from_mesh: &Affine3A) -> Vec3 {
        let surface = &self.surface;
        let tint = surface.color.resolve(space).truncate() * surface.transmission;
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
