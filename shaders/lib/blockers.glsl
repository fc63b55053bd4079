// What a ray meets in the whole scene. src/render/tracing/blockers.rs lays out the instances.

struct Blocked {
    bool hits;    // an opaque surface
    vec3 through; // what glass and blended surfaces on the way let pass
    float distance;
    vec3 normal;
    vec3 albedo;
    float metal_roughness; // negative for any other surface
};

// A small copy of the colour map. Its texels are bytes, four to each of the tree's.
vec4 thumbnail(uint start, uint side, TriangleHit hit) {
    if (side == 0) return vec4(1.0);
    mat3x2 uvs = mat3x2(unpackHalf2x16(hit.corners.x), unpackHalf2x16(hit.corners.y), unpackHalf2x16(hit.corners.z));
    uvec2 texel = min(uvec2(fract(uvs * hit.weights) * side), side - 1);
    uint index = texel.y * side + texel.x;
    vec4 color = unpackUnorm4x8(tree_texel(MESHES, start + index / 4)[index % 4]);
    return vec4(color.rgb * color.rgb, color.a);
}

// A pixel's rays share a budget in each round, which bounds the work of a submission.
bool may_trace_on() {
    return boxes_tested < MAX_BOXES_PER_PIXEL;
}

// A ray that is stopped before its end has met thousands of surfaces or boxes, so it lets no light pass. The
// budget may stop it, and so may lavapipe's limit on loops.
Blocked trace(vec3 origin, vec3 direction) {
    Blocked blocked = Blocked(false, vec3(1.0), 1e30, vec3(0.0), vec3(0.0), -1.0);
    vec3 optical_depth = vec3(0.0);
    TreeRay outer = tree_ray((origin - this_round.tree_centre) * this_round.tree_scale, direction * this_round.tree_scale);
    uint next_instance = 0;
    while (next_instance < this_round.tree_end && may_trace_on()) {
        uint instance = next_leaf(INSTANCES, outer, blocked.distance, next_instance, this_round.tree_end);
        if (instance == 0) break;
        mat3x4 rows = mat3x4(uintBitsToFloat(tree_texel(INSTANCES, instance)), uintBitsToFloat(tree_texel(INSTANCES, instance + 1)),
                             uintBitsToFloat(tree_texel(INSTANCES, instance + 2)));
        TreeRay ray = tree_ray(vec4(origin, 1.0) * rows, vec4(direction, 0.0) * rows);
        uvec4 places = tree_texel(INSTANCES, instance + 3); // its tree's start and end, its thumbnail's start and side
        vec4 tint = uintBitsToFloat(tree_texel(INSTANCES, instance + 4));
        vec4 clear = uintBitsToFloat(tree_texel(INSTANCES, instance + 5)); // what passes each face; in w, the cutoff
        vec4 absorption = uintBitsToFloat(tree_texel(INSTANCES, instance + 6)); // in w, a metal's roughness

        uint next = places.x;
        while (next < places.y && may_trace_on()) {
            uint leaf = next_leaf(MESHES, ray, blocked.distance, next, places.y);
            TriangleHit hit;
            if (leaf == 0 || !meets_triangle(MESHES, leaf, ray, blocked.distance, hit)) continue;

            vec4 color = tint * thumbnail(places.z, places.w, hit);
            float alpha = clear.w < 0.0 ? saturate(color.a) : step(clear.w, color.a);
            vec3 through = mix(vec3(1.0), clear.rgb, alpha);
            if (brightest(through) > 0.01) {
                blocked.through *= through;
                // The way through a solid is its exits less its entries, in whatever order they are found.
                optical_depth += absorption.rgb * hit.distance * sign(dot(hit.normal, ray.direction));
            } else {
                blocked = Blocked(true, blocked.through, hit.distance, mat3(rows) * hit.normal, min(color.rgb, 1.0), absorption.w);
            }
        }
        if (next < places.y) blocked.through = vec3(0.0);
    }
    if (next_instance < this_round.tree_end) blocked.through = vec3(0.0);
    blocked.through *= exp(-max(optical_depth, 0.0));
    blocked.normal = unit(blocked.normal / max(brightest(abs(blocked.normal)), 1e-30));
    if (dot(blocked.normal, direction) > 0.0) blocked.normal = -blocked.normal;
    return blocked;
}
