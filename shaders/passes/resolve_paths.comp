#version 450
// Blends the shaded hits of each path, from its last to its first. The result is the light that comes through the pixel's
// surface, and the light that it reflects. Each is averaged over the pixel's rays, as lib/traced.glsl reads it.

#include "tracing/common.glsl"
#include "tracing/hits.glsl"
#include "lib/fog.glsl"
#include "lib/blend.glsl"

layout(set = SET_PASS, binding = PASS_SUMS, rgba32ui) uniform restrict uimage2D results[2];

// The light of one ray. `spread` is its roughness and its blur in pixels, which guide paths_filter.comp.
struct RayLight {
    bool exists;
    vec4 color;
    vec2 spread;
};

uvec4 with_ray(uvec4 earlier, RayLight ray, float depth) {
    if (!ray.exists) return earlier;
    vec4 rest = unpack_halves(earlier.zw);
    float rays = rest.z + 1.0;
    vec4 color = mix(unpack_halves(earlier.xy), ray.color, 1.0 / rays);
    // One sharp ray among blurred ones must stay sharp, so the blur's mean is the harmonic one.
    float blur = rays / (rest.z / max(rest.y, 0.01) + 1.0 / max(ray.spread.y, 0.01));
    return uvec4(pack_halves(color), pack_halves(vec4(max(rest.x, ray.spread.x), blur, rays, mix(rest.w, depth, 1.0 / rays))));
}

void main() {
    ivec2 pixel = pixel_of_path();
    if (!is_in_rectangle(pixel)) return;
    uint hit_count = hits[hit_index(0)].rank;

    // If hit 0's reflection met nothing, all of it comes from the environment, which an alpha of 1 says.
    RayLight through = RayLight(false, vec4(0.0), vec2(0.0)), reflected = RayLight(hit_count > 0, vec4(0.0, 0.0, 0.0, 1.0), vec2(0.0, 1000.0));
    vec4 D = vec4(0.0, 0.0, 0.0, 1.0);
    vec2 spread = vec2(-1.0);
    [[dont_unroll]] for (uint number = max(hit_count, 1) - 1; number > 0; number--) {
        uint index = hit_index(number), flags = hits[index].flags, parent = flags >> HIT_PARENT_SHIFT;
        uvec4 blended = hits[index].first_result;
        bool starts_chain = (flags & HIT_STARTS_CHAIN) != 0, is_reflection = (flags & HIT_STARTS_REFLECTION) != 0;
        // Behind a chain's last hit lies nothing, if that is the sky, or else what is too faint to matter.
        if (spread.x < 0.0) {
            spread = unpackHalf2x16(hits[index].spread);
            D = hits[index].instance == 0 ? vec4(0.0) : vec4(unpack_halves(hits[index].fog).rgb, 1.0);
        }
        D = max(blend(hits[index].second_result.z, unpack_halves(blended.xy), D, unpack_halves(blended.zw)), 0.0);

        // Absorption must not darken the fog in front of the glass.
        vec3 kept = unpack_halves(hits[index].kept).rgb;
        vec3 fog_before = is_reflection ? vec3(0.0) : unpack_halves(hits[hit_index(number - 1)].fog).rgb;
        D = vec4(mix(fog_before, D.rgb, kept), mix(1.0, D.a, dot(kept, vec3(1.0 / 3.0))));
        if (!starts_chain) continue;

        if (!is_reflection) {
            through = RayLight(true, D, spread);
        } else if (parent == 0) {
            bool goes_straight = has(instance_at(hits[hit_index(0)].instance), TRACE_FADES);
            reflected = RayLight(true, vec4(D.rgb, goes_straight ? D.a : 0.0), spread);
        } else {
            uint at = hit_index(parent);
            vec3 added = unpack_halves(hits[at].second_result.xy).rgb * D.rgb;
            hits[at].first_result.xy = pack_halves(unpack_halves(hits[at].first_result.xy) + vec4(added, 0.0));
        }
        spread = vec2(-1.0);
    }

    float depth = dot(hits[hit_index(0)].position, view.forward) / view.weight_distance;
    imageStore(results[0], pixel, with_ray(pushed.index > 0 ? imageLoad(results[0], pixel) : uvec4(0), reflected, depth));
    imageStore(results[1], pixel, with_ray(pushed.index > 0 ? imageLoad(results[1], pixel) : uvec4(0), through, depth));
}
