// What a pipeline is specialised for. The driver deletes the branches that these rule out, so a
// feature that a scene does not use costs nothing. Matches `Variant` in src/render/variant.rs.

// The view.
layout(constant_id = 0) const bool GAMMA = false;
layout(constant_id = 1) const bool ORTHOGRAPHIC = false;
layout(constant_id = 2) const int SAMPLES = 1;
layout(constant_id = 3) const bool DITHER = false;
layout(constant_id = 4) const bool ENCODE = false; // surfaces write sRGB bytes themselves
layout(constant_id = 5) const int LAYERS = LAYERS_NONE;
layout(constant_id = 6) const int POOLS = 1;       // see fragments.glsl
layout(constant_id = 7) const bool CARRY = false; // see carried.glsl
layout(constant_id = 8) const bool ONE_DEPTH = false; // see capture.frag

// Fog.
layout(constant_id = 9) const int FOG_MODE = FOG_NONE;
layout(constant_id = 10) const bool FOG_BY_DEPTH = false;
layout(constant_id = 11) const int FOG_STAGE = STAGE_PIXEL;
layout(constant_id = 12) const int VOLUME_COUNT = 0;
layout(constant_id = 13) const bool SCATTER = false;

// Lights. Those with shadows come first.
layout(constant_id = 14) const int LIGHT_COUNT = 0;
layout(constant_id = 15) const bool LOCAL_LIGHTS = false;
layout(constant_id = 16) const int SHADOW_COUNT = 0;
layout(constant_id = 17) const bool CASCADED = false;

// The surface.
layout(constant_id = 18) const int SHADING = SHADING_UNLIT;
layout(constant_id = 19) const bool SHINY = false;
layout(constant_id = 20) const bool GLOWS = false;
layout(constant_id = 21) const int MAPS = 0; // a bit for each MAP_*
layout(constant_id = 22) const bool UV_TRANSFORMS = false;
layout(constant_id = 23) const bool NORMALS = false;
layout(constant_id = 24) const bool VERTEX_COLORS = false;
layout(constant_id = 25) const bool BACK_FACES = false;
layout(constant_id = 26) const bool CUT_OUT = false;
layout(constant_id = 27) const int FORM = FORM_OPAQUE;
layout(constant_id = 28) const int FOG_SHARE = SHARE_ALL;
layout(constant_id = 29) const int CHANNEL = 0;

// The output.
layout(constant_id = 30) const bool TONE_MAP = false;
layout(constant_id = 31) const bool SEE_THROUGH = false;
layout(constant_id = 32) const bool TO_TEXTURE = false;
layout(constant_id = 33) const bool LONG_LISTS = false;
