// Cuts a ray into steps for march.comp, and finds the fog in each.

#include "quirks/limits_loops.glsl"

#define MOST_STEPS affordable_steps(1500)
// Through the world's fog up to the farthest surface, and again from there to the background.
// Height fog spends many below the ground, and shafts need the rest.
const int WORLD_STEPS = FOG_MODE == FOG_HEIGHT && SHADOW_COUNT > 0 ? 88 : 56, BACKGROUND_STEPS = 32;
const int SLOTS = VOLUME_COUNT + 1; // an array cannot be empty

// The width of a column at a distance.
float footprint(float distance) {
    return view.column_width * pixel_size(distance);
}

// A ray's way through one volume.
struct Passage {
    Volume volume;
    Ray ray; // in the volume's space
    vec2 span, sliced_span;
    float cell;
    float clear_until; // its density map is empty up to there
};

Passage passages[SLOTS];
float world_depth = 0.0; // the optical depth of the world's fog so far, without its noise
float progress_at_reach, progress_at_end;

void begin_steps(Ray ray) {
    for (int i = 0; i < VOLUME_COUNT; i++) {
        Volume volume = view.volumes[i];
        Ray inside = in_volume(ray, volume.volume_from_offset);
        passages[i] = Passage(volume, inside, span_in_volume(ray, i), sliced_span(ray, i), cell_length(volume, inside), 0.0);
    }
    progress_at_reach = max(world_progress(optical_depth(ray, 0.0, view.froxel_reach)), 1e-30);
    progress_at_end = world_progress(optical_depth(ray, 0.0, ray.distance));
}

// The inverse of `optical_depth`: how far from `near` the world's fog adds `depth`.
float length_of_depth(Ray ray, float near, float depth) {
    float level = depth / max(extinction(ray, near), 1e-30);
    if (FOG_MODE != FOG_HEIGHT) return level;
    float thickening = -view.fog_falloff * ray.direction.y, x = min(thickening * level, 1e30);
    return abs(x) < 1e-3 ? level : x > -1.0 ? log(1.0 + x) / thickening : 1e30;
}

// Even steps of `world_progress`, which are short where the fog is thick or near.
float world_stride(Ray ray, float near) {
    float advance = near < view.froxel_reach ? progress_at_reach / WORLD_STEPS : progress_at_end / BACKGROUND_STEPS;
    float before = world_progress(world_depth), after = before + max(advance, 1e-12);
    return after < 1.0 ? length_of_depth(ray, near, (after - before) / ((1.0 - before) * (1.0 - after) * view.fog_crowding)) : 1e30;
}

// Steps grow on the way in, where less and less of each is seen, but never pass over a cell of the map.
float volume_stride(Passage passage, float near) {
    float whole = passage.span.y - passage.span.x;
    float wanted = max(max(passage.volume.stride, 0.03 * (near - passage.span.x)), whole / 200.0);
    return min(min(wanted, whole / 24.0), passage.cell);
}

struct Step {
    float far;
    float middle; // where it is lit
    float optical_depth;
    vec3 color;
    float slice;  // at `far`
};

Step next_step(Ray ray, float near, float end, int steps_left) {
    float stride = HAS_WORLD_MEDIUM ? world_stride(ray, near) : 1e30;
    float far = min(near + stride, near < view.froxel_reach ? min(view.froxel_reach, end) : end);
    bool is_in_volume = false;
    for (int i = 0; i < VOLUME_COUNT; i++) {
        Passage passage = passages[i];
        vec4 ends = vec4(passage.span, passage.sliced_span);
        ends = mix(vec4(1e30), ends, greaterThan(ends, vec4(near)));
        far = min(far, min(min(ends.x, ends.y), min(ends.z, ends.w)));
        if (passage.span.x <= near && near < passage.span.y) {
            far = min(far, max(near + volume_stride(passage, near), passage.clear_until));
            is_in_volume = true;
        }
    }
    // Close to a lamp its light changes quickly.
    for (int i = 0; SCATTER && LOCAL_LIGHTS && i < LIGHT_COUNT; i++) {
        float to_lamp = distance(view.lights[i].position, ray.origin + near * ray.direction);
        if (is_local(i) && is_marched(i) && (HAS_WORLD_MEDIUM || is_in_volume)) far = min(far, near + 0.25 * (to_lamp + footprint(near)));
    }
    // If the steps run short, the last of them grow evenly so as to get there.
    float growth = steps_left > MOST_STEPS / 4 ? 1.00001 : pow(end / max(near, 1e-4 * end), 1.0 / max(steps_left - 1, 1));
    far = min(max(far, near * growth), end);

    float world = optical_depth(ray, near, far), middle = 0.5 * (near + far);
    if (FOG_MODE == FOG_HEIGHT && !is_in_volume) middle = min(near + length_of_depth(ray, near, 0.5 * min(world, 2.0)), far);
    vec3 point = ray.origin + middle * ray.direction;
    world_depth += world;
    float progress = HAS_WORLD_MEDIUM ? world_progress(world_depth) / progress_at_reach : 0.0;
    if (FOG_NOISE) world *= noise_factor(view.fog_noise, point, max(min(stride, far), footprint(middle)));

    float depth = world;
    vec3 color = min(world, 1e20) * view.fog_color;
    for (int i = 0; i < VOLUME_COUNT; i++) {
        Passage passage = passages[i];
        progress += volume_progress(passage.sliced_span, passage.volume.crowding, far);
        float own = passage.volume.density * max(min(far, passage.span.y) - max(near, passage.span.x), 0.0);
        if (SHAPED && own > 0.0) {
            float stride = volume_stride(passage, near);
            vec3 place = passage.ray.origin + middle * passage.ray.direction;
            Density density = density_at(passage.volume, place, point, max(stride, footprint(middle)));
            own *= density.factor;
            // Empty-space skipping, by whole cells, so that neighbouring columns go on sampling alike.
            float clear_cells = floor((middle - passage.span.x) / passage.cell + density.clear_cells);
            if (DENSITY_MAPS && density.clear_cells > 0.0) passages[i].clear_until = passage.span.x + clear_cells * passage.cell;
        }
        depth += own;
        color += min(own, 1e20) * passage.volume.color;
    }
    return Step(far, middle, depth, color / clamp(depth, 1e-30, 1e20), slice_of(progress));
}
