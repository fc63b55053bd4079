#version 450
// Packs the tint pass's eight images into one light's slices, so that a lookup needs one sampler and two fetches.
// It also merges in the two layers that stand for the splats. See lib/tints.glsl.

#extension GL_EXT_control_flow_attributes : require

#include "lib/specialization.glsl"
#include "splats/lists.glsl"

layout(local_size_x = GRID_GROUP, local_size_y = GRID_GROUP) in;
layout(set = SET_PASS, binding = PASS_GRID, rgba32f) uniform restrict writeonly image3D tints;
// The layers' depths, followed by their transmittances.
layout(set = SET_PASS, binding = PASS_GRID_INPUTS) uniform sampler2D inputs[2 * TINT_LAYERS];

// A float holds a 24-bit integer exactly. Storing square roots makes the 8-bit steps perceptually more uniform.
vec4 pack_tints(mat4 transmittances) {
    vec4 words;
    for (int i = 0; i < TINT_LAYERS; i++) words[i] = dot(round(255.0 * sqrt(transmittances[i].rgb)), vec3(1.0, 256.0, 65536.0));
    if (transmittances[3].a > TINT_LAYERS + 0.5) words.z = -max(words.z, 1.0);
    return words;
}

struct Layers {
    vec4 depths;
    mat4 transmittances; // the alphas hold the number of surfaces
};

// The transmittance just behind `z`, of the surfaces and of two layers of splats.
vec3 transmittance_at(float z, Layers surfaces, vec2 splat_depths, vec2 splat_transmittances) {
    vec3 T = vec3(1.0);
    for (int i = 0; i < TINT_LAYERS; i++) T = z <= surfaces.depths[i] + 2e-7 && surfaces.depths[i] > 0.0 ? surfaces.transmittances[i].rgb : T;
    return T * (z <= splat_depths.y ? splat_transmittances.y : z <= splat_depths.x ? splat_transmittances.x : 1.0);
}

// `sums` are from composite_splats.comp.
Layers with_splats(Layers surfaces, vec4 sums) {
    vec2 left = vec2(max(sums.a, 0.5), sums.a), stopped = vec2(1.0, left.x) - left;
    vec2 depths = mix(vec2(0.0), sums.xy / max(stopped, 0.002), greaterThan(stopped, vec2(0.002)));
    float count = surfaces.transmittances[3].a + dot(sign(depths), vec2(1.0));
    vec3 nearest = surfaces.depths.xyz;
    float farthest = surfaces.depths.w;
    for (int i = 0; i < 2; i++) {
        nearest = max(nearest, min(vec3(1.0, nearest.xy), depths[i]));
        if (depths[i] > 0.0) farthest = farthest > 0.0 ? min(farthest, depths[i]) : depths[i];
    }
    Layers merged = Layers(vec4(nearest, farthest), mat4(0.0));
    vec4 read_at = vec4(nearest.xy, count > TINT_LAYERS + 0.5 ? 1.0001 * farthest + 4e-7 : nearest.z, farthest);
    for (int i = 0; i < TINT_LAYERS; i++) merged.transmittances[i] = vec4(transmittance_at(read_at[i], surfaces, depths, left), count);
    return merged;
}

Layers layers_at(vec2 uv) {
#define READ(index) textureLod(inputs[index], uv, 0.0)
    vec4 depths = vec4(READ(0).r, READ(1).r, READ(2).r, 1.0 - READ(3).r);
    if (depths.x == 0.0) depths.w = 0.0;
    Layers surfaces = Layers(depths, mat4(READ(4), READ(5), READ(6), READ(7)));
    return SPLAT_TILE > 0 ? with_splats(surfaces, uintBitsToFloat(textureLod(FRONT_SPLATS, uv, 0.0))) : surfaces;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    bool is_in_corner = all(lessThan(texel, ivec2(BLURRED_TINT_SIDE)));
    mat4 sum = mat4(0.0);
    float covered = 0.0;
    // Tap -1 is the texel's own, because a second inlined copy of the lookup would spill registers. The others are a box
    // filter two blurred texels wide, over covered texels only. The unfiltered depths keep silhouettes sharp.
    [[dont_unroll]] for (int tap = -1; tap < (is_in_corner ? 16 : 0); tap++) {
        Layers layers = layers_at(tap < 0 ? (texel + 0.5) / textureSize(inputs[0], 0)
                                          : (texel + 0.5 + (vec2(tap & 3, tap >> 2) - 1.5) / 2.0) / BLURRED_TINT_SIDE);
        if (tap < 0) {
            // Here CHANNEL is the light's index among the lights that have tint maps.
            imageStore(tints, ivec3(texel, TINT_SLICES * CHANNEL), layers.depths);
            imageStore(tints, ivec3(texel, TINT_SLICES * CHANNEL + 1), pack_tints(layers.transmittances));
        } else {
            sum += min(layers.transmittances[3].a, 1.0) * layers.transmittances;
            covered += min(layers.transmittances[3].a, 1.0);
        }
    }
    if (is_in_corner) imageStore(tints, ivec3(texel, TINT_SLICES * CHANNEL + 2), pack_tints(sum / max(covered, 1.0)));
}
