#version 450
// Marches one column of froxels through the shadow maps, after Wronski's "Volumetric Fog" (2014).
// Each froxel gets, for each light, the share of the light scattered up to there that was not blocked.

#include "lib/view.glsl"
#include "lib/lights.glsl"
#include "lib/media.glsl"
#include "lib/shadow.glsl"

layout(local_size_x = FROXEL_GROUP, local_size_y = FROXEL_GROUP) in;
layout(set = SET_PASS, binding = PASS_FROXELS, rgba16f) uniform restrict writeonly image3D froxels;

const int SLOTS = VOLUME_COUNT + 1; // an array cannot be empty
vec2 spans[SLOTS];
Ray ray;
mat4 origins = mat4(0.0), directions = mat4(0.0); // the ray in each light's clip space
float T = 1.0;
vec4 scattered = vec4(0.0), unblocked = vec4(0.0);

void march(float near, float far) {
    float depth = optical_depth(ray, near, far);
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
        if (is_local(i)) light[i] *= attenuation(i, point, toward) * phase_HG(dot(ray.direction, toward));
    }
    // The trace of weight gives a ray that has met no fog or light yet a share to pass on.
    light += 1e-20;
    scattered += light;
    unblocked += light * shadows_in_air(origins + middle * directions);
}

void main() {
    ivec3 size = imageSize(froxels);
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
            float far = froxel_distance((slice + float(step) / STEPS) / (size.z - 1));
            march(near, far);
            near = far;
        }
        imageStore(froxels, ivec3(column, slice), unblocked / scattered);
    }

    // The last slice takes all the way from the scene's far side to the background.
    const int LAST_STEPS = 24;
    float growth = pow(max(view.far / near, 1.0), 1.0 / LAST_STEPS);
    for (int step = 0; step < LAST_STEPS; step++) {
        march(near, near * growth);
        near *= growth;
    }
    imageStore(froxels, ivec3(column, size.z - 1), unblocked / scattered);
}
