#version 450
// Depth peeling: writes the z of the next glass layer or, where none remains, the last layer's z negated.
// switches: MASKED

#include "lib/specialization.glsl"
#if MASKED
#include "lib/material.glsl"
#include "lib/maps.glsl"
layout(location = 0) in vec4 uv_alpha_and_frame;
#endif

layout(set = SET_PASS, binding = PASS_INPUTS) uniform sampler2D layer_before;

layout(location = 0) out float layer;

void main() {
    float z = gl_FragCoord.z, steepness = fwidth(z);
#if MASKED
    if (SAMPLE_MAP(COLOR_MAP, uv_alpha_and_frame.xy, 0.0).a * uv_alpha_and_frame.z < material.alpha_cutoff) discard;
#endif
    float before = PEELED ? abs(texelFetch(layer_before, ivec2(gl_FragCoord.xy), 0).r) : 0.0;
    bool is_behind = before == 0.0 || z <= before;
    gl_FragDepth = is_behind ? z : 0.0;
    // Store a depth slightly behind the glass, so that rounding cannot put the glass in its own refraction view.
    layer = is_behind ? max(z * (1.0 - 1.0 / 65536.0) - (TIE_SUB_PIXELS / 512.0) * steepness, 1e-30) : -before;
}
