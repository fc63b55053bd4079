#version 450
// Ray marches one froxel column through fog that has no closed form. Each froxel stores the in-scattering between the
// camera and itself. Its alpha is the mean transmittance T with SHAPED, and 1 - T otherwise.
//
// There is no jitter and no temporal accumulation. Instead, the step size adapts to each medium.
// switches: PER_PIXEL

#include "lib/view.glsl"
#include "lib/lights.glsl"
#include "lib/media.glsl"
#include "lib/visibility.glsl"
#include "lib/density.glsl"
#include "lib/slices.glsl"
#include "lib/columns.glsl"
#include "lib/step.glsl"
#include "lib/in_scattering.glsl"

// Marching ends early below this transmittance.
const float MIN_TRANSMITTANCE = 5e-4;

Ray ray;
// The ray along which shadows are sampled. Beyond the column's own opaque surface, this becomes the ray of the
// neighbour with the farthest surface, as in shafts.comp.
Ray shadow_ray;
Visibility visible_at_near;
float rotation = 0.0;

Visibility visible_at(float distance) {
    rotation = fract(rotation + 0.618034);
    return visibility_in_medium(shadow_ray.origin + min(distance, shadow_ray.distance) * shadow_ray.direction, rotation);
}

// Returns the mean visibility over a step. A substep that holds a shadow's edge is taken again in finer ones, which
// prevents banding. Soft shadows need none.
Visibility mean_visibility(float near, float far) {
    const int FINE_STEPS = SOFT_SHADOWS != 0 ? 1 : 4 + 4 * PER_PIXEL;
    const float MAX_CHANGE = PER_PIXEL == 1 ? 0.02 : 0.2;
    // A narrow shaft could fall between the step's ends, near a local light or in a long step through a volume.
    bool is_long = !HAS_WORLD_MEDIUM && far - near > 4.0 * view.column_width * pixel_size(far);
    int end = FINE_STEPS * (SOFT_SHADOWS == 0 && (LOCAL_LIGHTS || is_long) ? 4 : 1 + PER_PIXEL), fine_until = 0;
    Visibility sum = Visibility(0.0);
    // Starting at -1 samples the ray's origin, because a second inlined copy of the lookup would spill registers.
    [[dont_unroll]] for (int at = near == 0.0 ? -1 : 0; at < end;) {
        int stride = at < fine_until ? 1 : FINE_STEPS;
        Visibility visible = visible_at(mix(near, far, float(at + stride) / end)), change = visible - visible_at_near;
        if (stride > 1 && max3(abs(change[0]) + abs(change[1]) + abs(change[2]) + abs(change[3])) > MAX_CHANGE) {
            fine_until = at + stride;
            continue;
        }
        if (at >= 0) sum += stride * (visible - 0.5 * change);
        visible_at_near = visible;
        at += stride;
    }
    return sum / end;
}

// So that the march may end early, T is stored as 0 from MIN_TRANSMITTANCE down.
vec3 stored_transmittance(vec3 T) {
    return saturate((T - MIN_TRANSMITTANCE) / (1.0 - MIN_TRANSMITTANCE));
}

vec4 froxel_value(vec3 L, vec3 T) {
    return vec4(min(L, 65504.0), SHAPED ? grey(stored_transmittance(T)) : 1.0 - grey(T));
}

void begin_march(ivec2 column) {
    ray = ray_of(column);
    ray.distance = max(ray.distance, view.froxel_reach);
    begin_steps(ray);
    shadow_ray = ray;
    if (SCATTER && SHADOW_COUNT > 0) shadow_ray.distance = max(end_of(column), 0.0);
    visible_at_near = ALL_VISIBLE;
    if (SCATTER && ENVIRONMENT) look_up_environment(ray.direction);
}

// Adds the fog of one step from `near` to the in-scattering L and the transmittance T.
void integrate(Step step, float near, inout vec3 L, inout vec3 T) {
    vec3 depth = step.optical_depth;
    bvec3 is_thin = lessThan(depth, vec3(0.01));
    vec3 opacity = T * mix(1.0 - exp(-depth), depth * (1.0 - 0.5 * depth), is_thin);
    vec3 light = SHAPED ? step.color : vec3(0.0);
    if (SCATTER) {
        Visibility visibility = SHADOW_COUNT > 0 ? mean_visibility(near, step.far) : ALL_VISIBLE;
        if (grey(opacity) > 0.0) light += in_scattering_at(ray, step, visibility);
    }
    L += opacity * light;
    if (TRANSFER_FUNCTIONS) L += step.glow * mix(opacity / max(depth, 0.01), T, is_thin);
    T -= opacity;
}

#if PER_PIXEL
void main() {
    KEEP_UNIFORMS_UNINLINED;
    FinePixel pixel;
    if (!find_pixel_to_march(pixel)) return;
    begin_march(pixel.place);
    rotation = interleaved_gradient_noise(vec2(pixel.place)) + 0.309017 * view.subframe;

    vec3 L = vec3(0.0), T = vec3(1.0);
    float near = 0.0, end = pixel.ray.distance;
    for (int steps_left = view.march_steps; steps_left > 0 && near < end && max3(T) > MIN_TRANSMITTANCE; steps_left--) {
        Step step = next_step(ray, near, end, steps_left);
        integrate(step, near, L, T);
        near = step.far;
    }
    store_fine_fog(pixel, mix(pixel.coarse, froxel_value(L, T), pixel.weight));
}
#else
// The second column is for the second set of slices, which shaped fog of a colour has.
mat2x4 froxel_of(vec3 L, vec3 T) {
    return mat2x4(froxel_value(L, T), vec4(stored_transmittance(T), 0.0));
}

void store_froxel(ivec2 column, int slice, mat2x4 froxel) {
    imageStore(columns, ivec3(column, slice), froxel[0]);
    if (SHAPED && COLORED_FOG) imageStore(columns, ivec3(column, slice + int(view.froxel_slices)), froxel[1]);
}

void main() {
    KEEP_UNIFORMS_UNINLINED;
    ivec3 size = ivec3(imageSize(columns).xy, view.froxel_slices);
    ivec2 column = column_of_invocation();
    if (any(greaterThanEqual(column, size.xy))) return;
    begin_march(column);

    float background = ray_of(column).distance, end = ray.distance, wall = 1e30, slice_past_wall = 0.0;
    Ray deepest;
    if (SCATTER && SHADOW_COUNT > 0) {
        ivec2 furthest = deepest_around(column, 2);
        deepest = ray_of(furthest);
        deepest.distance = max(shadow_ray.distance, end_of(furthest));
        wall = shadow_ray.distance / WALL_MARGIN;
        // Without SHAPED, pixels use only the mean in-scattering, so average it over the visible part of the ray.
        if (!SHAPED) end = min(end, deepest.distance / WALL_MARGIN);
    }

    vec3 L = vec3(0.0), T = vec3(1.0);
    float near = 0.0, slice_at_near = 0.0;
    int slice = 0;
    for (int steps_left = view.march_steps; steps_left > 0 && near < end && max3(T) > MIN_TRANSMITTANCE; steps_left--) {
        Step step = next_step(ray, near, near < background ? min(background, end) : end, steps_left);
        mat2x4 at_near = froxel_of(L, T);
        if (near <= background && background < step.far) store_froxel(column, size.z - 1, at_near);
        integrate(step, near, L, T);
        // Pixels on the surface also filter the next slice, so it must not include light from behind the surface.
        if (near < wall) slice_past_wall = ceil(step.slice);
        near = step.far;
        if (near >= wall && (step.slice >= slice_past_wall || near >= view.froxel_reach)) shadow_ray = deepest;

        // No surface lies beyond `froxel_reach`, so all remaining slices end there.
        float slice_at_far = step.slice, last = near < view.froxel_reach ? min(slice_at_far, size.z - 2.0) : size.z - 2.0;
        for (; slice <= last; slice++) {
            float fraction = saturate((slice - slice_at_near) / max(slice_at_far - slice_at_near, 1e-6));
            mat2x4 at_far = froxel_of(L, T);
            store_froxel(column, slice, mat2x4(mix(at_near[0], at_far[0], fraction), mix(at_near[1], at_far[1], fraction)));
        }
        slice_at_near = slice_at_far;
    }
    for (; slice < size.z - 1; slice++) store_froxel(column, slice, froxel_of(L, T));
    if (near <= background) store_froxel(column, size.z - 1, froxel_of(L, T));
}
#endif
