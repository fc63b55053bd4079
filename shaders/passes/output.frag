#version 450
// Composites order-independent transparency and splats over the scene, tone-maps, resolves the samples, and encodes the result for
// the target. LINEAR also writes the linear `color` layer. PER_SAMPLE skips the resolve, for a caller that does its
// own.
// switches: MULTISAMPLED EXACT LINEAR PER_SAMPLE

#if PER_SAMPLE && (LINEAR || !MULTISAMPLED)
#error never used
#endif

#include "lib/view.glsl"
#include "lib/fog.glsl"
#include "lib/blend.glsl"
#include "lib/color_space.glsl"
#include "lib/photograph.glsl"
#include "splats/merge.glsl"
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
#define ADDITIVE_AND_DEPTH inputs[OIT == OIT_WEIGHTED ? 2 : 0]

layout(location = 0) out vec4 pixel;
#if LINEAR
layout(location = 1) out vec4 linear_pixel;
#endif

// Without MULTISAMPLED, `index` is 0 and selects the mip level.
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

const bool IS_HDR = (TO_TEXTURE || FILM == FILM_RADIANCE || EXTERNAL_COLOR == EXTERNAL_FLOAT) && !GAMMA;
// Splats blend in encoded colour. If nothing comes after them, that is the pixel, and need not be decoded and encoded again.
#define ENDS_WITH_SPLATS (SPLAT_TILE > 0 && LINEAR == 0 && SAMPLES == 1 && TONE_MAP == TONE_NONE && FILM == FILM_NONE \
                          && EXTERNAL_COLOR == EXTERNAL_NONE && !GAMMA && !TO_TEXTURE && !SEE_THROUGH)

void main() {
#if EXACT && PER_SAMPLE
    if (QUIRK_SHADES_OUTSIDE_SCISSOR && any(lessThan(pixel_in(pushed.tile), ivec2(0)))) discard;
#endif
    vec4 color = vec4(0.0), linear = vec4(0.0);
    for (int taken = 0; taken < SAMPLES_TAKEN; taken++) {
        int i = FIRST_SAMPLE + taken;
        vec4 D = fetch(SCENE, i);
        if (SPLAT_TILE > 0) begin_splats_of(i);
        float nearest_fragment_z = 0.0;
#if EXACT
        D = resolve_exact(D, i, nearest_fragment_z);
#else
        if (OIT == OIT_WEIGHTED) D = resolve_weighted(D, fetch(ACCUMULATION, i), fetch(ADDITIVE_AND_DEPTH, i));
#endif
        vec4 splats = SPLAT_TILE > 0 ? splats_before(nearest_fragment_z) : NO_SPLATS;
        if (ENDS_WITH_SPLATS) {
            pixel = vec4(splats.rgb + splats.a * encode_extended_srgb(max(D.rgb, 0.0)) + (DITHER ? dither(gl_FragCoord.xy) : 0.0), 1.0);
            return;
        }
        if (SPLAT_TILE > 0) D = blend_splats(splats, D);
        D = max(D, 0.0);
        // Tone-map before the resolve, or one very bright sample would turn its whole pixel white.
        vec4 mapped = FILM == FILM_RADIANCE ? vec4(D.rgb, min(D.a, 1.0))
                    : UNTONED_BACKDROP ? display_over_photograph(D, pushed.exposure, ivec2(gl_FragCoord.xy))
                    : display_color(D, pushed.exposure, pushed.untoned_background);
        linear += vec4(D.rgb, SEE_THROUGH ? min(mapped.a, 1.0) : 1.0);
        color += min(mapped, IS_HDR ? MAX_HALF_FLOAT : 1.0);
    }
    color *= 1.0 / SAMPLES_TAKEN;
#if LINEAR
    linear_pixel = linear * (1.0 / SAMPLES);
#endif

    if (FILM != FILM_NONE) {
        // develop.frag does the rest, once the subframes have been averaged.
        pixel = GAMMA ? decode_premultiplied(color) : color;
        return;
    }
    // These targets are filtered or blended later, so they stay premultiplied.
    if (PEELED || EXTERNAL_COLOR == EXTERNAL_FLOAT) color.a = SEE_THROUGH ? min(color.a, 1.0) : 1.0;
    else color = with_straight_alpha(color);

    // An external sRGB or float image takes linear values. Dithering needs encoded ones, so encode and then decode.
    const bool WRITES_LINEAR = EXTERNAL_COLOR >= EXTERNAL_SRGB;
    if (!GAMMA && !TO_TEXTURE && (DITHER || !WRITES_LINEAR)) color.rgb = encode_srgb(color.rgb);
    if (DITHER) color.rgb += dither(gl_FragCoord.xy);
    if (WRITES_LINEAR && (GAMMA || DITHER)) color.rgb = decode_srgb(saturate(color.rgb));
    pixel = color;
}
