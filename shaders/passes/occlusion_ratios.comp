#version 450
// Pools the occlusion sums of 4 x 4 pixels on the same surface, and divides them. The result is laid out as
// lib/occlusion.glsl reads it, but has the sharpness in place of the depth until occlusion_filter.comp is done.
//
// With a stride of 0 this is the survey, which writes how many further batches of rounds each pixel needs.

#include "tracing/common.glsl"
#include "tracing/sums.glsl"
#include "tracing/filter.glsl"

// A pixel needs more rays if its shadow may not be blurred over this many pixels.
const float SMOOTH_BLUR = 12.0;

void main() {
    ivec2 pixel = pixel_of_invocation();
    if (!is_in_rectangle(pixel)) return;
    SurfacePoint centre = surface_point_at(pixel, true);
    if (!centre.exists) return;

    Sums pooled = NO_SUMS;
    float total = 0.0;
    // The sums of least squares, for a plane through the neighbours' ratios as a function of (x, y, 1).
    mat3 moments = mat3(0.0);
    vec3 fitted = vec3(0.0);
    for (int i = 0; i < 25; i++) {
        ivec2 shift = ivec2(i % 5, i / 5) - 2, neighbour = pixel + shift;
        // At the picture's edge, another pixel with the same place in the pattern stands in.
        neighbour += 4 * (ivec2(lessThan(neighbour, ivec2(0))) - ivec2(greaterThanEqual(neighbour, pushed.size)));
        if (!is_in_rectangle(neighbour)) continue;
        // The two ends of a row or column have the same place in the pattern, so each has half the weight.
        vec2 ends = mix(vec2(1.0), vec2(0.5), equal(abs(shift), ivec2(2)));
        float weight = i == 12 ? 1.0 : ends.x * ends.y * surface_weight(centre, surface_point_at(neighbour, true), 2.0);
        if (weight == 0.0) continue;
        Sums sum = sums_at(neighbour);
        pooled = weighted_sum(1.0, pooled, weight, sum);
        total += weight;
        vec3 place = vec3(shift, 1.0);
        moments += outerProduct(weight * luminance(sum.unblocked.rgb) * place, place);
        fitted += weight * luminance(sum.arriving.rgb) * place;
    }

    // A surface that would receive no light anyway counts as unoccluded.
    vec4 ratios = mix(vec4(1.0), pooled.arriving / pooled.unblocked, greaterThan(pooled.unblocked, vec4(1e-30)));
    // Beside an object, all of the ground's neighbours lie on one side, and their mean is that of another place. The plane
    // corrects that. A prior of no slope keeps it from following the noise.
    if (centre.is_ground && total < 15.9 && moments[2].z > 1e-30) {
        const mat3 PRIOR = mat3(0.2, 0.0, 0.0, 0.0, 0.2, 0.0, 0.0, 0.0, 0.0);
        ratios.rgb += (inverse(moments / moments[2].z + PRIOR) * (fitted / moments[2].z)).z - fitted.z / moments[2].z;
    }
    // A blur's error grows with the shadow's depth, but with the square of the blur's width.
    float sharpness = pooled.sharpness / total * inversesqrt(clamp(1.0 - luminance(ratios.rgb), 0.02, 1.0));
    if (pushed.stride == 0) {
        // Noise stays where the shadow is too sharp to be filtered, or the surface has few pixels.
        float need = SMOOTH_BLUR * sharpness / tolerated_blur(centre) * (total < 11.0 ? 8.0 : 1.0);
        imageStore(filtered, pixel, uvec4(min(need * need, OCCLUSION_BATCHES)));
        return;
    }
    if (centre.is_ground) ratios.w = -1.0;
    imageStore(filtered, pixel, uvec4(pack_halves(ratios), pack_halves(vec4(pooled.reflected.rgb / max(pooled.reflected.w, 1e-30), sharpness))));
}
