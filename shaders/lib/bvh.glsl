// Follows a ray through a bounding volume hierarchy. src/render/tracing/bvh.rs says how its texels are laid out.

const uint LEAF = 0x80000000u;

uvec4 tree_texel(usampler2D tree, uint index) {
    return texelFetch(tree, ivec2(index % TREE_WIDTH, index / TREE_WIDTH), 0);
}

// In the space of a tree's boxes. The direction is not of length 1, so that distances stay the world's.
struct TreeRay {
    vec3 origin;
    vec3 direction;
    vec3 inverse_direction;
};

TreeRay tree_ray(vec3 origin, vec3 direction) {
    return TreeRay(origin, direction, 1.0 / mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20))));
}

// By this invocation so far.
uint boxes_tested = 0;

// Moves `next` on past the next leaf whose box the ray meets within `reach`, and returns where that
// leaf's texels start; or 0. Each box knows where its subtree ends, so no stack is needed.
uint next_leaf(usampler2D tree, TreeRay ray, float reach, inout uint next, uint end) {
    uint leaf = 0;
    while (next < end && leaf == 0) {
        uvec4 box = tree_texel(tree, next);
        boxes_tested++;
        vec3 a = (vec3(ivec3(box.xyz << 16) >> 16) - ray.origin) * ray.inverse_direction;
        vec3 b = (vec3(ivec3(box.xyz) >> 16) - ray.origin) * ray.inverse_direction;
        vec3 entries = min(a, b), exits = max(a, b);
        bool meets = max(brightest(entries), 0.0) <= min(min(exits.x, exits.y), min(exits.z, reach));
        bool is_leaf = box.w >= LEAF;
        if (meets && is_leaf) leaf = next + 1;
        next += meets && !is_leaf ? 1 : box.w & ~LEAF;
    }
    return leaf;
}

struct TriangleHit {
    float distance;
    vec3 weights;  // of the corners
    uvec3 corners; // what each one carries
    vec3 normal;   // in the tree's space, of any length
};

// Moeller and Trumbore's test (1997), from either side.
bool meets_triangle(usampler2D tree, uint leaf, TreeRay ray, float reach, out TriangleHit hit) {
    uvec4 a = tree_texel(tree, leaf), b = tree_texel(tree, leaf + 1), c = tree_texel(tree, leaf + 2);
    vec3 to_origin = ray.origin - uintBitsToFloat(a.xyz), ab = uintBitsToFloat(b.xyz), ac = uintBitsToFloat(c.xyz);
    vec3 normal = cross(ab, ac), q = cross(ray.direction, to_origin);
    vec3 found = vec3(dot(ac, q), -dot(ab, q), -dot(to_origin, normal)) / dot(ray.direction, normal);
    hit = TriangleHit(found.z, vec3(1.0 - found.x - found.y, found.xy), uvec3(a.w, b.w, c.w), normal);
    // A little overlap keeps rays from slipping between neighbours.
    return all(greaterThanEqual(hit.weights, vec3(-1e-5))) && hit.distance > 0.0 && hit.distance < reach;
}

// A unit vector as a point of an unfolded octahedron (Meyer et al. 2010).
uint pack_normal(vec3 n) {
    n /= abs(n.x) + abs(n.y) + abs(n.z) + 1e-20;
    return packSnorm2x16(n.z >= 0.0 ? n.xy : (1.0 - abs(n.yx)) * (step(0.0, n.xy) * 2.0 - 1.0));
}

vec3 unpack_normal(uint word) {
    vec2 p = unpackSnorm2x16(word);
    float z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3(p - max(-z, 0.0) * (step(0.0, p) * 2.0 - 1.0), z));
}
