#version 450
// An edge-aware filter over one period of the interleaved sampling pattern. It pools the sums of pixels on the same
// surface, and writes the ratios that lib/occlusion.glsl reads.

#include "lib/tracing.glsl"

layout(local_size_x = TRACE_GROUP, local_size_y = TRACE_GROUP) in;

layout(set = SET_PASS, binding = PASS_OCCLUSION, rgba32ui) writeonly uniform uimage2D occlusion;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = textureSize(SURFACES, 0);
    if (any(greaterThanEqual(pixel, size))) return;
    SurfacePoint centre = surface_point_at(pixel);
    if (!centre.exists) {
        imageStore(occlusion, pixel, uvec4(0));
        return;
    }
    float depth = dot(centre.offset, view.forward), tolerance = 2.0 * pixel_size(depth);

    Sums pooled = Sums(vec4(0.0), vec4(0.0), vec4(0.0));
    const int RADIUS = PATTERN / 2;
    for (int i = 0; i < (PATTERN + 1) * (PATTERN + 1); i++) {
        ivec2 shift = ivec2(i % (PATTERN + 1), i / (PATTERN + 1)) - RADIUS;
        ivec2 neighbour = clamp(pixel + shift, ivec2(0), size - 1);
        SurfacePoint other = surface_point_at(neighbour);
        if (!other.exists || other.is_ground != centre.is_ground) continue;
        // The two ends of a row or column repeat the same pattern position, so each has half the weight.
        vec2 ends = mix(vec2(1.0), vec2(0.5), equal(abs(shift), ivec2(RADIUS)));
        float plane_distance = abs(dot(other.offset - centre.offset, centre.face_normal)) / tolerance;
        float weight = ends.x * ends.y * saturate(1.5 - plane_distance) * smoothstep(0.3, 0.8, dot(centre.face_normal, other.face_normal));
        Sums sum = sums_at(neighbour);
        pooled = Sums(pooled.arriving + weight * sum.arriving, pooled.unblocked + weight * sum.unblocked, pooled.reflected + weight * sum.reflected);
    }

    // A surface that would receive no light anyway counts as unoccluded.
    vec4 ratios = mix(vec4(1.0), min(pooled.arriving / pooled.unblocked, 60000.0), greaterThan(pooled.unblocked, vec4(1e-30)));
    if (centre.is_ground) ratios.w = -1.0;
    vec4 rest = min(vec4(pooled.reflected.rgb / max(pooled.reflected.w, 1e-30), depth / view.weight_distance), 60000.0);
    imageStore(occlusion, pixel, uvec4(packHalf2x16(ratios.xy), packHalf2x16(ratios.zw), packHalf2x16(rest.xy), packHalf2x16(rest.zw)));
}
