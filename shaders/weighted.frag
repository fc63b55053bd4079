#version 450
// Adds a fragment to the sums of weighted blended transparency, after McGuire and Bavoil (2013).
// switches: RICH SHADOWS

#include "surface.glsl"

// Both are summed, so one blend state serves: the product of (1 - a) is kept as a sum of logarithms.
layout(location = 0) out vec4 weighted_color;
layout(location = 1) out vec4 glow_and_depth;

void main() {
    float alpha;
    vec4 color = shade(alpha).color;
    cut_out(alpha);

    // Light beyond what the alpha accounts for covers nothing, and stays out of the average.
    vec3 glow = FORM == FORM_OVER ? vec3(0.0) : max(color.rgb - color.a, 0.0);

    // A power of the distance works at any scale. The bounds keep the sums within 16-bit floats.
    float nearness = view.weight_distance / max(ray_to(offset_and_u.xyz).reach, 1e-20);
    nearness = clamp(nearness, 0.1, 1.6);
    float weight = nearness * nearness * nearness;

    weighted_color = vec4(min(color.rgb - glow, 256.0), color.a) * weight;
    glow_and_depth = vec4(glow, -log2(max(1.0 - color.a, 1e-4)));
}
