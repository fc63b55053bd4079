// Reads the environment. One image holds all of it; src/render/environment/atlas.rs lays that out.

layout(set = SET_VIEW, binding = VIEW_ENVIRONMENT) uniform sampler2D environment;

#include "lib/panorama.glsl"

vec4 in_atlas(vec2 texel) {
    return textureLod(environment, texel * view.inverse_atlas_size, 0.0);
}

// The texel of the map as it was given.
vec2 in_sharp_level(vec2 uv) {
    return vec2(1.0, ATLAS_PANORAMA_Y + 1.0) + uv * view.panorama_size;
}

// That of the map blurred by GGX of the roughness `level` / ROUGHNESS_LEVELS, from level 1 on.
vec2 in_blurred_level(vec2 uv, int level) {
    float width = max(2 * WIDEST_LEVEL >> level, NARROWEST_LEVEL);
    float left = 2.0 * (WIDEST_LEVEL - width) + NARROWEST_LEVEL * max(level - 4, 0) + 2 * (level - 1);
    return vec2(left, 0.0) + 1.0 + uv * vec2(width, 0.5 * width);
}

// The first half of Karis's split sum (2013): the mean light in a lobe about `direction`.
vec3 radiance(vec3 direction, float roughness) {
    vec2 uv = panorama_uv(direction);
    float level = min(roughness * ROUGHNESS_LEVELS, ROUGHNESS_LEVELS - 0.001);
    int below = int(level);
    vec3 sharper = in_atlas(below == 0 ? in_sharp_level(uv) : in_blurred_level(uv, below)).rgb;
    return view.environment_light * mix(sharper, in_atlas(in_blurred_level(uv, below + 1)).rgb, level - below);
}

// Over pi. At a roughness of 1, GGX's lobe is Lambert's.
vec3 irradiance(vec3 normal) {
    return view.environment_light * in_atlas(in_blurred_level(panorama_uv(normal), ROUGHNESS_LEVELS)).rgb;
}

// The second half. In light of 1 from all round, GGX reflects f0 * x + f90 * y, and white sheen reflects z.
vec3 directional_albedo(float NoV, float roughness) {
    return in_atlas(vec2(ATLAS_ALBEDO_X, 0.0) + 0.5 + (TABLE_SIDE - 1.0) * vec2(NoV, roughness)).xyz;
}
