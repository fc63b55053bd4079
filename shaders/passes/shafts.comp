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

layout(local_size_x = FROXEL_GROUP, local_size_y = FROXEL_GROUP) in;
layout(set = SET_PASS, binding = PASS_FROXELS, rgba16f) uniform restrict writeonly image3D froxels;
layout(set = SET_PASS, binding = PASS_COLUMN_DEPTHS) uniform sampler2D column_depths;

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
    Ray ray = ray_through((vec2(column) + 0.5) / vec2(imageSize(froxels).xy));
    Sight sight = Sight(mat4(0.0), mat4(0.0), view.far);
    for (int i = 0; i < SHADOW_COUNT; i++) {
        sight.origins[i] = view.shadows[i].map_from_offset * vec4(ray.origin, 1.0);
        sight.directions[i] = view.shadows[i].map_from_offset * vec4(ray.direction, 0.0);
    }
    vec2 start = (view.clip_from_offset * vec4(ray.origin, 1.0)).zw;
    vec2 rate = (view.clip_from_offset * vec4(ray.direction, 0.0)).zw;
    float depth = texelFetch(column_depths, column, 0).r;
    // A little short, since a shadow map cannot tell one side of a wall from the other.
    if (depth > 0.0) sight.end = 0.97 * (start.x - depth * start.y) / (depth * rate.y - rate.x);
    return sight;
}

vec4 lit_at(float distance) {
    mat4 clips = own.origins + distance * own.directions;
    if (distance > own.end) clips = deepest.origins + distance * deepest.directions;
    return shadows_in_air(clips);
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
    ivec3 size = imageSize(froxels);
    ivec2 column = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(column, size.xy))) return;
    ray = ray_through((vec2(column) + 0.5) / vec2(size.xy));
    for (int i = 0; i < VOLUME_COUNT; i++) spans[i] = span_in_volume(ray, i);

    ivec2 furthest = column;
    for (int i = 0; i < 9; i++) {
        ivec2 other = clamp(column + ivec2(i % 3, i / 3) - 1, ivec2(0), size.xy - 1);
        if (texelFetch(column_depths, other, 0).r < texelFetch(column_depths, furthest, 0).r) furthest = other;
    }
    own = sight_of(column);
    deepest = sight_of(furthest);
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
