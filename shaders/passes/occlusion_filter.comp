#version 450
// One step of the filter that smooths occlusion. Each step doubles the filter's width, wherever the shadows are soft
// enough for that not to show. The last step writes the depth in place of the sharpness.

#include "tracing/common.glsl"
#include "tracing/filter.glsl"

mat2x4 ratios_at(ivec2 pixel) {
    uvec4 words = texelFetch(traced[1], pixel, 0);
    return mat2x4(unpack_halves(words.xy), unpack_halves(words.zw));
}

void main() {
    ivec2 pixel = pixel_of_invocation();
    if (!is_in_rectangle(pixel)) return;
    SurfacePoint centre = surface_point_at(pixel, true);
    if (!centre.exists) {
        imageStore(filtered, pixel, uvec4(0));
        return;
    }

    mat2x4 value = ratios_at(pixel), sum = tap_weight(TAPS / 2) * value;
    float stride = pushed.stride, tolerance = tolerated_blur(centre), total = tap_weight(TAPS / 2);
    // The first step cancels what is left of the samples' pattern, which shows most in a narrow penumbra.
    if (pushed.stride == 2) tolerance *= max(12.0 * tolerance, 1.0);
    // Taps count only in opposite pairs. Otherwise, beside an edge, their mean would be that of another place.
    for (int tap = 0; tap < TAPS / 2 && stride * value[1].w < 2.0 * tolerance; tap++) {
        ivec2 one = pixel + tap_offset(tap), other = pixel - tap_offset(tap);
        if (!is_in_rectangle(one) || !is_in_rectangle(other)) continue;
        float weight = tap_weight(tap) * min(surface_weight(centre, surface_point_at(one, true), stride),
                                             surface_weight(centre, surface_point_at(other, true), stride));
        if (weight == 0.0) continue;
        sum += weight * (ratios_at(one) + ratios_at(other));
        total += 2.0 * weight;
    }
    value += saturate(2.0 - 2.0 * stride * sum[1].w / (total * tolerance)) * (sum / total - value);
    if (pushed.stride == WIDEST_OCCLUSION_STRIDE) value[1].w = dot(centre.offset, view.forward) / view.weight_distance;
    imageStore(filtered, pixel, uvec4(pack_halves(value[0]), pack_halves(value[1])));
}
