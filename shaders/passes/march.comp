#version 450
// Ray marches one froxel column through fog that has no closed form. Each froxel stores the in-scattering between the
// camera and itself. Its alpha is the transmittance T with SHAPED, and 1 - T otherwise.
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
#include "lib/panorama.glsl"
#include "lib/strides.glsl"

// The environment convolved with the phase function. Its first column is repeated at the end, for wrapping.
#define scattered_environment inputs[1]

// Marching ends early below this transmittance.
const float MIN_TRANSMITTANCE = 5e-4;

Ray ray;
// The ray along which shadows are sampled. Beyond the column's own opaque surface, this becomes the ray of the
// neighbour with the farthest surface, as in shafts.comp.
Ray shadow_ray;
Visibility visible_at_near;
float rotation = 0.0;
vec3 from_environment = vec3(0.0);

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

// Returns the radiance scattered toward the camera at `distance`, per unit of opacity (single scattering).
vec3 scattered_at(float distance, Visibility visibility) {
    vec3 point = ray.origin + distance * ray.direction, sum = from_environment;
    if (ENVIRONMENT && SELF_SHADOW) sum *= sky_shadow(point);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        if (!is_marched(i)) continue;
        vec3 to_light, light = light_color(i) * incident(i, point, visibility, to_light);
        // Soften the 1 / r^2 peak to a column's width, or it would flicker as the light moves between columns.
        if (is_local(i)) {
            vec3 light_vector = view.lights[i].position - point;
            light /= 1.0 + 0.16 * footprint(distance) * footprint(distance) / max(dot(light_vector, light_vector), 1e-26);
        }
        sum += light * phase_HG(dot(ray.direction, to_light));
    }
    return view.scatter * sum;
}

vec4 froxel_value(vec3 L, float T) {
    return vec4(min(L, 65504.0), SHAPED ? saturate((T - MIN_TRANSMITTANCE) / (1.0 - MIN_TRANSMITTANCE)) : 1.0 - T);
}

void begin_march(ivec2 column) {
    ray = ray_of(column);
    ray.distance = max(ray.distance, view.froxel_reach);
    begin_steps(ray);
    shadow_ray = ray;
    if (SCATTER && SHADOW_COUNT > 0) shadow_ray.distance = max(end_of(column), 0.0);
    visible_at_near = ALL_VISIBLE;
    if (SCATTER && ENVIRONMENT) {
        vec2 uv = panorama_uv(ray.direction);
        float width = textureSize(scattered_environment, 0).x;
        uv.x = (0.5 + uv.x * (width - 1.0)) / width;
        // A uniform environment of 1 scatters as much as lights whose intensities sum to 4.
        from_environment = 4.0 * view.environment_light * textureLod(scattered_environment, uv, 0.0).rgb;
    }
}

// Adds the fog of one step from `near` to the in-scattering L and the transmittance T.
void integrate(Step step, float near, inout vec3 L, inout float T) {
    float opacity = T * (step.optical_depth < 0.01 ? step.optical_depth * (1.0 - 0.5 * step.optical_depth)
                                                   : 1.0 - exp(-step.optical_depth));
    vec3 light = SHAPED ? step.color : vec3(0.0);
    if (SCATTER) {
        Visibility visibility = SHADOW_COUNT > 0 ? mean_visibility(near, step.far) : ALL_VISIBLE;
        if (opacity > 0.0) light += scattered_at(step.middle, visibility);
    }
    L += opacity * light;
    T -= opacity;
}

#if PER_PIXEL
void main() {
    KEEP_UNIFORMS_UNINLINED;
    ivec2 place = column_of_invocation();
    if (any(greaterThanEqual(place, imageSize(columns)))) return;
    FinePixel pixel = fine_pixel_at(place);
    begin_march(place);
    rotation = interleaved_gradient_noise(vec2(place)) + 0.309017 * view.subframe;

    vec3 L = vec3(0.0);
    float T = 1.0, near = 0.0, end = pixel.weight > 0.0 ? pixel.ray.distance : 0.0;
    for (int steps_left = view.march_steps; steps_left > 0 && near < end && T > MIN_TRANSMITTANCE; steps_left--) {
        Step step = next_step(ray, near, end, steps_left);
        integrate(step, near, L, T);
        near = step.far;
    }
    store_fine_fog(pixel, froxel_value(L, T));
}
#else
void main() {
    KEEP_UNIFORMS_UNINLINED;
    ivec3 size = imageSize(columns);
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

    vec3 L = vec3(0.0);
    float T = 1.0, near = 0.0, slice_at_near = 0.0;
    ivec3 at_background = ivec3(column, size.z - 1);
    int slice = 0;
    for (int steps_left = view.march_steps; steps_left > 0 && near < end && T > MIN_TRANSMITTANCE; steps_left--) {
        Step step = next_step(ray, near, near < background ? min(background, end) : end, steps_left);
        vec4 at_near = froxel_value(L, T);
        if (near <= background && background < step.far) imageStore(columns, at_background, at_near);
        integrate(step, near, L, T);
        // Pixels on the surface also filter the next slice, so it must not include light from behind the surface.
        if (near < wall) slice_past_wall = ceil(step.slice);
        near = step.far;
        if (near >= wall && (step.slice >= slice_past_wall || near >= view.froxel_reach)) shadow_ray = deepest;

        // No surface lies beyond `froxel_reach`, so all remaining slices end there.
        float slice_at_far = step.slice, last = near < view.froxel_reach ? min(slice_at_far, size.z - 2.0) : size.z - 2.0;
        for (; slice <= last; slice++) {
            float fraction = saturate((slice - slice_at_near) / max(slice_at_far - slice_at_near, 1e-6));
            imageStore(columns, ivec3(column, slice), mix(at_near, froxel_value(L, T), fraction));
        }
        slice_at_near = slice_at_far;
    }
    for (; slice < size.z - 1; slice++) imageStore(columns, ivec3(column, slice), froxel_value(L, T));
    if (near <= background) imageStore(columns, at_background, froxel_value(L, T));
}
#endif
