#version 450
// Lets light through the holes of a cut-out. Solid casters need no fragment shader.
// switches: TEXTURED

#include "lib/specialization.glsl"
#include "lib/material.glsl"
#include "lib/maps.glsl"

layout(location = 0) in vec3 uv_and_alpha;

void main() {
    float texel = cut_out_alpha(SAMPLE_MAP(COLOR_MAP, uv_and_alpha.xy).a, uv_and_alpha.xy, uv_and_alpha.xy);
    if (texel * uv_and_alpha.z < material.alpha_cutoff) discard;
}
