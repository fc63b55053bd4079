// Image-based lighting. All of its data is in one atlas, whose layout src/render/environment/atlas.rs defines.

layout(set = SET_VIEW, binding = VIEW_ENVIRONMENT) uniform sampler2D environment;

#include "lib/panorama.glsl"

vec4 sample_atlas(vec2 texel) {
    return textureLod(environment, texel * view.inverse_atlas_size, 0.0);
}

// Returns the atlas texel for `uv` in the unfiltered environment map.
vec2 base_level_texel(vec2 uv) {
    return vec2(1.0, ATLAS_PANORAMA_Y + 1.0) + uv * view.panorama_size;
}

// Returns the atlas texel for `uv` in the map prefiltered for roughness `level` / ROUGHNESS_LEVELS; `level` >= 1.
vec2 prefiltered_texel(vec2 uv, int level) {
    float width = max(2 * WIDEST_LEVEL >> level, NARROWEST_LEVEL);
    float left = 2.0 * (WIDEST_LEVEL - width) + NARROWEST_LEVEL * max(level - 4, 0) + 2 * (level - 1);
    return vec2(left, 0.0) + 1.0 + uv * vec2(width, 0.5 * width);
}

// The first factor of the split-sum approximation (Karis 2013): prefiltered radiance around `direction`.
vec3 unscaled_radiance(vec3 direction, float roughness) {
    vec2 uv = panorama_uv(direction);
    float level = min(roughness * ROUGHNESS_LEVELS, ROUGHNESS_LEVELS - 0.001);
    int below = int(level);
    vec3 sharper = sample_atlas(below == 0 ? base_level_texel(uv) : prefiltered_texel(uv, below)).rgb;
    return mix(sharper, sample_atlas(prefiltered_texel(uv, below + 1)).rgb, level - below);
}

// A scattered ray that chances on the sun would leave a bright speck. So such a ray sees at most this many times the
// environment's mean radiance, as in a path tracer that clamps its indirect light.
vec3 without_fireflies(vec3 unscaled) {
    const float LIMIT = 16.0;
    return unscaled / max(4.0 * PI * luminance(unscaled) * view.inverse_environment_power / LIMIT, 1.0);
}

vec3 radiance(vec3 direction, float roughness) {
    return view.environment_light * unscaled_radiance(direction, roughness);
}

// A rough lobe's dominant direction leans from the reflection toward the normal (Lagarde and de Rousiers 2014).
vec3 reflected_radiance(vec3 normal, vec3 to_eye, float roughness) {
    float alpha = roughness * roughness;
    return radiance(mix(normal, reflect(-to_eye, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha)), roughness);
}

// Returns irradiance divided by pi. The map prefiltered for roughness 1 equals a cosine convolution.
vec3 irradiance(vec3 normal) {
    return view.environment_light * sample_atlas(prefiltered_texel(panorama_uv(normal), ROUGHNESS_LEVELS)).rgb;
}

// The split sum's second factor, the DFG table. GGX's albedo is f0 * x + f90 * y, and white sheen's is z.
vec3 directional_albedo(float NoV, float roughness) {
    return sample_atlas(vec2(ATLAS_ALBEDO_X, 0.0) + 0.5 + (TABLE_SIDE - 1.0) * vec2(NoV, roughness)).xyz;
}
