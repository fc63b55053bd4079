// The scene as rays see it: a top-level BVH of instances, a bottom-level BVH for each mesh, and a table of primitives.
// src/render/bvh/instances.rs and meshes.rs define the texel layouts.

#include "tracing/bvh.glsl"

#define INSTANCES traced[1]
#define MESHES traced[2]

const uint FIRST_NODE = 3;

vec4 floats_at(usampler2D image, uint index) {
    return uintBitsToFloat(bvh_texel(image, index));
}

// The top-level BVH ends where the table of primitives begins.
uint end_of_instances() {
    return bvh_texel(INSTANCES, 0).w;
}

BvhRay ray_among_instances(vec3 origin, vec3 direction) {
    vec3 scale = floats_at(INSTANCES, 0).xyz, centre = floats_at(INSTANCES, 1).xyz;
    return bvh_ray((origin - centre) * scale, direction * scale);
}

// The centre and the radius of a sphere around all instances.
vec4 bounding_sphere() {
    return floats_at(INSTANCES, 2);
}

struct Instance {
    uint first_node;
    uint first_vertex; // the mesh's BVH ends here
    uint primitive;
    uint flags;        // the TRACE_* bits
};

Instance instance_at(uint index) {
    uvec4 words = bvh_texel(INSTANCES, index + 3);
    return Instance(words.x, words.y, words.z, words.w);
}

bool has(Instance instance, uint flag) {
    return (instance.flags & flag) != 0;
}

// The three rows of the matrix from camera-relative space to the grid of the instance's BVH.
mat3x4 grid_from_offset(uint instance) {
    return mat3x4(floats_at(INSTANCES, instance), floats_at(INSTANCES, instance + 1), floats_at(INSTANCES, instance + 2));
}

// The size of the grid's cells in object space, and in w the instance's priority among coplanar surfaces, from 0 to 1.
vec4 cell_and_priority(uint instance) {
    return floats_at(INSTANCES, instance + 4);
}

vec4 tint_of(uint instance) {
    return floats_at(INSTANCES, instance + 5);
}

// The matrix that takes the instance's normals to world space, but for their length.
mat3 normal_matrix(uint instance) {
    mat3 columns = mat3(grid_from_offset(instance));
    vec3 cell = cell_and_priority(instance).xyz;
    columns = mat3(columns[0] * cell.x, columns[1] * cell.y, columns[2] * cell.z);
    return columns / max(max3(max(max(abs(columns[0]), abs(columns[1])), abs(columns[2]))), 1e-37);
}

// Takes a triangle's geometric normal from the grid to world space.
vec3 face_normal_of(uint instance, vec3 in_grid) {
    vec3 normal = mat3(grid_from_offset(instance)) * (in_grid / max(max3(abs(in_grid)), 1e-30));
    return unit(normal / max(max3(abs(normal)), 1e-30));
}

// Texel `which` of the three vertices: their normal, tangent and UV, or their second UV and colour.
struct Corners {
    uvec4 a, b, c;
};

Corners corners_of(Instance instance, uvec3 indices, uint which) {
    uvec3 at = instance.first_vertex + 2 * indices + which;
    return Corners(bvh_texel(MESHES, at.x), bvh_texel(MESHES, at.y), bvh_texel(MESHES, at.z));
}

mat3 normals_of(Corners first) {
    return mat3(unpack_normal(first.a.x), unpack_normal(first.b.x), unpack_normal(first.c.x));
}

mat3x2 uvs_of(Corners either) {
    return mat3x2(uintBitsToFloat(either.a.zw), uintBitsToFloat(either.b.zw), uintBitsToFloat(either.c.zw));
}

// What a ray must know of a material to go on, without shading it.
struct Optics {
    vec4 color;
    vec3 transmittance; // of one face
    float alpha_cutoff; // negative for a blended surface
    vec3 absorption;
    float metallic;
    float ior;
    float roughness;
    float thickness;
    float f0;           // where it is not metal
};

uint primitive_texel(Instance instance) {
    return end_of_instances() + PRIMITIVE_TEXELS * instance.primitive;
}

Optics optics_of(Instance instance) {
    uint first = primitive_texel(instance);
    vec4 a = floats_at(INSTANCES, first + 1), b = floats_at(INSTANCES, first + 2), c = floats_at(INSTANCES, first + 3);
    return Optics(floats_at(INSTANCES, first), a.rgb, a.w, b.rgb, b.w, c.x, c.y, c.z, c.w);
}

// Samples a low-resolution copy of a map, stored as four RGBA8 texels per BVH texel. `first` is its `ThumbnailPlace`.
vec4 thumbnail(Instance instance, uint first, TriangleHit hit) {
    uvec4 place = bvh_texel(INSTANCES, first);
    vec4 matrix = floats_at(INSTANCES, first + 1);
    uint side = place.y & 0xffffu;
    vec2 uv = uvs_of(corners_of(instance, hit.corners, place.y >> 16)) * hit.weights;
    uv = mat2(matrix.xy, matrix.zw) * uv + uintBitsToFloat(place.zw);
    uvec2 texel = min(uvec2(fract(uv) * side), side - 1);
    uint index = texel.y * side + texel.x;
    return unpackUnorm4x8(bvh_texel(MESHES, place.x + index / 4)[index % 4]);
}

// The optics at one point of a surface, with its maps applied.
Optics optics_at(Instance instance, TriangleHit hit) {
    Optics optics = optics_of(instance);
    [[dont_unroll]] for (uint maps = instance.flags & (TRACE_COLOR_MAP | TRACE_FINISH_MAP); maps != 0; maps &= maps - 1) {
        bool is_color = (maps & TRACE_COLOR_MAP) != 0;
        vec4 texel = thumbnail(instance, primitive_texel(instance) + (is_color ? 4 : 6), hit);
        optics.color *= is_color ? vec4(texel.rgb * texel.rgb, texel.a) : vec4(1.0);
        optics.transmittance *= !is_color ? vec3(1.0) : has(instance, TRACE_CLOSED) ? texel.rgb : texel.rgb * texel.rgb;
        optics.roughness *= is_color ? 1.0 : texel.g;
        optics.metallic *= is_color ? 1.0 : texel.b;
    }
    return optics;
}

// All rays of an invocation share a budget of box tests, which bounds the duration of a submission.
bool within_budget() {
    return boxes_tested < MAX_BOXES_PER_PIXEL;
}
