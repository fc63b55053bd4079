// Reads the G-buffer that surfaces.frag writes: the surface at each pixel, from which that pixel's rays start.

layout(set = SET_PASS, binding = PASS_TRACED) uniform usampler2D traced[3];
#define SURFACES traced[0]

struct SurfacePoint {
    bool exists;
    bool is_ground;
    bool is_glass;
    bool is_metal;
    vec3 offset;
    vec3 normal;
    vec3 face_normal;
    float roughness;
};

SurfacePoint surface_point_at(ivec2 pixel, bool with_ground) {
    uvec4 words = texelFetch(SURFACES, pixel, 0);
    Ray ray = ray_through((vec2(pixel) + 0.5) * view.inverse_size);
    float distance = words.z == 0 ? 1e30 : uintBitsToFloat(words.w) / dot(ray.direction, view.forward);
    float to_ground = distance_to_ground(ray);
    if (with_ground && to_ground < distance - 0.001 * abs(distance)) {
        vec3 offset = ray.origin + to_ground * ray.direction;
        return SurfacePoint(ground_opacity_at(offset) > 0.0, true, false, false, offset, UP, UP, 1.0);
    }
    float roughness = uintBitsToFloat(words.z);
    return SurfacePoint(words.z != 0, false, roughness < 0.0, (words.y & 1) != 0, ray.origin + distance * ray.direction,
                        unpack_normal(words.x), unpack_normal(words.y), abs(roughness) - 1.0);
}

// The place of an invocation in its workgroup's square of pixels. Any eight consecutive ones form a compact block.
ivec2 place_in_group() {
    uint thread = gl_LocalInvocationIndex;
    return ivec2(thread % 4 + thread / 32 * 4, thread / 4 % TRACE_GROUP);
}
