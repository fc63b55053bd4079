// Reads the froxels. With MARCHED they hold the fog itself, as march.comp writes it. Otherwise they hold, for each
// shadow-casting light, the unshadowed fraction of its in-scattering, as shafts.comp writes it.

#extension GL_EXT_control_flow_attributes : require

#include "lib/grids.glsl"
#include "lib/screen_images.glsl"
#define froxels grids[0]

// Shaped fog of a colour needs more than four channels, so a second set of slices follows, with the transmittance.
const bool HAS_SECOND_SLICES = SHAPED && COLORED_FOG;

// Returns the third texture coordinate of the end of the ray. The last slice belongs to the background.
float froxel_w(Ray ray, bool is_at_far) {
    if (HAS_SECOND_SLICES) return 0.5 * (is_at_far ? view.froxel_slices - 0.5 : slice_at_end_of(ray) + 0.5) / view.froxel_slices;
    if (MARCHED) return is_at_far ? 1.0 : (slice_at_end_of(ray) + 0.5) / view.froxel_slices;
    float slice = froxel_depth(min(ray.distance, view.froxel_reach)) * (view.froxel_slices - 1.0) - 1.0;
    float beyond = saturate((ray.distance - view.froxel_reach) / max(view.far - view.froxel_reach, 1e-20));
    return (slice + beyond + 0.5) / view.froxel_slices;
}

vec4 filtered_froxels(vec2 pixel, float w) {
    if (!MARCHED) return textureLod(froxels, vec3(pixel * view.inverse_size, w), 0.0);
    // Bicubic B-spline filtering from four bilinear taps (Sigg and Hadwiger 2005) hides the froxel grid.
    vec2 columns = vec2(textureSize(froxels, 0).xy), coord = pixel * view.inverse_size * columns - 0.5;
    vec2 first = floor(coord), t = coord - first, one_minus_t = 1.0 - t;
    vec2 before = one_minus_t * one_minus_t * one_minus_t / 6.0, after = t * t * t / 6.0;
    vec2 low_weight = before + 2.0 / 3.0 - t * t + 3.0 * after;
    vec2 low = first - before / low_weight, high = first + 1.0 + after / (1.0 - low_weight);
    // At low resolutions there is one froxel column per pixel, and no filtering is needed.
    vec4 taps = (view.column_width > 1.0 ? vec4(low, high) : coord.xyxy) + 0.5;
    taps /= columns.xyxy;
    return mix(mix(textureLod(froxels, vec3(taps.zw, w), 0.0), textureLod(froxels, vec3(taps.xw, w), 0.0), low_weight.x),
               mix(textureLod(froxels, vec3(taps.zy, w), 0.0), textureLod(froxels, vec3(taps.xy, w), 0.0), low_weight.x),
               low_weight.y);
}

// Converts between a froxel's value and a form in which every channel grows along the ray. It is its own inverse.
vec4 with_opacity(vec4 value) {
    return SHAPED ? vec4(value.rgb, 1.0 - value.a) : value;
}

// Two numbers that tell how much of the fog lies before a point: one for the colour and one for the alpha.
vec2 amount_of(vec4 value) {
    return vec2(value.r + value.g + value.b, with_opacity(value).a) + 1e-4;
}

#ifndef MARCHES_COLUMNS
#ifndef FOG_PIXEL
#define FOG_PIXEL gl_FragCoord.xy
#endif

// Where the froxels are too coarse, the pixel's own ray has been marched to its opaque surface; lib/fine_fog.glsl writes
// that. It also serves a nearer surface, such as a pane, if that lies behind most of the same fog.
vec4 with_fine_fog(vec4 coarse, float distance) {
    uvec4 best;
    float best_mismatch = 1e38;
    // At an edge, an opaque surface may be that of a neighbouring pixel.
    [[dont_unroll]] for (int i = 0; i < (FORM == FORM_OPAQUE ? 9 : 1) && best_mismatch > 0.02 * distance; i++) {
        uvec4 words = neighbour_texel(screen_images[FINE_FOG_IMAGE], ivec2(FOG_PIXEL), i);
        float mismatch = words.w == 0 ? 0.0 : abs(abs(uintBitsToFloat(words.w)) - distance);
        if (mismatch < best_mismatch) best = words;
        best_mismatch = min(best_mismatch, mismatch);
    }
    if (best_mismatch == 1e38 || uintBitsToFloat(best.w) <= 0.0) return coarse;
    vec4 share = (amount_of(coarse) / unpackHalf2x16(best.z)).xxxy;
    vec4 fine = with_opacity(share * with_opacity(vec4(unpackHalf2x16(best.x), unpackHalf2x16(best.y))));
    fine = mix(fine, coarse, smoothstep(0.1, 0.5, abs(share - 1.0)));
    return MARCHED ? vec4(fine.rgb, saturate(fine.a)) : saturate(fine);
}

#ifdef IS_AT_FAR
#define FROXEL_W(ray) froxel_w(ray, IS_AT_FAR)
#else
#define FROXEL_W(ray) froxel_w(ray, false)
#endif

vec4 froxels_along(Ray ray) {
    vec4 coarse = filtered_froxels(FOG_PIXEL, FROXEL_W(ray));
    return FINE_FOG_IMAGE > 0 ? with_fine_fog(coarse, ray.distance) : coarse;
}

// Returns the froxels' transmittance, moved toward black or white until its mean is `mean`, which may be the fine fog's.
vec3 colored_transmittance(Ray ray, float mean) {
    vec3 T = filtered_froxels(FOG_PIXEL, FROXEL_W(ray) + 0.5).rgb;
    return saturate(mean < grey(T) ? T * (mean / grey(T)) : 1.0 - (1.0 - T) * ((1.0 - mean) / max(1.0 - grey(T), 1e-6)));
}
#endif
