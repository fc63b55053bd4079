// Finds the next surface that a line of sight meets.

// Surfaces whose distances differ by less than this fraction count as coplanar.
const float COPLANAR = 5e-5;

struct Query {
    vec3 origin;
    vec3 direction;
    float t_min;     // compared with the hits' keys
    float t_max;
    uint mask;       // only instances with one of these bits count
    uvec2 just_left; // two instances that the ray starts on, and meets again only beyond `t_clear`
    float t_clear;
    uint far_side;   // unless this is 0, only the back of this primitive, counted from 1, or of an open solid counts
};

struct SceneHit {
    uint instance; // 0 for a miss
    uint leaf;
    float key;     // the distance, less a bias that puts coplanar surfaces in the order in which they are drawn
    bool is_back;
    TriangleHit triangle;
};

SceneHit closest_hit(Query query) {
    SceneHit nearest = SceneHit(0, 0, query.t_max, false, TriangleHit(query.t_max, vec3(0.0), uvec3(0), vec3(0.0)));
    BvhRay outer = ray_among_instances(query.origin, query.direction);
    float origin_bias = COPLANAR * length(query.origin), t_max = query.t_max;
    uint next_instance = FIRST_NODE, end = end_of_instances();
    [[dont_unroll]] while (next_instance < end && within_budget()) {
        uint index = next_leaf(INSTANCES, outer, t_max, next_instance, end);
        if (index == 0) break;
        Instance instance = instance_at(index);
        bool is_wanted = has(instance, query.mask);
        uint culled = instance.flags;
        if (query.far_side != 0) {
            is_wanted = is_wanted && (instance.primitive + 1 == query.far_side || !has(instance, TRACE_CLOSED));
            culled = TRACE_CULLS_FRONT;
        }
        if (!is_wanted) continue;

        mat3x4 rows = grid_from_offset(index);
        BvhRay ray = bvh_ray(vec4(query.origin, 1.0) * rows, vec4(query.direction, 0.0) * rows);
        float priority = cell_and_priority(index).w;
        float t_clear = index == query.just_left.x || index == query.just_left.y ? query.t_clear : -1e30;
        uint next = instance.first_node;
        [[dont_unroll]] while (next < instance.first_vertex && within_budget()) {
            uint leaf = next_leaf(MESHES, ray, t_max, next, instance.first_vertex);
            TriangleHit hit;
            if (leaf == 0 || !intersect_triangle(MESHES, leaf, ray, t_max, hit)) continue;
            bool is_back = dot(hit.normal, ray.direction) > 0.0;
            float bias = origin_bias + COPLANAR * hit.distance, key = hit.distance - priority * bias;
            bool is_culled = (culled & (is_back ? TRACE_CULLS_BACK : TRACE_CULLS_FRONT)) != 0;
            if (is_culled || key <= query.t_min || key >= nearest.key || hit.distance <= t_clear) continue;
            nearest = SceneHit(index, leaf, key, is_back, hit);
            t_max = key + bias;
        }
    }
    return nearest;
}
