// Every specialization constant, in the order of its id. `specialization.rs` makes a struct of this table, and
// `build.rs` makes the GLSL declarations, in upper case. Every pipeline sets them all. One that
// sizes an array has the default that makes it longest, for a tool that reads a module without specialising it.
specialization_constants! {
    // The view.
    /// Colours are computed and blended in gamma space.
    gamma: bool,
    orthographic: bool,
    samples: int = 1,
    /// The number of an `Axis`.
    up_axis: int,
    /// The picture is a mirror image, as a left-handed scene's is.
    mirrored: bool,
    dither: bool,
    /// Surface shaders tone-map and encode to sRGB themselves, because there is no output pass.
    encode: bool,
    /// One of the `OIT_*` constants.
    oit: int = OIT_WEIGHTED,
    environment: bool,
    /// The environment is the background.
    skybox: bool,
    /// The environment's light is scaled by traced occlusion.
    occluded: bool,
    /// This is a refraction view, which holds only what lies behind the nearest glass.
    peeled: bool,
    /// Paths through glass also sample a refraction view, and that view has a backdrop.
    has_refraction_view: bool,
    backdrop_behind_glass: bool,
    lit_backdrop: bool,

    // Fog.
    fog_mode: int,
    fog_by_depth: bool,
    fog_stage: int,
    volume_count: int = MAX_VOLUMES,
    /// The lights scatter in the fog.
    scatter: bool,
    /// The surface is not fogged, but still receives the fog's shadow.
    unfogged: bool,
    /// The froxels hold the fog itself. Otherwise they hold only the visibility of the lights.
    marched: bool,
    /// Some fog has noise, a soft edge or a density map.
    shaped: bool,
    fog_noise: bool,
    volume_noise: bool,
    density_maps: bool,
    /// Some volume has a colour map, or is a fire.
    transfer_functions: bool,
    /// The transmittance may differ between the channels.
    colored_fog: bool,
    /// Each medium has its own albedo and phase function.
    mixed_media: bool,
    self_shadow: bool,

    // Lights. Those with shadows come first.
    /// The number of lights, or `LIGHTS_MANY` if that is a uniform.
    light_class: int,
    /// Some lights are point or spot lights.
    local_lights: bool,
    /// Some lights have `attenuation` or `falloff`.
    classic_lights: bool,
    shadow_count: int,
    cascaded: bool,
    cube_maps: bool,
    /// A bit for each light that has a radius.
    soft_shadows: int,
    /// A bit for each light that has a tint map.
    tinted_shadows: int,

    // The lengths of the view block's arrays, which follow from the counts above. The block's offsets stay those of
    // the defaults.
    light_slots: int = MAX_LIGHTS,
    volume_slots: int = MAX_VOLUMES,

    // The view's arrays of samplers, and the places in them. The froxels are grid 0, and the occlusion is screen image 0.
    shadow_map_count: int = MAX_SHADOWS,
    grid_count: int = MAX_GRIDS,
    fog_shadow_grid: int,
    tint_grid: int,
    diffuse_light_grid: int,
    screen_image_count: int = MAX_SCREEN_IMAGES,
    reflected_image: int,
    transmitted_image: int,
    fine_fog_image: int,
    refraction_image_count: int = 2,

    // The surface.
    shading: int,
    specular: bool,
    emissive: bool,
    /// A bit for each map whose coordinates are transformed, at the map's slot.
    uv_transforms: int,
    /// A bit for each map that reads the second set of coordinates.
    second_uvs: int,
    normals: bool,
    vertex_color_form: int,
    tinted: bool,
    /// The mesh is drawn as points, whose size the material gives.
    sized_points: bool,
    sprites: bool,
    /// The surface is drawn into a tint map.
    seen_by_light: bool,
    soft: int,
    biased: bool,
    tests_own_depth: bool,
    back_faces: bool,
    cut_out: bool,
    /// One of the `FORM_*` constants.
    form: int,
    fog_share: int,
    /// The colour channel that a draw writes, without dual-source blending.
    channel: int,
    /// In the layers pass, the surface counts only where its alpha is high enough.
    covers_by_alpha: bool,

    // A physical material's layers.
    /// Pbr shading takes the full model, with the environment and these layers.
    physical: bool,
    metal: bool,
    /// The material has an `ior` or KHR_materials_specular.
    own_fresnel: bool,
    clearcoat: bool,
    sheen: bool,
    iridescence: bool,
    anisotropy: bool,
    solid: bool,
    /// The glass bends or blurs what lies behind it.
    refracts: bool,
    /// Paths have found what lies behind it.
    traced: bool,
    /// Those paths meet the colour map on the solid's far side too.
    tints_on_both_faces: bool,
    /// One of the `REFLECTS_*` constants.
    reflects: int,

    // The material's maps: how many it binds, and the slot of each, from 1. Slot 0 means that it has none.
    map_count: int = MAX_MAPS,
    color_map: int,
    metallic_roughness_map: int,
    normal_map: int,
    occlusion_map: int,
    emissive_map: int,
    stage_1_map: int,
    stage_2_map: int,
    stage_3_map: int,
    transmission_map: int,
    thickness_map: int,
    clearcoat_map: int,
    sheen_color_map: int,
    iridescence_map: int,
    anisotropy_map: int,
    specular_map: int,
    specular_color_map: int,
    iridescence_thickness_map: int,
    clearcoat_normal_map: int,
    clearcoat_roughness_map: int,
    sheen_roughness_map: int,
    stage_1_op: int,
    stage_2_op: int,
    stage_3_op: int,
    /// A bit for each slot that holds a flipbook.
    flipbooks: int,
    vertex_tangents: bool,
    two_channel_normals: bool,

    // Gaussian splats.
    /// The side of a tile in pixels, or 0 if the view has no splats.
    splat_tile: int,
    /// The block of pixels that one thread composites.
    splat_block_width: int = 1,
    splat_block_height: int = 1,
    /// The compositing goes on from an earlier round.
    resumes: bool,
    /// Some surface has written depth.
    hides_splats: bool,
    splat_degree: int,
    /// A projected splat also holds what the layers and an explanation need.
    splat_details: bool,
    /// One of the `SORT_*` constants, and one of the `BY_*` constants.
    sort_kernel: int,
    sort_key: int,

    // The output pass.
    tone_map: int,
    see_through: bool,
    /// The background bypasses the exposure and the tone map.
    untoned_background: bool,
    /// The photograph skips the tone map. A pixel's alpha is then the fraction of it that is hidden.
    untoned_backdrop: bool,
    to_texture: bool,
    /// One of the `FILM_*` constants.
    film: int,
    long_lists: bool,
    /// One of the `EXTERNAL_*` constants, if the picture goes to the caller's image.
    external_color: int,

    /// The tolerance within which surfaces count as coplanar, in 1024ths of a pixel.
    tie_sub_pixels: int,

    // Driver workarounds. `src/gpu/quirks.rs` explains them.
    quirk_uniforms_via_varyings: bool,
    quirk_fragment_pools: bool,
    quirk_cheap_half_floats: bool,
    quirk_fitted_srgb: bool,
    quirk_fitted_gaussian: bool,
    quirk_one_depth_per_pixel: bool,
    quirk_shades_outside_scissor: bool,
    quirk_interpolates_unsnapped: bool,
    quirk_centroid_perspective: bool,
    quirk_inlines_uniforms: bool,
    quirk_limits_loops: bool,
    quirk_point_sprites: bool,
}
