// What a pipeline is specialised for. The driver deletes the branches that these rule out, so a
// feature that a scene does not use costs nothing. The host gives every one a value: see
// src/render/pipeline/specialization.rs.

// The view.
layout(constant_id = 0) const bool GAMMA = false;
layout(constant_id = 1) const bool ORTHOGRAPHIC = false;
layout(constant_id = 2) const int SAMPLES = 1;
layout(constant_id = 3) const bool DITHER = false;
layout(constant_id = 4) const bool ENCODE = false; // surfaces write sRGB bytes themselves
layout(constant_id = 5) const int OIT = OIT_NONE;

// Fog.
layout(constant_id = 6) const int FOG_MODE = FOG_NONE;
layout(constant_id = 7) const bool FOG_BY_DEPTH = false;
layout(constant_id = 8) const int FOG_STAGE = STAGE_PIXEL;
layout(constant_id = 9) const int VOLUME_COUNT = 0;
layout(constant_id = 10) const bool SCATTER = false;

// Lights. Those with shadows come first.
layout(constant_id = 11) const int LIGHT_COUNT = 0;
layout(constant_id = 12) const bool LOCAL_LIGHTS = false;
layout(constant_id = 13) const int SHADOW_COUNT = 1;
layout(constant_id = 14) const bool CASCADED = false;

// The surface.
layout(constant_id = 15) const int SHADING = SHADING_UNLIT;
layout(constant_id = 16) const bool SPECULAR = false;
layout(constant_id = 17) const bool EMISSIVE = false;
layout(constant_id = 18) const bool UV_TRANSFORMS = false;
layout(constant_id = 19) const bool NORMALS = false;
layout(constant_id = 20) const int VERTEX_COLOR_FORM = COLORS_NONE;
const bool VERTEX_COLORS = VERTEX_COLOR_FORM != COLORS_NONE;
layout(constant_id = 21) const bool BACK_FACES = false;
layout(constant_id = 22) const bool CUT_OUT = false;
layout(constant_id = 23) const int FORM = FORM_OPAQUE;
layout(constant_id = 24) const int FOG_SHARE = SHARE_ALL;
layout(constant_id = 25) const int CHANNEL = 0;

// The material's maps: how many it binds, and each one's place among those, from 1. 0 is none.
layout(constant_id = 26) const int MAP_COUNT = 1;
layout(constant_id = 27) const int COLOR_MAP = 0;
layout(constant_id = 28) const int METALLIC_ROUGHNESS_MAP = 0;
layout(constant_id = 29) const int NORMAL_MAP = 0;
layout(constant_id = 30) const int OCCLUSION_MAP = 0;
layout(constant_id = 31) const int EMISSIVE_MAP = 0;
layout(constant_id = 32) const int TRANSMISSION_MAP = 0;

// The output.
layout(constant_id = 33) const bool TONE_MAP = false;
layout(constant_id = 34) const bool SEE_THROUGH = false;
layout(constant_id = 35) const bool TO_TEXTURE = false;
layout(constant_id = 36) const bool LONG_LISTS = false;

// The device. Surfaces that lie within so many 1024ths of a pixel of each other are in one plane.
layout(constant_id = 37) const int TIE_SUB_PIXELS = 0;

// Workarounds for CPU drivers, all false on a GPU. See src/gpu/quirks.rs.
layout(constant_id = 38) const bool QUIRK_UNIFORMS_VIA_VARYINGS = false;
layout(constant_id = 39) const bool QUIRK_FRAGMENT_POOLS = false;
layout(constant_id = 40) const bool QUIRK_CHEAP_HALF_FLOATS = false;
layout(constant_id = 41) const bool QUIRK_FITTED_SRGB = false;
layout(constant_id = 42) const bool QUIRK_ONE_DEPTH_PER_PIXEL = false;
layout(constant_id = 43) const bool QUIRK_SHADES_OUTSIDE_SCISSOR = false;
layout(constant_id = 44) const bool QUIRK_INTERPOLATES_UNSNAPPED = false;
layout(constant_id = 45) const bool QUIRK_CENTROID_PERSPECTIVE = false;
