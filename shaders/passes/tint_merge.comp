#version 450
// Packs the tint pass's eight images into one light's slices, so that a lookup needs one sampler and two fetches.
// See lib/tints.glsl.

#extension GL_EXT_control_flow_attributes : require

#include "lib/specialization.glsl"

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

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
#define INPUT(index) texelFetch(inputs[index], texel, 0)
    vec4 depths = vec4(INPUT(0).r, INPUT(1).r, INPUT(2).r, 1.0 - INPUT(3).r);
    if (depths.x == 0.0) depths.w = 0.0;
    // Here CHANNEL is the light's index among the lights that have tint maps.
    imageStore(tints, ivec3(texel, TINT_SLICES * CHANNEL), depths);
    imageStore(tints, ivec3(texel, TINT_SLICES * CHANNEL + 1), pack_tints(mat4(INPUT(4), INPUT(5), INPUT(6), INPUT(7))));

    // A box filter two blurred texels wide, over covered texels only. The unfiltered depths keep silhouettes sharp.
    bool is_in_corner = all(lessThan(texel, ivec2(BLURRED_TINT_SIDE)));
    mat4 sum = mat4(0.0);
    float covered = 0.0;
    [[dont_unroll]] for (int tap = 0; tap < 16 && is_in_corner; tap++) {
        vec2 uv = (texel + 0.5 + (vec2(tap & 3, tap >> 2) - 1.5) / 2.0) / BLURRED_TINT_SIDE;
#define READ(index) textureLod(inputs[index], uv, 0.0)
        mat4 transmittances = mat4(READ(4), READ(5), READ(6), READ(7));
        sum += min(transmittances[3].a, 1.0) * transmittances;
        covered += min(transmittances[3].a, 1.0);
    }
    if (is_in_corner) imageStore(tints, ivec3(texel, TINT_SLICES * CHANNEL + 2), pack_tints(sum / max(covered, 1.0)));
}
