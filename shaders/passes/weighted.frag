#version 450
// Adds a fragment to the sums of weighted blended transparency.
// switches: RICH MSAA TEXTURED SHADOWS OPAQUE_DEPTH PHYSICAL GLASS FRAG_DEPTH

#if (FRAG_DEPTH && !RICH) || GLASS
#error never used
#endif

#include "lib/surface.glsl"
#include "oit/weighted.glsl"

layout(location = 0) out vec4 accumulation;
layout(location = 1) out vec4 glow_and_depth;

void main() {
#if FRAG_DEPTH
    gl_FragDepth = biased_z_of_pixel(gl_FragCoord.z);
#endif
    float alpha;
    vec4 color = shade(alpha).color;
    alpha_test(alpha);
    peel_test();

    // Light beyond what the alpha accounts for covers nothing, and stays out of the average.
    vec3 glow = FORM == FORM_OVER ? vec3(0.0) : max(color.rgb - color.a, 0.0);
    accumulation = vec4(min(color.rgb - glow, 256.0), color.a) * weight_at(ray_to(offset_and_u.xyz).distance);
    glow_and_depth = vec4(glow, -log2(max(1.0 - color.a, 1e-4)));
}
