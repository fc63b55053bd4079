#version 450
// Lays the order-independent layers over the scene, averages the samples, and makes the picture's
// bytes or a target's texels. LINEAR also writes the `color` layer.
// switches: MULTISAMPLED EXACT LINEAR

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
    return clamp(texelFetch(image, ivec2(gl_FragCoord.xy), index), -BRIGHTEST, BRIGHTEST);
}

void main() {
    vec4 color = vec4(0.0), linear = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        vec4 D = fetch(SCENE, i);
#if EXACT
        D = resolve_exact(D, i);
#else
        if (OIT == OIT_WEIGHTED) D = resolve_weighted(D, fetch(ACCUMULATION, i), fetch(GLOW_AND_DEPTH, i));
#endif
        D = max(D, 0.0);
        linear += vec4(D.rgb, SEE_THROUGH ? min(D.a, 1.0) : 1.0);
        // Before the mean, or one very bright sample would turn its whole pixel white.
        D.rgb = tone_mapped(D.rgb, pushed.exposure);
        color += min(D, TO_TEXTURE && !GAMMA ? BRIGHTEST : 1.0);
    }
    color *= 1.0 / SAMPLES;
#if LINEAR
    linear_pixel = linear * (1.0 / SAMPLES);
#endif

    if (PEELED) {
        // A refraction view is filtered, so it stays premultiplied.
        color.a = SEE_THROUGH ? min(color.a, 1.0) : 1.0;
    } else if (SEE_THROUGH) {
        // Straight alpha can carry no more light than it covers, so raise it. Rounding it to its
        // byte first keeps the product right.
        float alpha = saturate(max(color.a, brightest(color.rgb)));
        alpha = max(round(alpha * 255.0), ceil(saturate(brightest(color.rgb)) * 255.0 - 0.01)) / 255.0;
        color = alpha > 0.0 ? vec4(color.rgb / alpha, alpha) : vec4(0.0);
    } else {
        color.a = 1.0;
    }

    if (!GAMMA && !TO_TEXTURE) color.rgb = encode_srgb(color.rgb);
    if (DITHER) color.rgb += dither(gl_FragCoord.xy);
    pixel = color;
}
