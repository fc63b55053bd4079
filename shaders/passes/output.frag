#version 450
// Lays the order-independent layers over the scene, averages the samples, and makes the picture's
// bytes or a target's texels. LINEAR also writes the `color` layer. PER_SAMPLE keeps the samples
// apart, for a caller who resolves them.
// switches: MULTISAMPLED EXACT LINEAR PER_SAMPLE

#if PER_SAMPLE && (LINEAR || !MULTISAMPLED)
#error never used
#endif

#include "lib/view.glsl"
#include "lib/fog.glsl"
#include "lib/blend.glsl"
#include "lib/color_space.glsl"
#if EXACT
#include "oit/resolve.glsl"
#else
#include "oit/tile.glsl"
#include "oit/weighted.glsl"
#endif

#if MULTISAMPLED
#define Attachment sampler2DMS
#else
#define Attachment sampler2D
#endif
layout(set = SET_PASS, binding = PASS_INPUTS) uniform Attachment inputs[OIT == OIT_WEIGHTED ? 3 : 1];
#define SCENE inputs[0]
#define ACCUMULATION inputs[OIT == OIT_WEIGHTED ? 1 : 0]
#define GLOW_AND_DEPTH inputs[OIT == OIT_WEIGHTED ? 2 : 0]

layout(location = 0) out vec4 pixel;
#if LINEAR
layout(location = 1) out vec4 linear_pixel;
#endif

// The last argument is a sample, or else mip level 0.
vec4 fetch(Attachment image, int index) {
    // A sum may have overflowed to infinity.
    return clamp(texelFetch(image, ivec2(gl_FragCoord.xy), index), -MAX_HALF_FLOAT, MAX_HALF_FLOAT);
}

#if PER_SAMPLE
#define FIRST_SAMPLE gl_SampleID
const int SAMPLES_TAKEN = 1;
#else
#define FIRST_SAMPLE 0
const int SAMPLES_TAKEN = SAMPLES;
#endif

const bool KEEPS_ALL_LIGHT = (TO_TEXTURE || EXTERNAL_COLOR == EXTERNAL_FLOAT) && !GAMMA;

void main() {
#if EXACT && PER_SAMPLE
    if (QUIRK_SHADES_OUTSIDE_SCISSOR && any(lessThan(pixel_in(pushed.tile), ivec2(0)))) discard;
#endif
    vec4 color = vec4(0.0), linear = vec4(0.0);
    for (int taken = 0; taken < SAMPLES_TAKEN; taken++) {
        int i = FIRST_SAMPLE + taken;
        vec4 D = fetch(SCENE, i);
#if EXACT
        D = resolve_exact(D, i);
#else
        if (OIT == OIT_WEIGHTED) D = resolve_weighted(D, fetch(ACCUMULATION, i), fetch(GLOW_AND_DEPTH, i));
#endif
        D = max(D, 0.0);
        // Before the mean, or one very bright sample would turn its whole pixel white.
        vec4 shown = shown_color(D, pushed.exposure, pushed.untoned_background);
        linear += vec4(D.rgb, SEE_THROUGH ? min(shown.a, 1.0) : 1.0);
        color += min(shown, KEEPS_ALL_LIGHT ? MAX_HALF_FLOAT : 1.0);
    }
    color *= 1.0 / SAMPLES_TAKEN;
#if LINEAR
    linear_pixel = linear * (1.0 / SAMPLES);
#endif

    if (PEELED || EXTERNAL_COLOR == EXTERNAL_FLOAT) {
        // These are filtered or blended further, so they stay premultiplied.
        color.a = SEE_THROUGH ? min(color.a, 1.0) : 1.0;
    } else if (SEE_THROUGH) {
        // Straight alpha can carry no more light than it covers, so raise it. Rounding it to its
        // byte first keeps the product right.
        float alpha = saturate(max(color.a, max3(color.rgb)));
        alpha = max(round(alpha * 255.0), ceil(saturate(max3(color.rgb)) * 255.0 - 0.01)) / 255.0;
        color = alpha > 0.0 ? vec4(color.rgb / alpha, alpha) : vec4(0.0);
    } else {
        color.a = 1.0;
    }

    // A caller's sRGB or float image takes light. Dither works on encoded values, so it goes there and back.
    const bool WRITES_LIGHT = EXTERNAL_COLOR >= EXTERNAL_SRGB;
    if (!GAMMA && !TO_TEXTURE && (DITHER || !WRITES_LIGHT)) color.rgb = encode_srgb(color.rgb);
    if (DITHER) color.rgb += dither(gl_FragCoord.xy);
    if (WRITES_LIGHT && (GAMMA || DITHER)) color.rgb = decode_srgb(saturate(color.rgb));
    pixel = color;
}
