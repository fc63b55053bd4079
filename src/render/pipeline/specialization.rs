//! A pipeline's specialization constants.

use bytemuck::{Pod, Zeroable};

use super::constants::{MAX_LIGHTS, MAX_MAPS};
use crate::Texture;
use crate::gpu::quirks::Quirks;

macro_rules! specialization_constants {
    ($($(#[$doc:meta])* $name:ident: $type:ident $(= $default:tt)?,)*) => {
        /// The value of each specialization constant, in the order of their ids.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
        #[repr(C)]
        pub struct Specialization {
            $($(#[$doc])* pub $name: u32,)*
        }
    };
}

include!("specialization_table.rs");

impl Specialization {
    /// The device's quirks, with every feature off.
    pub fn new(quirks: &Quirks) -> Self {
        Self {
            quirk_uniforms_via_varyings: quirks.uniforms_via_varyings.into(),
            quirk_fragment_pools: quirks.fragment_pools.into(),
            quirk_cheap_half_floats: quirks.cheap_half_floats.into(),
            quirk_fitted_srgb: quirks.fitted_srgb.into(),
            quirk_fitted_gaussian: quirks.fitted_gaussian.into(),
            quirk_one_depth_per_pixel: quirks.one_depth_per_pixel.into(),
            quirk_shades_outside_scissor: quirks.shades_outside_scissor.into(),
            quirk_interpolates_unsnapped: quirks.interpolates_unsnapped.into(),
            quirk_centroid_perspective: quirks.centroid_perspective.into(),
            quirk_inlines_uniforms: quirks.inlines_uniforms.into(),
            quirk_limits_loops: quirks.limits_loops.into(),
            shadow_map_count: 1,
            grid_count: 1,
            screen_image_count: 1,
            refraction_image_count: 1,
            ..Self::default()
        }
    }

    /// Assigns slots to the `maps` that are present. They are given in the order of the fields.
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
        // An array of samplers cannot be empty, so a material without maps binds a placeholder.
        self.map_count = self.map_count.max(1);
        self
    }

    pub fn without_shadows(self) -> Self {
        Self {
            shadow_count: 0,
            cascaded: 0,
            cube_maps: 0,
            soft_shadows: 0,
            tinted_shadows: 0,
            self_shadow: 0,
            diffuse_light_grid: 0,
            ..self
        }
    }

    /// The specializations with more features that give the same result, as a zero specular, emissive or metallic does.
    pub fn supersets(self) -> impl Iterator<Item = Self> {
        let or_on = |flag: u32| flag..=1;
        or_on(self.specular)
            .flat_map(move |specular| {
                or_on(self.emissive).map(move |emissive| Self { specular, emissive, ..self })
            })
            .flat_map(move |some| or_on(self.metal).map(move |metal| Self { metal, ..some }))
            .skip(1)
    }

    pub fn constants(self) -> Vec<u32> {
        let (light_slots, volume_slots) = (self.light_class.clamp(1, MAX_LIGHTS), self.volume_count.max(1));
        bytemuck::cast_slice(&[Self { light_slots, volume_slots, ..self }]).into()
    }
}
