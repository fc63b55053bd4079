// What a pipeline is specialised for. The driver deletes the branches that these rule out, so a
// feature that a scene does not use costs nothing. The host gives every one a value: see
// src/render/pipeline/specialization.rs.

// The view.
layout(constant_id = 0) const bool GAMMA = false;
layout(constant_id = 1) const bool ORTHOGRAPHIC = false;
layout(constant_id = 2) const int SAMPLES = 1;
layout(constant_id = 3) const bool MIRRORED = false; // the picture, as a left-handed scene's is
layout(constant_id = 4) const bool DITHER = false;
layout(constant_id = 5) const bool ENCODE = false; // surfaces tone-map, and write sRGB bytes, themselves
layout(constant_id = 6) const int OIT = OIT_NONE;
layout(constant_id = 7) const bool ENVIRONMENT = false;
layout(constant_id = 8) const bool OCCLUDED = false;
layout(constant_id = 9) const bool PEELED = false; // it is a refraction view, and holds only what lies behind glass

// Fog.
layout(constant_id = 10) const int FOG_MODE = FOG_NONE;
layout(constant_id = 11) const bool FOG_BY_DEPTH = false;
layout(constant_id = 12) const int FOG_STAGE = STAGE_PIXEL;
layout(constant_id = 13) const int VOLUME_COUNT = 0;
layout(constant_id = 14) const bool SCATTER = false;
layout(constant_id = 15) const bool UNFOGGED = false;    // the surface takes no fog, though it lies in its shadow
layout(constant_id = 16) const bool MARCHED = false;     // the froxels hold fog, where they otherwise hold shafts
layout(constant_id = 17) const bool SHAPED = false;      // some fog has noise, a soft edge or a density map
layout(constant_id = 18) const bool FOG_NOISE = false;
layout(constant_id = 19) const bool VOLUME_NOISE = false;
layout(constant_id = 20) const bool DENSITY_MAPS = false;
layout(constant_id = 21) const bool SELF_SHADOW = false;

// Lights. Those with shadows come first.
layout(constant_id = 22) const int LIGHT_COUNT = 0;
layout(constant_id = 23) const bool LOCAL_LIGHTS = false;
layout(constant_id = 24) const bool CLASSIC_LIGHTS = false; // some have `attenuation` or `falloff`
layout(constant_id = 25) const int SHADOW_COUNT = 1;
layout(constant_id = 26) const bool CASCADED = false;
layout(constant_id = 27) const bool CUBE_MAPS = false;
layout(constant_id = 28) const int SOFT_SHADOWS = 0;   // a bit for each light
layout(constant_id = 29) const int TINTED_SHADOWS = 0; // likewise

// The lengths of the view's two arrays of samplers, and places in the second. The froxels have place 0.
layout(constant_id = 30) const int SHADOW_MAP_COUNT = 1;
layout(constant_id = 31) const int GRID_COUNT = 1;
layout(constant_id = 32) const int FOG_SHADOW_GRID = 0;
layout(constant_id = 33) const int TINT_GRID = 0;

// The surface.
layout(constant_id = 34) const int SHADING = SHADING_UNLIT;
layout(constant_id = 35) const bool SPECULAR = false;
layout(constant_id = 36) const bool EMISSIVE = false;
layout(constant_id = 37) const int UV_TRANSFORMS = 0; // a bit for each map's place
layout(constant_id = 38) const int SECOND_UVS = 0;    // likewise
layout(constant_id = 39) const bool NORMALS = false;
layout(constant_id = 40) const int VERTEX_COLOR_FORM = COLORS_NONE;
layout(constant_id = 41) const bool TINTED = false;
const bool VERTEX_COLORS = VERTEX_COLOR_FORM != COLORS_NONE || TINTED;
const bool LIT_AT_VERTICES = SHADING == SHADING_DIRECT3D9 && NORMALS && SHADOW_COUNT == 0 && !SELF_SHADOW;
layout(constant_id = 42) const bool SPRITES = false;
layout(constant_id = 43) const bool SEEN_BY_LIGHT = false; // in the tint pass
layout(constant_id = 44) const int SOFT = SOFT_NONE;
layout(constant_id = 45) const bool BIASED = false;
layout(constant_id = 46) const bool TESTS_OWN_DEPTH = false;
layout(constant_id = 47) const bool BACK_FACES = false;
layout(constant_id = 48) const bool CUT_OUT = false;
layout(constant_id = 49) const int FORM = FORM_OPAQUE;
layout(constant_id = 50) const int FOG_SHARE = SHARE_ALL;
layout(constant_id = 51) const int CHANNEL = 0;
layout(constant_id = 52) const bool COVERS_BY_ALPHA = false; // in the layers pass

// A physical material's layers.
layout(constant_id = 53) const bool METAL = false;
layout(constant_id = 54) const bool OWN_FRESNEL = false; // it has an `ior` or KHR_materials_specular
layout(constant_id = 55) const bool CLEARCOAT = false;
layout(constant_id = 56) const bool SHEEN = false;
layout(constant_id = 57) const bool IRIDESCENCE = false;
layout(constant_id = 58) const bool ANISOTROPY = false;
layout(constant_id = 59) const bool SOLID = false;
layout(constant_id = 60) const bool TRACED = false; // the way through the solid is the mesh's own

// The material's maps: how many it binds, and each one's place among those, from 1. 0 is none.
layout(constant_id = 61) const int MAP_COUNT = 1;
layout(constant_id = 62) const int COLOR_MAP = 0;
layout(constant_id = 63) const int METALLIC_ROUGHNESS_MAP = 0;
layout(constant_id = 64) const int NORMAL_MAP = 0;
layout(constant_id = 65) const int OCCLUSION_MAP = 0;
layout(constant_id = 66) const int EMISSIVE_MAP = 0;
layout(constant_id = 67) const int STAGE_1_MAP = 0;
layout(constant_id = 68) const int STAGE_2_MAP = 0;
layout(constant_id = 69) const int STAGE_3_MAP = 0;
layout(constant_id = 70) const int TRANSMISSION_MAP = 0;
layout(constant_id = 71) const int THICKNESS_MAP = 0;
layout(constant_id = 72) const int CLEARCOAT_MAP = 0;
layout(constant_id = 73) const int SHEEN_COLOR_MAP = 0;
layout(constant_id = 74) const int IRIDESCENCE_MAP = 0;
layout(constant_id = 75) const int ANISOTROPY_MAP = 0;
layout(constant_id = 76) const int SPECULAR_MAP = 0;
layout(constant_id = 77) const int SPECULAR_COLOR_MAP = 0;
layout(constant_id = 78) const int IRIDESCENCE_THICKNESS_MAP = 0;
layout(constant_id = 79) const int CLEARCOAT_NORMAL_MAP = 0;
layout(constant_id = 80) const int CLEARCOAT_ROUGHNESS_MAP = 0;
layout(constant_id = 81) const int SHEEN_ROUGHNESS_MAP = 0;
layout(constant_id = 82) const int STAGE_1_OP = OP_MODULATE;
layout(constant_id = 83) const int STAGE_2_OP = OP_MODULATE;
layout(constant_id = 84) const int STAGE_3_OP = OP_MODULATE;
layout(constant_id = 85) const int FLIPBOOKS = 0; // a bit for each place
layout(constant_id = 86) const bool VERTEX_TANGENTS = false;
layout(constant_id = 87) const bool TWO_CHANNEL_NORMALS = false;

// The output.
layout(constant_id = 88) const int TONE_MAP = TONE_NONE;
layout(constant_id = 89) const bool SEE_THROUGH = false;
layout(constant_id = 90) const bool TO_TEXTURE = false;
layout(constant_id = 91) const bool LONG_LISTS = false;
layout(constant_id = 92) const int LENT_COLOR = LENT_NONE; // the picture goes to the caller's image

// The device. Surfaces that lie within so many 1024ths of a pixel of each other are in one plane.
layout(constant_id = 93) const int TIE_SUB_PIXELS = 0;

// Workarounds for CPU drivers and for Metal. See src/gpu/quirks.rs.
layout(constant_id = 94) const bool QUIRK_UNIFORMS_VIA_VARYINGS = false;
layout(constant_id = 95) const bool QUIRK_FRAGMENT_POOLS = false;
layout(constant_id = 96) const bool QUIRK_CHEAP_HALF_FLOATS = false;
layout(constant_id = 97) const bool QUIRK_FITTED_SRGB = false;
layout(constant_id = 98) const bool QUIRK_ONE_DEPTH_PER_PIXEL = false;
layout(constant_id = 99) const bool QUIRK_DEPTH_AT_PIXEL_CENTRE = false;
layout(constant_id = 100) const bool QUIRK_SHADES_OUTSIDE_SCISSOR = false;
layout(constant_id = 101) const bool QUIRK_INTERPOLATES_UNSNAPPED = false;
layout(constant_id = 102) const bool QUIRK_CENTROID_PERSPECTIVE = false;
layout(constant_id = 103) const bool QUIRK_INLINES_UNIFORMS = false;
layout(constant_id = 104) const bool QUIRK_LIMITS_LOOPS = false;
layout(constant_id = 105) const bool QUIRK_POINT_SPRITES = false;
