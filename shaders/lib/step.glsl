// Evaluates the media within one step of march.comp.

#include "lib/strides.glsl"

struct Step {
    float far;
    float middle;       // the distance at which lighting is sampled
    vec3 optical_depth;
    vec3 color;         // the media's own colours, in proportion to their optical depths
    vec3 glow;          // the radiance that fires emit in it
    float slice;        // the slice coordinate at `far`
};

// The optical depth of each medium in the latest step, before its `extinction`.
float depths[SLOTS];

// Returns the light on the level surface of a grid. Where the grid is nearly even it has none, and all light counts.
vec3 light_on_level(Volume volume, vec3 position, vec3 offset, vec3 direction) {
    vec3 gradient = gradient_at(volume, position), normal = faceforward(unit(gradient), direction, gradient), sum = view.ambient.xyz;
    float steepness = smoothstep(0.0, 0.004, length(gradient));
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 to_light;
        float arriving = attenuation(i, offset, to_light);
        sum += light_color(i) * (arriving * mix(0.6, max(dot(normal, to_light), 0.0), steepness));
    }
    return sum;
}

// Skips empty space in whole cells, so that neighbouring columns keep sampling at matching positions.
void skip_empty_cells(int volume, float distance, float stored) {
    VolumeCrossing crossing = crossings[volume];
    float cells = floor((distance - crossing.span.x) / crossing.cell - stored);
    if (stored < 0.0 && view.volumes[volume].skips_empty_cells != 0) crossings[volume].empty_until = crossing.span.x + cells * crossing.cell;
}

// Samples a volume that has a transfer function, over `span`. Multiplies `depth` by its share, and returns its colour.
vec3 transfer_through(int index, Ray ray, vec2 span, float shape, inout float depth, inout Step step) {
    Volume volume = view.volumes[index];
    Ray inside = crossings[index].ray;
    float stored = stored_at(volume, inside.origin + span.y * inside.direction);
    vec2 ends = max(vec2(crossings[index].stored, stored), 0.0);
    crossings[index].stored = stored;
    skip_empty_cells(index, span.y, stored);

    vec4 mean = mean_transfer(volume.transfer_row, ends);
    if (volume.is_fire != 0) step.glow += (shape * (span.y - span.x)) * mean.rgb;
    depth *= mean.a;
    float seen_at = 0.5 * (span.x + span.y);
    if (depth > 0.2) {
        // Only the front of a thick step is seen. Lighting it at its middle would draw rings, like the grain of wood.
        vec2 fractions = where_share_is_reached(volume.transfer_row, ends, mean.a * -log(0.5 + 0.5 * exp(-depth)) / depth);
        vec4 front = mean_transfer(volume.transfer_row, mix(ends.xx, ends.yy, fractions));
        if (front.a > 0.0) mean = front;
        step.middle = seen_at = mix(span.x, span.y, fractions.x);
    }
    vec3 color = mean.rgb / max(mean.a, 1e-30);
    if (volume.is_shaded == 0 || depth < 1e-5) return color;
    return color * light_on_level(volume, inside.origin + seen_at * inside.direction, ray.origin + seen_at * ray.direction, ray.direction);
}

Step next_step(Ray ray, float near, float end, int steps_left) {
    float world_step = HAS_WORLD_MEDIUM ? world_step_size(ray, near) : 1e30;
    bool is_in_volume;
    float far = end_of_step(ray, near, end, steps_left, world_step, is_in_volume);

    float world = optical_depth(ray, near, far), middle = 0.5 * (near + far);
    if (FOG_MODE == FOG_HEIGHT && !is_in_volume) middle = min(near + distance_at_depth(ray, near, 0.5 * min(world, 2.0)), far);
    world_depth += world;
    float progress = HAS_WORLD_MEDIUM ? world_progress(world_depth) / progress_at_reach : 0.0;
    if (FOG_NOISE) world *= noise_factor(view.fog_noise, ray.origin + middle * ray.direction, max(min(world_step, far), noise_footprint(middle)));

    depths[WORLD] = min(world, 1e20);
    Step step = Step(far, middle, world * extinction_of(WORLD), depths[WORLD] * extinction_of(WORLD) * view.fog_color, vec3(0.0), 0.0);
    for (int i = 0; i < VOLUME_COUNT; i++) {
        VolumeCrossing crossing = crossings[i];
        progress += volume_progress(crossing.sliced_span, view.volumes[i].crowding, far);
        vec2 overlap = vec2(max(near, crossing.span.x), min(far, crossing.span.y));
        float depth = view.volumes[i].density * max(overlap.y - overlap.x, 0.0);
        vec3 color = view.volumes[i].color;
        if (SHAPED && overlap.y > overlap.x) {
            float at = 0.5 * (overlap.x + overlap.y), spacing = max(volume_step_size(i, near), noise_footprint(at));
            vec3 position = crossing.ray.origin + at * crossing.ray.direction;
            float shape = shape_factor(view.volumes[i], position, ray.origin + at * ray.direction, spacing);
            depth *= shape;
            if (has_transfer(view.volumes[i])) {
                color = transfer_through(i, ray, overlap, shape, depth, step);
            } else if (has_map(view.volumes[i])) {
                float stored = stored_at(view.volumes[i], position);
                depth *= plain_share(view.volumes[i], stored);
                skip_empty_cells(i, at, stored);
            }
        }
        depths[i] = min(depth, 1e20);
        step.optical_depth += depth * extinction_of(i);
        step.color += depths[i] * extinction_of(i) * color;
    }
    step.color /= clamp(step.optical_depth, 1e-30, 1e20);
    step.slice = slice_of(progress);
    return step;
}
