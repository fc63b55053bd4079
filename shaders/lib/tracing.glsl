// What the two compute passes of occlusion share. Matches src/render/prepare/occlusion.rs.

#include "lib/view.glsl"
#include "lib/bvh.glsl"

layout(set = SET_PASS, binding = PASS_ROUND) uniform Round {
    vec3 bvh_scale;  // with `bvh_centre`, from offsets to the space of the instances' bvh
    uint bvh_end;
    vec3 bvh_centre;
    uint number;      // from 0
} this_round;

// The surfaces that surfaces.frag wrote; the BVH of instances; and the BVHs and textures of their meshes.
layout(set = SET_PASS, binding = PASS_TRACED) uniform usampler2D traced[3];
#define SURFACES traced[0]
#define INSTANCES traced[1]
#define MESHES traced[2]

// Running sums for each pixel. Each sample counts with its weight.
layout(set = SET_PASS, binding = PASS_SUMS, rgba32f) uniform image2D sums[3];

struct Sums {
    vec4 arriving;  // diffuse light that gets there; in w, the same for the specular lobe, as a luminance
    vec4 unblocked; // what would with nothing in the way
    vec4 reflected; // the specular lobe's light from what is in its way; in w, the lobe's weights
};

Sums sums_at(ivec2 pixel) {
    return Sums(imageLoad(sums[0], pixel), imageLoad(sums[1], pixel), imageLoad(sums[2], pixel));
}

// Neighbours take different directions, in a pattern of this side that the filter averages out
// (interleaved sampling, Keller and Heidrich 2001).
const int PATTERN = 4;

struct Start {
    bool exists;
    bool is_ground;
    vec3 offset;
    vec3 normal;
    vec3 face_normal;
    float roughness;
};

Start start_at(ivec2 pixel) {
    uvec4 words = texelFetch(SURFACES, pixel, 0);
    Ray ray = ray_through((vec2(pixel) + 0.5) * view.inverse_size);
    float distance = words.z == 0 ? 1e30 : uintBitsToFloat(words.w) / dot(ray.direction, view.forward);
    float to_ground = (view.ground_height - height_of(ray.origin)) / height_of(ray.direction);
    if (view.ground_opacity > 0.0 && height_of(ray.direction) < 0.0 && to_ground < distance - 0.001 * abs(distance)) {
        return Start(true, true, ray.origin + to_ground * ray.direction, UP, UP, 1.0);
    }
    vec3 offset = ray.origin + distance * ray.direction;
    return Start(words.z != 0, false, offset, unpack_normal(words.x), unpack_normal(words.y), uintBitsToFloat(words.z) - 1.0);
}
