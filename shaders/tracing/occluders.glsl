// Traces a ray toward a light, through all that may block or dim it.

struct Occluder {
    bool hits;             // whether the ray hit an opaque surface
    vec3 transmittance;    // of the glass and blended surfaces along the ray
    float distance;        // to the opaque surface, or else to the nearest other one
    uint instance;
    TriangleHit triangle;
};

// Only instances with a bit of `mask` count. Unless `finds_nearest`, the first opaque surface that is found ends the ray.
//
// Glass reflects about as much of the environment toward a surface within or beside it as away from it. So the reflection
// is lost only with `loses_reflection`: for a lamp, and for the ground, whose light comes from one side.
//
// The budget, or lavapipe's loop limit, may end traversal early. Such a ray has passed thousands of boxes or surfaces,
// so it counts as fully occluded.
Occluder trace_occluders(vec3 origin, vec3 direction, float t_max, uint mask, bool finds_nearest, bool loses_reflection) {
    Occluder result = Occluder(false, vec3(1.0), t_max, 0, TriangleHit(0.0, vec3(0.0), uvec3(0), vec3(0.0)));
    vec3 optical_depth = vec3(0.0);
    BvhRay outer = ray_among_instances(origin, direction);
    uint next_instance = FIRST_NODE, end = end_of_instances();
    [[dont_unroll]] while (next_instance < end && within_budget()) {
        uint index = next_leaf(INSTANCES, outer, t_max, next_instance, end);
        if (index == 0) break;
        Instance instance = instance_at(index);
        mat3x4 rows = grid_from_offset(index);
        BvhRay ray = bvh_ray(vec4(origin, 1.0) * rows, vec4(direction, 0.0) * rows);

        uint next = has(instance, mask) ? instance.first_node : instance.first_vertex;
        [[dont_unroll]] while (next < instance.first_vertex && within_budget()) {
            uint leaf = next_leaf(MESHES, ray, t_max, next, instance.first_vertex);
            TriangleHit hit;
            if (leaf == 0 || !intersect_triangle(MESHES, leaf, ray, t_max, hit)) continue;

            vec3 transmittance = vec3(0.0);
            if (!has(instance, TRACE_OPAQUE)) {
                Optics optics = optics_at(instance, hit);
                float alpha = optics.color.a * tint_of(index).a;
                alpha = optics.alpha_cutoff < 0.0 ? saturate(alpha) : step(optics.alpha_cutoff, alpha);
                vec3 passing = optics.transmittance * (1.0 - optics.metallic);
                if (loses_reflection && has(instance, TRACE_GLASS)) {
                    passing *= 1.0 - fresnel_of_index(optics.ior, abs(dot(face_normal_of(index, hit.normal), direction)));
                }
                transmittance = mix(vec3(1.0), passing, alpha);
                // The path length in a solid is the sum of exit distances minus entry distances, in any order.
                if (has(instance, TRACE_CLOSED)) optical_depth += optics.absorption * hit.distance * sign(dot(hit.normal, ray.direction));
            }
            if (max3(transmittance) > 0.01) {
                result.transmittance *= transmittance;
                if (!result.hits && max3(1.0 - transmittance) > 0.0) result.distance = min(result.distance, hit.distance);
                continue;
            }
            result = Occluder(true, result.transmittance, hit.distance, index, hit);
            t_max = hit.distance;
            if (!finds_nearest) {
                next = instance.first_vertex;
                next_instance = end;
            }
        }
        if (next < instance.first_vertex) result.transmittance = vec3(0.0);
    }
    if (next_instance < end) result.transmittance = vec3(0.0);
    result.transmittance *= exp(-max(optical_depth, 0.0));
    return result;
}
