#version 450
// Pools the occlusion sums of 4 x 4 pixels on the same surface, and divides them. The result is laid out as
// lib/occlusion.glsl reads it, but has the sharpness in place of the depth until occlusion_filter.comp is done.

#include "tracing/common.glsl"
#include "tracing/sums.glsl"
#include "tracing/filter.glsl"

void main() {
    ivec2 pixel = pixel_of_invocation();
    if (!is_in_rectangle(pixel)) return;
    SurfacePoint centre = surface_point_at(pixel, true);
    if (!centre.exists) return;

    Sums pooled = NO_SUMS;
    float total = 0.0;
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
        pooled = Sums(pooled.arriving + weight * sum.arriving, pooled.unblocked + weight * sum.unblocked,
                      pooled.reflected + weight * sum.reflected, pooled.sharpness + weight * sum.sharpness);
        total += weight;
    }

    // A surface that would receive no light anyway counts as unoccluded.
    vec4 ratios = mix(vec4(1.0), pooled.arriving / pooled.unblocked, greaterThan(pooled.unblocked, vec4(1e-30)));
    if (centre.is_ground) ratios.w = -1.0;
    vec4 rest = vec4(pooled.reflected.rgb / max(pooled.reflected.w, 1e-30), pooled.sharpness / (total * (pushed.index + 1)));
    imageStore(filtered, pixel, uvec4(pack_halves(ratios), pack_halves(rest)));
}
