//! What a pipeline is specialised for.

use bytemuck::{Pod, Zeroable};

use super::constants::MAX_MAPS;
use crate::Texture;
use crate::gpu::quirks::Quirks;

/// The constants of `shaders/lib/specialization.glsl`, which explains them, in the order of their ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Specialization {
    pub gamma: u32,
    pub orthographic: u32,
    pub samples: u32,
    pub mirrored: u32,
    pub dither: u32,
    pub encode: u32,
    pub oit: u32,
    pub environment: u32,
    pub occluded: u32,
    pub peeled: u32,

    pub fog_mode: u32,
    pub fog_by_depth: u32,
    pub fog_stage: u32,
    pub volume_count: u32,
    pub scatter: u32,
    pub unfogged: u32,
    pub marched: u32,
    pub shaped: u32,
    pub fog_noise: u32,
    pub volume_noise: u32,
    pub density_maps: u32,
    pub self_shadow: u32,

    pub light_count: u32,
    pub local_lights: u32,
    pub classic_lights: u32,
    pub shadow_count: u32,
    pub cascaded: u32,
    pub cube_maps: u32,
    pub soft_shadows: u32,
    pub tinted_shadows: u32,

    pub shadow_map_count: u32,
    pub grid_count: u32,
    pub fog_shadow_grid: u32,
    pub tint_grid: u32,

    pub shading: u32,
    pub specular: u32,
    pub emissive: u32,
    pub uv_transforms: u32,
    pub second_uvs: u32,
    pub normals: u32,
    pub vertex_color_form: u32,
    pub tinted: u32,
    pub sprites: u32,
    pub seen_by_light: u32,
    pub soft: u32,
    pub biased: u32,
    pub tests_own_depth: u32,
    pub back_faces: u32,
    pub cut_out: u32,
    pub form: u32,
    pub fog_share: u32,
    pub channel: u32,
    pub covers_by_alpha: u32,

    pub metal: u32,
    pub own_fresnel: u32,
    pub clearcoat: u32,
    pub sheen: u32,
    pub iridescence: u32,
    pub anisotropy: u32,
    pub solid: u32,
    pub traced: u32,

    pub map_count: u32,
    pub color_map: u32,
    pub metallic_roughness_map: u32,
    pub normal_map: u32,
    pub occlusion_map: u32,
    pub emissive_map: u32,
    pub stage_1_map: u32,
    pub stage_2_map: u32,
    pub stage_3_map: u32,
    pub transmission_map: u32,
    pub thickness_map: u32,
    pub clearcoat_map: u32,
    pub sheen_color_map: u32,
    pub iridescence_map: u32,
    pub anisotropy_map: u32,
    pub specular_map: u32,
    pub specular_color_map: u32,
    pub iridescence_thickness_map: u32,
    pub clearcoat_normal_map: u32,
    pub clearcoat_roughness_map: u32,
    pub sheen_roughness_map: u32,
    pub stage_1_op: u32,
    pub stage_2_op: u32,
    pub stage_3_op: u32,
    pub flipbooks: u32,
    pub vertex_tangents: u32,
    pub two_channel_normals: u32,

    pub tone_map: u32,
    pub see_through: u32,
    pub to_texture: u32,
    pub long_lists: u32,
    pub lent_color: u32,

    pub tie_sub_pixels: u32,

    pub quirk_uniforms_via_varyings: u32,
    pub quirk_fragment_pools: u32,
    pub quirk_cheap_half_floats: u32,
    pub quirk_fitted_srgb: u32,
    pub quirk_one_depth_per_pixel: u32,
    pub quirk_depth_at_pixel_centre: u32,
    pub quirk_shades_outside_scissor: u32,
    pub quirk_interpolates_unsnapped: u32,
    pub quirk_centroid_perspective: u32,
    pub quirk_inlines_uniforms: u32,
    pub quirk_limits_loops: u32,
    pub quirk_point_sprites: u32,
}

impl Specialization {
    /// With no feature on.
    pub fn new(quirks: &Quirks) -> Self {
        Self {
            quirk_uniforms_via_varyings: quirks.uniforms_via_varyings.into(),
            quirk_fragment_pools: quirks.fragment_pools.into(),
            quirk_cheap_half_floats: quirks.cheap_half_floats.into(),
            quirk_fitted_srgb: quirks.fitted_srgb.into(),
            quirk_one_depth_per_pixel: quirks.one_depth_per_pixel.into(),
            quirk_depth_at_pixel_centre: quirks.depth_at_pixel_centre.into(),
            quirk_shades_outside_scissor: quirks.shades_outside_scissor.into(),
            quirk_interpolates_unsnapped: quirks.interpolates_unsnapped.into(),
            quirk_centroid_perspective: quirks.centroid_perspective.into(),
            quirk_inlines_uniforms: quirks.inlines_uniforms.into(),
            quirk_limits_loops: quirks.limits_loops.into(),
            ..Self::default()
        }
    }

    /// Numbers the `maps` that are there, which go in the order of the fields.
    pub fn with_maps(mut self, maps: [Option<&Texture>; MAX_MAPS as usize]) -> Self {
        [
            self.color_map,
            self.metallic_roughness_map,
            self.normal_map,
            self.occlusion_map,
            self.emissive_map,
            self.stage_1_map,
            self.stage_2_map,
            self.stage_3_map,
            self.transmission_map,
            self.thickness_map,
            self.clearcoat_map,
            self.sheen_color_map,
            self.iridescence_map,
            self.anisotropy_map,
            self.specular_map,
            self.specular_color_map,
            self.iridescence_thickness_map,
            self.clearcoat_normal_map,
            self.clearcoat_roughness_map,
            self.sheen_roughness_map,
        ] = maps.map(|map| {
            let Some(map) = map else { return 0 };
            self.map_count += 1;
            self.flipbooks |= u32::from(map.frame_count() > 1) << self.map_count;
            self.map_count
        });
        self
    }

    /// Every light reaches everything.
    pub fn without_shadows(self) -> Self {
        Self {
            shadow_count: 0,
            cascaded: 0,
            cube_maps: 0,
            soft_shadows: 0,
            tinted_shadows: 0,
            self_shadow: 0,
            ..self
        }
    }

    /// Whether the shader needs its `SHADOWS` variant, which has the shadow maps and the grids.
    pub fn reads_light_maps(&self) -> bool {
        self.shadow_count + self.marched + self.self_shadow > 0
    }

    /// Likewise, for one that lights no surface.
    pub fn reads_froxels(&self) -> bool {
        self.marched != 0 || (self.scatter != 0 && self.shadow_count > 0)
    }

    /// Those that draw the same: a black highlight or glow adds nothing, and nor does a `metallic` of 0.
    pub fn supersets(self) -> impl Iterator<Item = Self> {
        let or_on = |flag: u32| flag..=1;
        or_on(self.specular)
            .flat_map(move |specular| {
                or_on(self.emissive).map(move |emissive| Self { specular, emissive, ..self })
            })
            .flat_map(move |some| or_on(self.metal).map(move |metal| Self { metal, ..some }))
            .skip(1)
    }

    pub fn constants(&self) -> &[u32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }
}
