#version 450
// Follows one coarse view ray through the shadow maps. Each slice gets, for each light, the share
// of the light scattered up to there that was not blocked.

#include "view.glsl"
#include "lights.glsl"
#include "media.glsl"
#include "shadow.glsl"

layout(local_size_x = SHAFT_GROUP, local_size_y = SHAFT_GROUP) in;
layout(set = SET_SHADOWS, binding = 5, rgba16f) uniform restrict writeonly image3D shafts;

const int SLOTS = VOLUME_COUNT + 1; // an array cannot be empty
vec2 spans[SLOTS];
Ray ray;
mat4 origins = mat4(0.0), directions = mat4(0.0); // the ray in each light's clip space
float T = 1.0;
vec4 scattered = vec4(0.0), unblocked = vec4(0.0);

void march(float near, float far) {
    float depth = world_depth(ray, near, far);
    for (int i = 0; i < VOLUME_COUNT; i++) {
        depth += view.volumes[i].density * max(min(far, spans[i].y) - max(near, spans[i].x), 0.0);
    }
    float stopped = T * (depth < 0.01 ? depth : 1.0 - exp(-depth));
    T -= stopped;

    float middle = 0.5 * (near + far);
    vec3 point = ray.origin + middle * ray.direction;
    vec4 light = vec4(stopped);
    for (int i = 0; i < SHADOW_COUNT; i++) {
        vec3 toward;
        if (is_local(i)) light[i] *= arriving(i, point, toward) * phase(dot(ray.direction, toward));
    }
    // The trace of weight gives a ray that has met no fog or light yet a share to pass on.
    light += 1e-20;
    scattered += light;
    unblocked += light * lights_in_air(origins + middle * directions);
}

void main() {
    ivec3 size = imageSize(shafts);
    ivec2 column = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(column, size.xy))) return;
    ray = ray_through((vec2(column) + 0.5) / vec2(size.xy));
    for (int i = 0; i < VOLUME_COUNT; i++) spans[i] = span_in_volume(ray, i);
    for (int i = 0; i < SHADOW_COUNT; i++) {
        origins[i] = view.shadows[i].map_from_offset * vec4(ray.origin, 1.0);
        directions[i] = view.shadows[i].map_from_offset * vec4(ray.direction, 0.0);
    }

    const int STEPS = 2;
    float near = 0.0;
    for (int slice = 0; slice < size.z - 1; slice++) {
        for (int step = 1; step <= STEPS; step++) {
            float far = shaft_distance((slice + float(step) / STEPS) / (size.z - 1));
            march(near, far);
            near = far;
        }
        imageStore(shafts, ivec3(column, slice), unblocked / scattered);
    }

    // The last slice takes all the way from the scene's far side to the background.
    const int LAST_STEPS = 24;
    float growth = pow(max(view.far / near, 1.0), 1.0 / LAST_STEPS);
    for (int step = 0; step < LAST_STEPS; step++) {
        march(near, near * growth);
        near *= growth;
    }
    imageStore(shafts, ivec3(column, size.z - 1), unblocked / scattered);
}
