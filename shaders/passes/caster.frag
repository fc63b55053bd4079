#version 450
// The alpha test for shadow casters. Casters without one need no fragment shader.

#include "lib/specialization.glsl"
#include "lib/material.glsl"
#include "lib/maps.glsl"

layout(location = 0) in vec4 uv_alpha_and_frame;

void main() {
    vec2 uv = uv_alpha_and_frame.xy;
    float texel = cut_out_alpha(SAMPLE_MAP(COLOR_MAP, uv, uv_alpha_and_frame.w).a, uv, mat2(dFdx(uv), dFdy(uv)));
    if (texel * uv_alpha_and_frame.z < material.alpha_cutoff) discard;
}
