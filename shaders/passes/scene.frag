#version 450
// Shades an opaque surface, or one that uses fixed-function blending. FRAG_DEPTH is a switch because a shader that may
// write gl_FragDepth loses the early depth test.
// switches: FULL MSAA FRAG_DEPTH DUAL_SOURCE COVERAGE

// Only the most common pipelines have a variant without FULL.
#if !FULL && (FRAG_DEPTH || DUAL_SOURCE || COVERAGE)
#error never used
#endif
#if (DUAL_SOURCE && (FRAG_DEPTH || COVERAGE)) || (COVERAGE && !MSAA)
#error never used
#endif

#include "lib/shade.glsl"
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
    // Round to 16-bit float precision, so that the pixel is the same with and without an output pass.
    if (!GAMMA && FORM == FORM_OPAQUE) color.rgb = uintBitsToFloat(floatBitsToUint(color.rgb) + 0x1000u & ~0x1fffu);
    if (ENCODE) color.rgb = encode_srgb(saturate(color.rgb));
    // The gamma-space target has 8 bits per channel, so dithering must happen here, before quantisation.
    if (GAMMA && DITHER && (FORM == FORM_OPAQUE || FORM == FORM_OVER || FORM == FORM_ADDITIVE)) {
        color.rgb += dither(gl_FragCoord.xy);
    }
#if DUAL_SOURCE
    kept = vec4(source.kept, 0.0);
#else
    // Without dual-source blending, each channel is drawn separately, with its destination factor in alpha.
    if (TWO_TERMS && CHANNEL < 3) color.a = source.kept[min(CHANNEL, 2)];
#endif
}
