#version 450
// Adds a fragment to the sums of weighted blended transparency.
// switches: MSAA FRAG_DEPTH

#define FULL 1
#include "lib/shade.glsl"
#include "oit/weighted.glsl"

layout(location = 0) out vec4 accumulation;
layout(location = 1) out vec4 additive_and_depth;

void main() {
#if FRAG_DEPTH
    gl_FragDepth = biased_z_of_pixel(gl_FragCoord.z);
#endif
    float alpha;
    vec4 color = shade(alpha).color;
    alpha_test(alpha);
    peel_test();

    weighted_terms(color, ray_to(offset_and_u.xyz).distance, accumulation, additive_and_depth);
}
