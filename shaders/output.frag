#version 450
// Lays the order-independent layers over the scene, averages the samples, and makes the picture's
// bytes or a target's texels.
// switches: MULTISAMPLED EXACT

#include "view.glsl"
#include "fog.glsl"
#include "blend.glsl"
#include "color_space.glsl"
#if EXACT
#include "resolve.glsl"
#endif

#if MULTISAMPLED
#define Attachment sampler2DMS
#else
#define Attachment sampler2D
#endif
layout(set = SET_MAPS, binding = 0) uniform Attachment scene;
layout(set = SET_MAPS, binding = 1) uniform Attachment weighted_colors;
layout(set = SET_MAPS, binding = 2) uniform Attachment glows_and_depths;

layout(location = 0) out vec4 pixel;

// The last argument is a sample, or else mip level 0.
vec4 fetch(Attachment image, int index) {
    // A sum may have overflowed to infinity.
    return clamp(texelFetch(image, ivec2(gl_FragCoord.xy), index), -BRIGHTEST, BRIGHTEST);
}

vec4 with_weighted_layers(vec4 D, int index) {
    vec4 sum = fetch(weighted_colors, index), glow_and_depth = fetch(glows_and_depths, index);
    vec4 average = vec4(sum.rgb / max(sum.a, 1e-7), 1.0);
    return mix(average, D, exp2(-glow_and_depth.a)) + vec4(glow_and_depth.rgb, 0.0);
}

void main() {
    vec4 color = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        vec4 D = fetch(scene, i);
#if EXACT
        D = with_exact_layers(D, i);
#else
        if (LAYERS == LAYERS_WEIGHTED) D = with_weighted_layers(D, i);
#endif
        color += GAMMA ? saturate(D) : D;
    }
    color = max(color * (1.0 / SAMPLES), 0.0);
    if (TONE_MAP) color.rgb = tone_map(color.rgb);
    color = TO_TEXTURE ? min(color, BRIGHTEST) : saturate(color);

    if (SEE_THROUGH) {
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
