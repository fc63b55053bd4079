#version 450
// One step of the filter that averages the rays of rough glass and rough mirrors. It reaches only as far as the
// roughness has blurred the picture anyway.

#include "tracing/common.glsl"
#include "tracing/filter.glsl"

#define RAYS traced[1]

void main() {
    ivec2 pixel = pixel_of_invocation();
    if (!is_in_rectangle(pixel)) return;
    uvec4 own = texelFetch(RAYS, pixel, 0);
    vec4 rest = unpack_halves(own.zw); // the roughness, the blur in pixels, the number of rays, and the depth
    SurfacePoint centre = surface_point_at(pixel, false);
    float stride = pushed.stride, reach = 1.0 / (2.0 * stride * sqrt(sqrt(float(pushed.count))));
    float roughness = max(rest.x, centre.roughness * centre.roughness);

    vec4 sum = vec4(0.0);
    float total = 0.0, sharpness = 0.0;
    bool is_blurred = rest.z > 0.0 && centre.exists && roughness > 1e-3 && rest.y * reach > 0.25;
    for (int tap = 0; tap < TAPS && is_blurred; tap++) {
        ivec2 neighbour = pixel + tap_offset(tap);
        if (!is_in_rectangle(neighbour)) continue;
        uvec4 words = texelFetch(RAYS, neighbour, 0);
        vec4 others = unpack_halves(words.zw);
        SurfacePoint other = surface_point_at(neighbour, false);
        // On a curved surface, neighbours look in other directions.
        float weight = tap_weight(tap) * saturate(2.0 - 1.5 * distance(centre.normal, other.normal) / roughness);
        weight *= others.z > 0.0 ? surface_weight(centre, other, stride) : 0.0;
        sum += weight * unpack_halves(words.xy);
        sharpness += weight / max(others.y, 0.01);
        total += weight;
    }
    if (total > 0.0) {
        rest.y = total / sharpness;
        own = uvec4(pack_halves(mix(unpack_halves(own.xy), sum / total, saturate(2.0 * rest.y * reach - 0.5))), pack_halves(rest));
    }
    imageStore(filtered, pixel, own);
}
