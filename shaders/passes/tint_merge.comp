#version 450
// Packs the eight images of the tint pass into one light's two slices, which take one sampler and two reads.
// See lib/tints.glsl.

#include "lib/specialization.glsl"

layout(local_size_x = GRID_GROUP, local_size_y = GRID_GROUP) in;
layout(set = SET_PASS, binding = PASS_GRID, rgba32f) uniform restrict writeonly image3D tints;
// The layers' depths, and then what is left of the light.
layout(set = SET_PASS, binding = PASS_GRID_INPUTS) uniform sampler2D inputs[2 * TINT_LAYERS];

// A float holds 24 bits exactly. Square roots spend them evenly for the eye.
float packed(vec4 left) {
    return dot(round(255.0 * sqrt(left.rgb)), vec3(1.0, 256.0, 65536.0));
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
#define INPUT(index) texelFetch(inputs[index], texel, 0)
    vec4 depths = vec4(INPUT(0).r, INPUT(1).r, INPUT(2).r, 1.0 - INPUT(3).r);
    if (depths.x == 0.0) depths.w = 0.0;
    vec4 left = vec4(packed(INPUT(4)), packed(INPUT(5)), packed(INPUT(6)), packed(INPUT(7)));
    if (INPUT(7).a > TINT_LAYERS + 0.5) left.z = -max(left.z, 1.0);
    // CHANNEL is the light's place among those with tints.
    imageStore(tints, ivec3(texel, 2 * CHANNEL), depths);
    imageStore(tints, ivec3(texel, 2 * CHANNEL + 1), left);
}
