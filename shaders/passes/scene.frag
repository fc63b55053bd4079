#version 450
// An opaque surface, or one for fixed-function blending. FRAG_DEPTH is a switch because a shader
// that may write its depth loses the early depth test.
// switches: RICH MSAA TEXTURED SHADOWS OPAQUE_DEPTH PHYSICAL GLASS FRAG_DEPTH DUAL_SOURCE COVERAGE

#if (FRAG_DEPTH && (GLASS || !RICH)) || (COVERAGE && (DUAL_SOURCE || OPAQUE_DEPTH || !MSAA))
#error never used
#endif

#include "lib/surface.glsl"
#include "lib/color_space.glsl"

layout(location = 0, index = 0) out vec4 color;
#if DUAL_SOURCE
layout(location = 0, index = 1) out vec4 kept;
#endif

void main() {
#if FRAG_DEPTH
    gl_FragDepth = biased_z_of_pixel(gl_FragCoord.z);
#endif
    float alpha;
    BlendSource source = shade(alpha);
#if COVERAGE
    gl_SampleMask[0] = samples_above_cutoff(alpha);
#else
    alpha_test(alpha);
#endif
    // This comes last, because a derivative is undefined once a neighbour has been discarded.
    peel_test();

    color = source.color;
    // As a 16-bit float holds it, so that a pixel is the same with an output pass and without.
    if (!GAMMA && FORM == FORM_OPAQUE) color.rgb = uintBitsToFloat(floatBitsToUint(color.rgb) + 0x1000u & ~0x1fffu);
    if (ENCODE) color.rgb = encode_srgb(saturate(tone_mapped(color.rgb, view.exposure)));
    // The gamma target is 8 bits deep, so waiting for the output pass would be too late.
    if (GAMMA && DITHER && (FORM == FORM_OPAQUE || FORM == FORM_OVER || FORM == FORM_GLOW)) {
        color.rgb += dither(gl_FragCoord.xy);
    }
#if DUAL_SOURCE
    kept = vec4(source.kept, 0.0);
#else
    // Without a second output there is one draw for each channel, and alpha carries its factor.
    if (TWO_TERMS && CHANNEL < 3) color.a = source.kept[min(CHANNEL, 2)];
#endif
}
