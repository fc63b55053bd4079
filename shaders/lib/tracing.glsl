// Code shared by occlusion.comp and occlusion_filter.comp. Matches src/render/tracing/prepare.rs.

#include "lib/view.glsl"
#include "lib/bvh.glsl"

layout(set = SET_PASS, binding = PASS_ROUND) uniform Round {
    vec3 bvh_scale; // with `bvh_centre`, maps camera-relative positions to the top-level BVH's space
    uint bvh_end;
    vec3 bvh_centre;
    uint number;    // the index of this round, from 0
} this_round;

// The G-buffer from surfaces.frag, the top-level BVH of instances, and the meshes' BVHs and thumbnails.
layout(set = SET_PASS, binding = PASS_TRACED) uniform usampler2D traced[3];
#define SURFACES traced[0]
#define INSTANCES traced[1]
#define MESHES traced[2]

// The weighted sums of each pixel's samples, accumulated over the rounds.
layout(set = SET_PASS, binding = PASS_SUMS, rgba32f) uniform image2D sums[3];

struct Sums {
    vec4 arriving;  // diffuse light with occlusion; w is the luminance of the direct specular light
    vec4 unblocked; // the same without occlusion
    vec4 reflected; // specular light that bounced off occluders; w is the sum of the specular weights
};

Sums sums_at(ivec2 pixel) {
    return Sums(imageLoad(sums[0], pixel), imageLoad(sums[1], pixel), imageLoad(sums[2], pixel));
}

// Interleaved sampling (Keller and Heidrich 2001): the pixels of each PATTERN x PATTERN block trace different
// directions, and the filter pass averages them.
const int PATTERN = 4;

struct SurfacePoint {
    bool exists;
    bool is_ground;
    vec3 offset;
    vec3 normal;
    vec3 face_normal;
    float roughness;
};

SurfacePoint surface_point_at(ivec2 pixel) {
    uvec4 words = texelFetch(SURFACES, pixel, 0);
    Ray ray = ray_through((vec2(pixel) + 0.5) * view.inverse_size);
    float distance = words.z == 0 ? 1e30 : uintBitsToFloat(words.w) / dot(ray.direction, view.forward);
    float to_ground = (view.ground_height - height_of(ray.origin)) / height_of(ray.direction);
    if (view.ground_opacity > 0.0 && height_of(ray.direction) < 0.0 && to_ground < distance - 0.001 * abs(distance)) {
        return SurfacePoint(true, true, ray.origin + to_ground * ray.direction, UP, UP, 1.0);
    }
    vec3 offset = ray.origin + distance * ray.direction;
    return SurfacePoint(words.z != 0, false, offset, unpack_normal(words.x), unpack_normal(words.y), uintBitsToFloat(words.z) - 1.0);
}
