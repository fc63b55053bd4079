//! Every driver workaround, as a named flag. A GPU has none of them, but for one under MoltenVK.
//!
//! `benches/quirks.rs` measures those that are there for speed; `docs/performance.md` has the figures.

use ash::vk;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quirks {
    // Optimisations. Without them the picture is the same, to within 1/255.
    /// Rejecting a triangle or starting an instance is slow, so the host does it: `render/software`.
    pub trim_triangles: bool,
    /// A small sprite is quicker as one point than as two triangles: `render/software`.
    pub point_sprites: bool,
    /// A pixel's fragments are shaded in primitive order, so the vertices need not carry that order.
    pub shades_in_order: bool,
    /// Threads would contend for one atomic counter, so exact transparency splits its memory into several pools.
    pub fragment_pools: bool,
    /// `packHalf2x16` is slow, so fragments are stored in a 16-bit format without subnormals.
    pub cheap_half_floats: bool,
    /// `pow` is slow, so sRGB is encoded by a fit made of square roots.
    pub fitted_srgb: bool,
    /// `exp2` is slow, so a splat's Gaussian is a polynomial.
    pub fitted_gaussian: bool,
    /// Fragment shaders fetch uniforms lane by lane, so the vertex shader hands them on.
    pub uniforms_via_varyings: bool,
    /// So does any shader inside a loop or a branch, so it copies them first: `gpu/specialize/hoist.rs`.
    pub hoists_uniforms: bool,
    /// A loop that is tested at its top runs one iteration too many: `gpu/specialize/retest.rs`.
    pub retests_loops: bool,
    /// The sample count comes from the bound pipeline. Learning it only after rendering has begun
    /// makes the driver clear in a sweep of its own, and then draw on a cold cache.
    pub bind_before_clear: bool,
    /// A fullscreen pass is slow, so a simple scene is drawn straight to the picture: `render/view/skip_output_pass.rs`.
    pub skips_output_pass: bool,
    /// A loop over lights is slow if its count is a uniform, so a large picture is specialised for two or three.
    pub unrolls_few_lights: bool,
    /// Fetching a splat is slow and registers can spill cheaply, so a thread composites 8 by 4 pixels in place of 2 by 2.
    /// SwiftShader runs out of memory as it compiles that.
    pub large_splat_blocks: bool,
    /// Timestamps slow drawing, and reading them stops it, so few frames are timed.
    pub sparse_timestamps: bool,

    // Optimisations that cost visible quality.
    /// A texel of a shadow map costs about as much as a pixel of the picture.
    pub small_shadow_maps: bool,
    /// A froxel also costs about as much as a pixel.
    pub coarse_froxels: bool,
    /// A ray takes microseconds, so a large picture gets fewer occlusion rays.
    pub few_rays: bool,
    /// Anisotropic filtering would make each sample many times as slow.
    pub no_anisotropy: bool,

    // Workarounds for driver bugs. These cannot be turned off.
    /// `gl_FragCoord.z` is the same for all samples of a pixel.
    pub one_depth_per_pixel: bool,
    /// Sample-rate shading also runs for samples just left of or above the scissor.
    pub shades_outside_scissor: bool,
    /// A triangle that reaches behind the eye is interpolated from its snapped, unclipped corners,
    /// which tilts a large floor. So the host clips it: `render/software`.
    pub interpolates_unclipped: bool,
    /// A centroid may lie a 500th of a pixel outside its triangle.
    pub interpolates_unsnapped: bool,
    /// Centroid interpolation takes its perspective correction from the pixel's centre.
    pub centroid_perspective: bool,
    /// Some shaders are compiled again in every frame, with a uniform's value built in, and never freed.
    pub inlines_uniforms: bool,
    /// All of a shader's loops stop once they have run 65,535 iterations in total.
    pub limits_loops: bool,
    /// Making a `VkPipelineCache` compiles every entry that it is given, so none is used.
    pub compiles_whole_cache: bool,
}

impl Quirks {
    pub fn of(properties: &vk::PhysicalDeviceProperties, driver: vk::DriverId) -> Self {
        let cpu = properties.device_type == vk::PhysicalDeviceType::CPU;
        let lavapipe = driver == vk::DriverId::MESA_LLVMPIPE;
        let swiftshader = driver == vk::DriverId::GOOGLE_SWIFTSHADER;
        let moltenvk = driver == vk::DriverId::MOLTENVK;
        let mesa = vk::api_version_major(properties.driver_version);
        Self {
            trim_triangles: cpu,
            point_sprites: lavapipe,
            shades_in_order: lavapipe || swiftshader,
            fragment_pools: cpu,
            cheap_half_floats: cpu,
            fitted_srgb: cpu,
            fitted_gaussian: cpu,
            uniforms_via_varyings: lavapipe && mesa < 23,
            hoists_uniforms: lavapipe && mesa < 23,
            retests_loops: lavapipe,
            bind_before_clear: lavapipe,
            skips_output_pass: cpu,
            unrolls_few_lights: lavapipe,
            large_splat_blocks: lavapipe,
            sparse_timestamps: cpu,
            small_shadow_maps: cpu,
            coarse_froxels: cpu,
            few_rays: cpu,
            no_anisotropy: cpu,
            one_depth_per_pixel: swiftshader,
            shades_outside_scissor: lavapipe,
            interpolates_unclipped: swiftshader,
            interpolates_unsnapped: lavapipe,
            centroid_perspective: lavapipe && mesa < 26,
            inlines_uniforms: lavapipe && mesa < 24,
            limits_loops: lavapipe,
            compiles_whole_cache: moltenvk,
        }
    }

    /// Turns off every optimisation, so that the driver takes a GPU's code path wherever it can.
    pub fn disable_all(&mut self) {
        self.for_speed().into_iter().for_each(|(_, flag)| *flag = false);
    }

    /// Quirks come and go between releases, so an unknown name is no error.
    pub fn disable(&mut self, name: &str) {
        match self.for_speed().into_iter().find(|(known, _)| *known == name) {
            Some((_, flag)) => *flag = false,
            None => log::warn!("there is no quirk `{name}` to disable"),
        }
    }

    fn for_speed(&mut self) -> [(&'static str, &mut bool); 19] {
        [
            ("trim_triangles", &mut self.trim_triangles),
            ("point_sprites", &mut self.point_sprites),
            ("shades_in_order", &mut self.shades_in_order),
            ("fragment_pools", &mut self.fragment_pools),
            ("cheap_half_floats", &mut self.cheap_half_floats),
            ("fitted_srgb", &mut self.fitted_srgb),
            ("fitted_gaussian", &mut self.fitted_gaussian),
            ("uniforms_via_varyings", &mut self.uniforms_via_varyings),
            ("hoists_uniforms", &mut self.hoists_uniforms),
            ("retests_loops", &mut self.retests_loops),
            ("bind_before_clear", &mut self.bind_before_clear),
            ("skips_output_pass", &mut self.skips_output_pass),
            ("unrolls_few_lights", &mut self.unrolls_few_lights),
            ("large_splat_blocks", &mut self.large_splat_blocks),
            ("sparse_timestamps", &mut self.sparse_timestamps),
            ("small_shadow_maps", &mut self.small_shadow_maps),
            ("coarse_froxels", &mut self.coarse_froxels),
            ("few_rays", &mut self.few_rays),
            ("no_anisotropy", &mut self.no_anisotropy),
        ]
    }
}
