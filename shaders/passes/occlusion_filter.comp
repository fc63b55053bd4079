#version 450
// Pools the sums of one whole pattern of pixels, as far as they lie on one surface, and writes the
// ratios that lib/occlusion.glsl reads.

#include "lib/tracing.glsl"

layout(local_size_x = TRACE_GROUP, local_size_y = TRACE_GROUP) in;

layout(set = SET_PASS, binding = PASS_OCCLUSION, rgba32ui) writeonly uniform uimage2D occlusion;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = textureSize(SURFACES, 0);
    if (any(greaterThanEqual(pixel, size))) return;
    Start own = start_at(pixel);
    if (!own.exists) {
        imageStore(occlusion, pixel, uvec4(0));
        return;
    }
    float depth = dot(own.offset, view.forward), tolerance = 2.0 * pixel_size(depth);

    Sums pooled = Sums(vec4(0.0), vec4(0.0), vec4(0.0));
    const int REACH = PATTERN / 2;
    for (int i = 0; i < (PATTERN + 1) * (PATTERN + 1); i++) {
        ivec2 shift = ivec2(i % (PATTERN + 1), i / (PATTERN + 1)) - REACH;
        ivec2 neighbour = clamp(pixel + shift, ivec2(0), size - 1);
        Start other = start_at(neighbour);
        if (!other.exists || other.is_ground != own.is_ground) continue;
        // The two ends of a row share one place in the pattern.
        vec2 ends = mix(vec2(1.0), vec2(0.5), equal(abs(shift), ivec2(REACH)));
        float apart = abs(dot(other.offset - own.offset, own.face_normal)) / tolerance;
        float weight = ends.x * ends.y * saturate(1.5 - apart) * smoothstep(0.3, 0.8, dot(own.face_normal, other.face_normal));
        Sums sum = sums_at(neighbour);
        pooled = Sums(pooled.arriving + weight * sum.arriving, pooled.unblocked + weight * sum.unblocked, pooled.reflected + weight * sum.reflected);
    }

    // A surface that no light could reach has lost none.
    vec4 shares = mix(vec4(1.0), min(pooled.arriving / pooled.unblocked, 60000.0), greaterThan(pooled.unblocked, vec4(1e-30)));
    if (own.is_ground) shares.w = -1.0;
    vec4 rest = min(vec4(pooled.reflected.rgb / max(pooled.reflected.w, 1e-30), depth / view.weight_distance), 60000.0);
    imageStore(occlusion, pixel, uvec4(packHalf2x16(shares.xy), packHalf2x16(shares.zw), packHalf2x16(rest.xy), packHalf2x16(rest.zw)));
}
