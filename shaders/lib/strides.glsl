// Cuts a ray into steps for march.comp, and finds the fog in each.

// Through the world's fog up to the farthest surface, and again from there to the background. Shafts and
// noise need more than smooth fog does, and height fog spends many below the ground.
const int WORLD_STEPS = SHADOW_COUNT == 0 && !FOG_NOISE ? 32 : FOG_MODE == FOG_HEIGHT ? 72 : 56, BACKGROUND_STEPS = 28;
// At the least, through a volume; and across a spot light's cone or a volume's shadow.
const int VOLUME_STEPS = SHADOW_COUNT > 0 && !HAS_WORLD_MEDIUM ? 48 : 24, BEAM_STEPS = 12;
const bool SHADOWS_FALL_ON_FOG = SCATTER && SELF_SHADOW && MEDIA > 1;
const int SLOTS = VOLUME_COUNT + 1; // an array cannot be empty

// The width of a column at a distance.
float footprint(float distance) {
    return view.column_width * pixel_size(distance);
}

// A ray's way through one volume.
struct Passage {
    Ray ray; // in the volume's space
    vec2 span, sliced_span, shadow_span;
    float cell;
    float clear_until; // its density map is empty up to there
};

Passage passages[SLOTS];
float world_depth = 0.0; // the optical depth of the world's fog so far, without its noise
float progress_at_reach, progress_at_end;

// A stretch of a ray, in a volume's space, that holds all its crossings of that volume's shadows.
vec2 shadow_span(Volume volume, Ray ray) {
    vec2 all = vec2(1e30, 0.0);
    // Unrolled, it would share its tile frames with `fog_shadow`, and keep them in registers for the whole march.
    [[dont_unroll]] for (int i = 0; i < LIGHT_COUNT; i++) {
        TileFrame frame = tile_frame(volume.volume_from_offset, volume.is_box != 0, i);
        Ray along = Ray(ray.origin * frame.axes, ray.direction * frame.axes, 0.0);
        float speed_squared = max(dot(along.direction.xy, along.direction.xy), 1e-30);
        float middle = -dot(along.origin.xy, along.direction.xy) / speed_squared;
        vec3 closest = along.origin + middle * along.direction;
        // A cylinder around the volume, as wide as a lamp's shadow is where the ray passes.
        float radius = (volume.is_box != 0 ? 0.87 : 0.5) * (frame.is_local ? 1.0 + max(closest.z, 0.0) / max(length(frame.lamp), 0.5) : 1.0);
        float reach = sqrt(max(radius * radius - dot(closest.xy, closest.xy), 0.0) / speed_squared);
        vec2 span = clamp(middle + vec2(-reach, reach), 0.0, ray.distance);
        bool is_crossed = span.y > span.x && closest.z + reach * abs(along.direction.z) > -radius;
        if (is_crossed) all = vec2(min(all.x, span.x), max(all.y, span.y));
    }
    return all;
}

void begin_steps(Ray ray) {
    for (int i = 0; i < VOLUME_COUNT; i++) {
        Volume volume = view.volumes[i];
        Ray inside = in_volume(ray, volume.volume_from_offset);
        vec2 shadow = SHADOWS_FALL_ON_FOG ? shadow_span(volume, inside) : vec2(0.0);
        passages[i] = Passage(inside, span_in_volume(ray, i), sliced_span(ray, i), shadow, cell_length(volume, inside), 0.0);
    }
    progress_at_reach = max(world_progress(optical_depth(ray, 0.0, view.froxel_reach)), 1e-30);
    progress_at_end = world_progress(optical_depth(ray, 0.0, ray.distance));
}

// The inverse of `optical_depth`: how far from `near` the world's fog adds `depth`.
float length_of_depth(Ray ray, float near, float depth) {
    float level = depth / max(extinction(ray, near), 1e-30);
    if (FOG_MODE != FOG_HEIGHT) return level;
    float thickening = -view.fog_falloff * height_of(ray.direction), x = min(thickening * level, 1e30);
    return abs(x) < 1e-3 ? level : x > -1.0 ? log(1.0 + x) / thickening : 1e30;
}

// Even steps of `world_progress`, which are short where the fog is thick or near.
float world_stride(Ray ray, float near) {
    float advance = near < view.froxel_reach ? progress_at_reach / WORLD_STEPS : progress_at_end / BACKGROUND_STEPS;
    float before = world_progress(world_depth), after = before + max(advance, 1e-12);
    return after < 1.0 ? length_of_depth(ray, near, (after - before) / ((1.0 - before) * (1.0 - after) * view.fog_crowding)) : 1e30;
}

// Steps grow on the way in, where less and less of each is seen, but never pass over a cell of the map.
float volume_stride(int volume, float near) {
    Passage passage = passages[volume];
    float whole = passage.span.y - passage.span.x;
    float wanted = max(max(view.volumes[volume].stride, 0.03 * (near - passage.span.x)), whole / 200.0);
    return min(min(wanted, whole / VOLUME_STEPS), passage.cell);
}

// The furthest that a step from `near` may go, so that it cuts `span` evenly.
float end_across(vec2 span, float near) {
    bool is_ahead = span.x < span.y && near < span.y * 0.9999;
    return !is_ahead ? 1e30 : near < span.x ? span.x : min(near + (span.y - span.x) / BEAM_STEPS, span.y);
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
    float far_for_light = 1e30;
    for (int i = 0; i < VOLUME_COUNT; i++) {
        Passage passage = passages[i];
        vec4 ends = vec4(passage.span, passage.sliced_span);
        ends = mix(vec4(1e30), ends, greaterThan(ends, vec4(near)));
        far = min(far, min(min(ends.x, ends.y), min(ends.z, ends.w)));
        if (passage.span.x <= near && near < passage.span.y) {
            far = min(far, max(near + volume_stride(i, near), passage.clear_until));
            is_in_volume = true;
        }
        if (SHADOWS_FALL_ON_FOG) far_for_light = min(far_for_light, end_across(passage.shadow_span, near));
    }
    for (int i = 0; SCATTER && LOCAL_LIGHTS && i < LIGHT_COUNT; i++) {
        if (!is_local(i) || !is_marched(i) || light_color(i) == vec3(0.0)) continue;
        // Close to a lamp its light changes quickly. The last term gets past a lamp at the eye.
        vec3 to_origin = ray.origin - view.lights[i].position;
        float to_lamp = length(to_origin + near * ray.direction) + footprint(near) + 1e-3 * view.froxel_focus;
        far_for_light = min(far_for_light, near + 0.25 * to_lamp);
        vec2 cone = span_in_cone(ray, i, to_origin, vec2(0.0, ray.distance));
        if (view.lights[i].cone_scale > 0.0) far_for_light = min(far_for_light, end_across(cone, near));
    }
    if (HAS_WORLD_MEDIUM || is_in_volume) far = min(far, far_for_light);
    // If the steps run short, the last of them grow evenly so as to get there.
    float start = max(near, 1e-4 * end);
    if (steps_left <= view.march_steps / 4) far = max(far, start * pow(end / start, 1.0 / max(steps_left - 1, 1)));
    far = min(max(far, near * 1.00001), end);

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
        progress += volume_progress(passage.sliced_span, view.volumes[i].crowding, far);
        vec2 overlap = vec2(max(near, passage.span.x), min(far, passage.span.y));
        float own = view.volumes[i].density * max(overlap.y - overlap.x, 0.0);
        if (SHAPED && own > 0.0) {
            float at = 0.5 * (overlap.x + overlap.y), spacing = max(volume_stride(i, near), footprint(at));
            vec3 place = passage.ray.origin + at * passage.ray.direction;
            Density density = density_at(view.volumes[i], place, ray.origin + at * ray.direction, spacing);
            own *= density.factor;
            // Empty-space skipping, by whole cells, so that neighbouring columns go on sampling alike.
            float clear_cells = floor((at - passage.span.x) / passage.cell + density.clear_cells);
            if (DENSITY_MAPS && density.clear_cells > 0.0) passages[i].clear_until = passage.span.x + clear_cells * passage.cell;
        }
        depth += own;
        color += min(own, 1e20) * view.volumes[i].color;
    }
    return Step(far, middle, depth, color / clamp(depth, 1e-30, 1e20), slice_of(progress));
}
