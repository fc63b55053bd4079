#version 450
// Writes the z of the nearest glass, behind which its refraction view begins.
// switches: MASKED

#include "lib/specialization.glsl"
#if MASKED
#include "lib/material.glsl"
#include "lib/maps.glsl"
layout(location = 0) in vec4 uv_alpha_and_frame;
#endif

layout(location = 0) out float layer;

void main() {
    float z = gl_FragCoord.z, steepness = fwidth(z);
#if MASKED
    if (SAMPLE_MAP(COLOR_MAP, uv_alpha_and_frame.xy, 0.0).a * uv_alpha_and_frame.z < material.alpha_cutoff) discard;
#endif
    // Store a depth slightly behind the glass, so that rounding cannot put the glass in its own refraction view.
    layer = max(z * (1.0 - 1.0 / 65536.0) - (TIE_SUB_PIXELS / 512.0) * steepness, 1e-30);
}
