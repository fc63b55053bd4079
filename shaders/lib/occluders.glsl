// Traces a ray through the scene's two-level BVH. src/render/bvh/occluders.rs defines the instance layout.

struct SceneHit {
    bool hits;             // whether the ray hit an opaque surface
    vec3 transmittance;    // of the glass and blended surfaces along the ray
    float distance;
    vec3 normal;
    vec3 albedo;
    float metal_roughness; // negative if the surface is not a metal
};

// Samples a low-resolution copy of the colour map, stored as four RGBA8 texels per BVH texel.
vec4 thumbnail(uint start, uint side, TriangleHit hit) {
    if (side == 0) return vec4(1.0);
    mat3x2 uvs = mat3x2(unpackHalf2x16(hit.corners.x), unpackHalf2x16(hit.corners.y), unpackHalf2x16(hit.corners.z));
    uvec2 texel = min(uvec2(fract(uvs * hit.weights) * side), side - 1);
    uint index = texel.y * side + texel.x;
    vec4 color = unpackUnorm4x8(bvh_texel(MESHES, start + index / 4)[index % 4]);
    return vec4(color.rgb * color.rgb, color.a);
}

// All rays of a pixel share a budget of box tests per round, which bounds the duration of a submission.
bool within_budget() {
    return boxes_tested < MAX_BOXES_PER_PIXEL;
}

// The budget, or lavapipe's loop limit, may end traversal early. Such a ray has passed thousands of boxes or surfaces,
// so it counts as fully occluded.
SceneHit trace(vec3 origin, vec3 direction) {
    SceneHit result = SceneHit(false, vec3(1.0), 1e30, vec3(0.0), vec3(0.0), -1.0);
    vec3 optical_depth = vec3(0.0);
    BvhRay outer = bvh_ray((origin - this_round.bvh_centre) * this_round.bvh_scale, direction * this_round.bvh_scale);
    uint next_instance = 0;
    while (next_instance < this_round.bvh_end && within_budget()) {
        uint instance = next_leaf(INSTANCES, outer, result.distance, next_instance, this_round.bvh_end);
        if (instance == 0) break;
        mat3x4 rows = mat3x4(uintBitsToFloat(bvh_texel(INSTANCES, instance)), uintBitsToFloat(bvh_texel(INSTANCES, instance + 1)),
                             uintBitsToFloat(bvh_texel(INSTANCES, instance + 2)));
        BvhRay ray = bvh_ray(vec4(origin, 1.0) * rows, vec4(direction, 0.0) * rows);
        uvec4 offsets = bvh_texel(INSTANCES, instance + 3); // BVH start and end; thumbnail start and size
        vec4 tint = uintBitsToFloat(bvh_texel(INSTANCES, instance + 4));
        vec4 transmission = uintBitsToFloat(bvh_texel(INSTANCES, instance + 5)); // per face; w is the alpha cutoff
        vec4 absorption = uintBitsToFloat(bvh_texel(INSTANCES, instance + 6)); // w is a metal's roughness

        uint next = offsets.x;
        while (next < offsets.y && within_budget()) {
            uint leaf = next_leaf(MESHES, ray, result.distance, next, offsets.y);
            TriangleHit hit;
            if (leaf == 0 || !intersect_triangle(MESHES, leaf, ray, result.distance, hit)) continue;

            vec4 color = tint * thumbnail(offsets.z, offsets.w, hit);
            float alpha = transmission.w < 0.0 ? saturate(color.a) : step(transmission.w, color.a);
            vec3 transmittance = mix(vec3(1.0), transmission.rgb, alpha);
            if (max3(transmittance) > 0.01) {
                result.transmittance *= transmittance;
                // The path length in a solid is the sum of exit distances minus entry distances, in any order.
                optical_depth += absorption.rgb * hit.distance * sign(dot(hit.normal, ray.direction));
            } else {
                result = SceneHit(true, result.transmittance, hit.distance, mat3(rows) * hit.normal, min(color.rgb, 1.0), absorption.w);
            }
        }
        if (next < offsets.y) result.transmittance = vec3(0.0);
    }
    if (next_instance < this_round.bvh_end) result.transmittance = vec3(0.0);
    result.transmittance *= exp(-max(optical_depth, 0.0));
    result.normal = unit(result.normal / max(max3(abs(result.normal)), 1e-30));
    if (dot(result.normal, direction) > 0.0) result.normal = -result.normal;
    return result;
}
