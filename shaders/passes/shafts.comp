#version 450
// Marches one column of froxels through the shadow maps, after Wronski's "Volumetric Fog" (2014).
// Each froxel gets, for each light, the share of the light scattered up to there that was not blocked.
//
// A pixel mixes the columns around it, which meet a wall sooner or later than it does. So a column
// takes only air that the eye sees, and never the daylight on the other side.

#include "lib/view.glsl"
#include "lib/lights.glsl"
#include "lib/media.glsl"
#include "lib/shadow.glsl"
#include "lib/columns.glsl"

// The part of a column that is in view.
struct Sight {
    mat4 origins, directions; // its ray in each light's clip space
    float end;
};

const int SLOTS = VOLUME_COUNT + 1; // an array cannot be empty
vec2 spans[SLOTS];
Ray ray;
Sight own, deepest; // of this column, and of the neighbour that sees furthest
float T = 1.0;
vec4 scattered = vec4(0.0), unblocked = vec4(0.0), lit_at_near;

Sight sight_of(ivec2 column) {
    Ray ray = ray_of(column);
    Sight sight = Sight(mat4(0.0), mat4(0.0), end_of(column));
    for (int i = 0; i < SHADOW_COUNT; i++) {
        sight.origins[i] = view.shadows[i].map_from_offset * vec4(ray.origin, 1.0);
        sight.directions[i] = view.shadows[i].map_from_offset * vec4(ray.direction, 0.0);
    }
    return sight;
}

vec4 lit_at(float distance) {
    mat4 clips = own.origins + distance * own.directions;
    if (distance > own.end) clips = deepest.origins + distance * deepest.directions;
    vec4 lit = vec4(1.0);
    if (SHADOW_COUNT > 0) lit.x = shadow_in_air(SHADOW_MAP(0), 0, clips[0]);
    if (SHADOW_COUNT > 1) lit.y = shadow_in_air(SHADOW_MAP(1), 1, clips[1]);
    if (SHADOW_COUNT > 2) lit.z = shadow_in_air(SHADOW_MAP(2), 2, clips[2]);
    if (SHADOW_COUNT > 3) lit.w = shadow_in_air(SHADOW_MAP(3), 3, clips[3]);
    return lit;
}

// The mean from `near` to `far`. Ripples would show if a shadow's edge counted as a whole step or none.
vec4 mean_lit(float near, float far) {
    const int FINE_STEPS = 8;
    vec4 lit_at_far, sum = vec4(0.0);
    int steps = 1;
    [[dont_unroll]] for (int step = 0; step < steps; step++) {
        vec4 lit = lit_at(mix(far, near, float(step) / FINE_STEPS));
        if (step > 0) sum += lit;
        else lit_at_far = lit;
        if (distance(lit_at_far, lit_at_near) > 0.1) steps = FINE_STEPS;
    }
    sum += 0.5 * (lit_at_near + lit_at_far);
    lit_at_near = lit_at_far;
    return sum / steps;
}

void march(float near, float far) {
    float depth = optical_depth(ray, near, far);
    for (int i = 0; i < VOLUME_COUNT; i++) {
        depth += view.volumes[i].density * max(min(far, spans[i].y) - max(near, spans[i].x), 0.0);
    }
    float stopped = T * (depth < 0.01 ? depth : 1.0 - exp(-depth));
    T -= stopped;

    vec3 point = ray.origin + 0.5 * (near + far) * ray.direction;
    vec4 light = vec4(stopped);
    for (int i = 0; i < SHADOW_COUNT; i++) {
        vec3 toward;
        if (is_local(i)) light[i] *= attenuation(i, point, toward) * phase_HG(dot(ray.direction, toward));
    }
    // The trace of weight gives a ray that has met no fog or light yet a share to pass on.
    light += 1e-30;
    scattered += light;
    unblocked += light * mean_lit(near, far);
}

void main() {
    KEEP_UNIFORMS_UNINLINED;
    ivec3 size = imageSize(froxels);
    ivec2 column = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(column, size.xy))) return;
    ray = ray_of(column);
    for (int i = 0; i < VOLUME_COUNT; i++) spans[i] = span_in_volume(ray, i);

    own = sight_of(column);
    deepest = sight_of(deepest_around(column, 1));
    float end = max(max(own.end, deepest.end), 0.0);
    lit_at_near = lit_at(0.0);
    scattered = vec4(1e-30);
    unblocked = 1e-30 * lit_at_near;

    // The steps are shared among the slices in view. The last slice takes all the way from the
    // scene's far side to the background, in steps that grow.
    const float STEPS = 100.0;
    const int LAST_STEPS = 24;
    int last = size.z - 1;
    int steps_a_slice = int(ceil(STEPS / max(last * froxel_depth(min(end, view.froxel_reach)), 4.0)));
    float growth = pow(max(end / view.froxel_reach, 1.0), 1.0 / LAST_STEPS), near = 0.0;
    for (int slice = 0; slice <= last; slice++) {
        int steps = slice < last ? steps_a_slice : LAST_STEPS;
        for (int step = 1; step <= steps && near < end; step++) {
            float far = min(slice < last ? froxel_distance((slice + float(step) / steps) / last) : near * growth, end);
            march(near, far);
            near = far;
        }
        imageStore(froxels, ivec3(column, slice), unblocked / scattered);
    }
}
