#version 450
// Marches one column of froxels through fog that has no closed form. Each froxel gets the light that is
// scattered toward the eye up to there. With SHAPED it gets T too, and otherwise 1 - T.
//
// No step is jittered and no earlier frame is used. Steps follow what each medium holds instead.

#include "lib/view.glsl"
#include "lib/lights.glsl"
#include "lib/media.glsl"
#include "lib/visibility.glsl"
#include "lib/density.glsl"
#include "lib/slices.glsl"
#include "lib/columns.glsl"
#include "lib/panorama.glsl"
#include "lib/strides.glsl"

// The environment's light, blurred by the phase function, with its first column again after its last.
#define scattered_environment inputs[1]

// Below this T, the rest of the way is left out.
const float OPAQUE = 5e-4;

Ray ray;
// Where a column takes its shadows from, and up to which distance. Past its own wall that is the neighbour
// that sees furthest, as in shafts.comp.
Ray seen;
Visibility visible_at_near;
float turn = 0.0;
vec3 from_environment = vec3(0.0);

Visibility visible_at(float distance) {
    turn = fract(turn + 0.618034);
    return visibility_in_air(seen.origin + min(distance, seen.distance) * seen.direction, turn);
}

// The mean from `near` to `far`. Ripples would show if a shadow's edge counted as a whole step or none.
Visibility mean_visibility(float near, float far) {
    const int FINE_STEPS = SOFT_SHADOWS != 0 ? 1 : 4;
    Visibility at_far, sum = Visibility(0.0);
    // A lamp's beams start narrow, and could lie between the two ends unnoticed. So could any, in a wide volume.
    bool is_long = !HAS_WORLD_MEDIUM && far - near > 4.0 * footprint(far);
    int steps = LOCAL_LIGHTS || is_long ? FINE_STEPS : 1;
    // The ray's very start takes a turn of this loop too, since a second copy of the lookup would spill registers.
    [[dont_unroll]] for (int step = near == 0.0 ? -1 : 0; step < steps; step++) {
        Visibility visible = visible_at(step < 0 ? near : mix(far, near, float(step) / steps));
        if (step < 0) visible_at_near = visible;
        if (step <= 0) at_far = visible;
        sum += (step < 0 ? 0.0 : step == 0 ? 0.5 : 1.0) * visible;
        Visibility change = at_far - visible_at_near;
        if (max3(abs(change[0]) + abs(change[1]) + abs(change[2]) + abs(change[3])) > 0.2) steps = FINE_STEPS;
    }
    sum += 0.5 * visible_at_near;
    visible_at_near = at_far;
    return sum / steps;
}

// The light that fog at `distance` turns toward the eye, for each share of the light from behind that it stops.
vec3 scattered_at(float distance, Visibility visibility) {
    vec3 point = ray.origin + distance * ray.direction, sum = from_environment;
    if (ENVIRONMENT && SELF_SHADOW) sum *= sky_shadow(point);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        if (!is_marched(i)) continue;
        vec3 toward, light = light_color(i) * incident(i, point, visibility, toward);
        // A halo's core is no finer than a column, or it would flicker as the lamp moves between them.
        if (is_local(i)) {
            vec3 to_lamp = view.lights[i].position - point;
            light /= 1.0 + 0.16 * footprint(distance) * footprint(distance) / max(dot(to_lamp, to_lamp), 1e-26);
        }
        sum += light * phase_HG(dot(ray.direction, toward));
    }
    return view.scatter * sum;
}

vec4 stored(vec3 L, float T) {
    return vec4(min(L, 65504.0), SHAPED ? saturate((T - OPAQUE) / (1.0 - OPAQUE)) : 1.0 - T);
}

void main() {
    KEEP_UNIFORMS_UNINLINED;
    ivec3 size = imageSize(froxels);
    ivec2 column = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(column, size.xy))) return;
    ray = ray_of(column);
    float background = ray.distance;
    ray.distance = max(background, view.froxel_reach);
    begin_steps(ray);

    float end = ray.distance, wall = 1e30, slice_past_wall = 0.0;
    Ray deepest;
    visible_at_near = ALL_VISIBLE;
    if (SCATTER && SHADOW_COUNT > 0) {
        ivec2 furthest = deepest_around(column, 2);
        seen = ray_of(column);
        seen.distance = max(end_of(column), 0.0);
        deepest = ray_of(furthest);
        deepest.distance = max(seen.distance, end_of(furthest));
        wall = seen.distance / SHORT_OF_WALL;
        // Pixels only take the light's mean from here, which the way that they see gives best.
        if (!SHAPED) end = min(end, deepest.distance / SHORT_OF_WALL);
    }
    if (SCATTER && ENVIRONMENT) {
        vec2 uv = panorama_uv(ray.direction);
        float width = textureSize(scattered_environment, 0).x;
        uv.x = (0.5 + uv.x * (width - 1.0)) / width;
        // An environment of 1 is as bright as lights of 4, from all round.
        from_environment = 4.0 * view.environment_light * textureLod(scattered_environment, uv, 0.0).rgb;
    }

    vec3 L = vec3(0.0);
    float T = 1.0, near = 0.0, slice_at_near = 0.0;
    ivec3 at_background = ivec3(column, size.z - 1);
    int slice = 0;
    for (int steps_left = view.march_steps; steps_left > 0 && near < end && T > OPAQUE; steps_left--) {
        Step step = next_step(ray, near, near < background ? min(background, end) : end, steps_left);
        float stopped = T * (step.optical_depth < 0.01 ? step.optical_depth * (1.0 - 0.5 * step.optical_depth)
                                                       : 1.0 - exp(-step.optical_depth));
        vec3 light = SHAPED ? step.color : vec3(0.0);
        if (SCATTER) {
            Visibility visibility = SHADOW_COUNT > 0 ? mean_visibility(near, step.far) : ALL_VISIBLE;
            if (stopped > 0.0) light += scattered_at(step.middle, visibility);
        }
        vec4 at_near = stored(L, T);
        if (near <= background && background < step.far) imageStore(froxels, at_background, at_near);
        L += stopped * light;
        T -= stopped;
        // The wall's own pixels read the next slice too, which must not hold the light beyond it.
        if (near < wall) slice_past_wall = ceil(step.slice);
        near = step.far;
        if (near >= wall && (step.slice >= slice_past_wall || near >= view.froxel_reach)) seen = deepest;

        // No surface lies beyond the reach, so the slices that are left end there.
        float slice_at_far = step.slice, last = near < view.froxel_reach ? min(slice_at_far, size.z - 2.0) : size.z - 2.0;
        for (; slice <= last; slice++) {
            float share = saturate((slice - slice_at_near) / max(slice_at_far - slice_at_near, 1e-6));
            imageStore(froxels, ivec3(column, slice), mix(at_near, stored(L, T), share));
        }
        slice_at_near = slice_at_far;
    }
    for (; slice < size.z - 1; slice++) imageStore(froxels, ivec3(column, slice), stored(L, T));
    if (near <= background) imageStore(froxels, at_background, stored(L, T));
}
