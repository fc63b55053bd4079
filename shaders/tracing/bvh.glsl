// Stackless traversal of a bounding volume hierarchy (BVH). src/render/bvh/build.rs defines the texel layout.

const uint LEAF = 0x80000000u;

uvec4 bvh_texel(usampler2D bvh, uint index) {
    return texelFetch(bvh, ivec2(index % BVH_WIDTH, index / BVH_WIDTH), 0);
}

// A ray in the BVH's space. The direction is not normalised, so that t remains a world-space distance.
struct BvhRay {
    vec3 origin;
    vec3 direction;
    vec3 inverse_direction;
};

BvhRay bvh_ray(vec3 origin, vec3 direction) {
    return BvhRay(origin, direction, 1.0 / mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20))));
}

// The number of ray-box tests that this invocation has made.
uint boxes_tested = 0;

// Advances `next` past the next leaf whose box the ray hits before `t_max`. Returns the index of that leaf's data, or 0
// if there is none. Each node stores the size of its subtree, so no stack is needed.
uint next_leaf(usampler2D bvh, BvhRay ray, float t_max, inout uint next, uint end) {
    uint leaf = 0;
    while (next < end && leaf == 0) {
        uvec4 box = bvh_texel(bvh, next);
        boxes_tested++;
        vec3 a = (vec3(ivec3(box.xyz << 16) >> 16) - ray.origin) * ray.inverse_direction;
        vec3 b = (vec3(ivec3(box.xyz) >> 16) - ray.origin) * ray.inverse_direction;
        vec3 entries = min(a, b), exits = max(a, b);
        bool hits_box = max(max3(entries), 0.0) <= min(min(exits.x, exits.y), min(exits.z, t_max));
        bool is_leaf = box.w >= LEAF;
        if (hits_box && is_leaf) leaf = next + 1;
        next += hits_box && !is_leaf ? 1 : box.w & ~LEAF;
    }
    return leaf;
}

struct TriangleHit {
    float distance;
    vec3 weights;  // barycentric coordinates
    uvec3 corners; // the vertices' indices
    vec3 normal;   // the geometric normal in the BVH's space, not normalised
};

// The Moeller-Trumbore ray-triangle test (1997), without back-face culling.
bool intersect_triangle(usampler2D bvh, uint leaf, BvhRay ray, float t_max, out TriangleHit hit) {
    uvec4 a = bvh_texel(bvh, leaf), b = bvh_texel(bvh, leaf + 1), c = bvh_texel(bvh, leaf + 2);
    vec3 to_origin = ray.origin - uintBitsToFloat(a.xyz), ab = uintBitsToFloat(b.xyz), ac = uintBitsToFloat(c.xyz);
    vec3 normal = cross(ab, ac), q = cross(ray.direction, to_origin);
    vec3 found = vec3(dot(ac, q), -dot(ab, q), -dot(to_origin, normal)) / dot(ray.direction, normal);
    hit = TriangleHit(found.z, vec3(1.0 - found.x - found.y, found.xy), uvec3(a.w, b.w, c.w), normal);
    // The tolerance keeps rays from slipping between adjacent triangles.
    return all(greaterThanEqual(hit.weights, vec3(-1e-5))) && hit.distance > 0.0 && hit.distance < t_max;
}
