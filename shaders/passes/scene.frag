#version 450
// An opaque surface, or one for fixed-function blending. FRAG_DEPTH is a switch because a shader
// that may write its depth loses the early depth test.
// switches: FULL MSAA GLASS FRAG_DEPTH DUAL_SOURCE COVERAGE

// Only the commonest pipelines have a plain variant.
#if !FULL && (FRAG_DEPTH || DUAL_SOURCE || COVERAGE)
#error never used
#endif
// Refracting glass has no bias and no cut-out, and blends only in a refraction view, which has one sample.
#if GLASS && (FRAG_DEPTH || COVERAGE || (DUAL_SOURCE && MSAA))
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
    // As a 16-bit float holds it, so that a pixel is the same with an output pass and without.
    if (!GAMMA && FORM == FORM_OPAQUE) color.rgb = uintBitsToFloat(floatBitsToUint(color.rgb) + 0x1000u & ~0x1fffu);
    if (ENCODE) color.rgb = encode_srgb(saturate(color.rgb));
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
