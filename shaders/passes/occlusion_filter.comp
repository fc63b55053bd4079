#version 450
// One step of the filter that smooths occlusion. Each step doubles the filter's width, wherever the shadows are soft
// enough for that not to show. The last step writes the depth in place of the sharpness.

#include "tracing/common.glsl"
#include "tracing/filter.glsl"

#define RATIOS traced[1]

void main() {
    ivec2 pixel = pixel_of_invocation();
    if (!is_in_rectangle(pixel)) return;
    SurfacePoint centre = surface_point_at(pixel, true);
    if (!centre.exists) {
        imageStore(filtered, pixel, uvec4(0));
        return;
    }

    uvec4 own = texelFetch(RATIOS, pixel, 0);
    mat2x4 value = mat2x4(unpack_halves(own.xy), unpack_halves(own.zw)), sum = mat2x4(0.0);
    // The more rays there are, the less blur is tolerated.
    float stride = pushed.stride, tolerance = 0.22 / sqrt(sqrt(pushed.index + 1.0)), total = 0.0;
    for (int tap = 0; tap < TAPS && stride * value[1].w < 2.0 * tolerance; tap++) {
        ivec2 neighbour = pixel + tap_offset(tap);
        if (!is_in_rectangle(neighbour)) continue;
        float weight = tap_weight(tap) * surface_weight(centre, surface_point_at(neighbour, true), stride);
        if (weight == 0.0) continue;
        uvec4 words = texelFetch(RATIOS, neighbour, 0);
        sum += weight * mat2x4(unpack_halves(words.xy), unpack_halves(words.zw));
        total += weight;
    }
    if (total > 0.0) {
        // Where taps are missing on one side, as at an edge, their mean would be that of another place.
        float blend = saturate(2.0 - 2.0 * stride * sum[1].w / (total * tolerance)) * smoothstep(6.0, 15.0, total);
        value += blend * (sum / total - value);
    }
    if (pushed.stride == WIDEST_OCCLUSION_STRIDE) value[1].w = dot(centre.offset, view.forward) / view.weight_distance;
    imageStore(filtered, pixel, uvec4(pack_halves(value[0]), pack_halves(value[1])));
}
