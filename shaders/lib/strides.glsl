// Chooses the ray marching steps for march.comp.

// The step counts for the global fog, up to the farthest surface and from there to the background. Shadows and noise
// need more steps than smooth fog, and height fog wastes many below the ground.
const int WORLD_STEPS = SHADOW_COUNT == 0 && !FOG_NOISE ? 32 : FOG_MODE == FOG_HEIGHT ? 72 : 56, BACKGROUND_STEPS = 28;
// The minimum step counts through a volume, and across a spot light's cone or a volume's shadow.
const int VOLUME_STEPS = SHADOW_COUNT > 0 && !HAS_WORLD_MEDIUM ? 48 : 24, BEAM_STEPS = 12;
const bool SHADOWS_FALL_ON_FOG = SCATTER && SELF_SHADOW && MEDIA > 1;
const int SLOTS = VOLUME_COUNT + 1; // an array cannot be empty

// Returns the world-space width of the ray's column at `distance`.
float footprint(float distance) {
    return (PER_PIXEL == 1 ? 1.0 : view.column_width) * pixel_size(distance);
}

// Where only some pixels are marched, they must not show finer noise than the froxels around them.
float noise_footprint(float distance) {
    return view.fine_fog_threshold > 0.0 ? view.column_width * pixel_size(distance) : footprint(distance);
}

// The marching state for one volume.
struct VolumeCrossing {
    Ray ray;           // in the volume's space
    vec2 span, sliced_span, shadow_span;
    float cell;
    float empty_until; // the density map is empty up to this distance
    float stored;      // the map's value where the last step ended, if the volume has a transfer function
};

VolumeCrossing crossings[SLOTS];
float world_depth = 0.0; // the global fog's optical depth so far, without noise
float progress_at_reach, progress_at_end;

// Returns an interval of a volume-space ray that bounds its crossings of the volume's shadows from all lights.
vec2 shadow_span(Volume volume, Ray ray) {
    vec2 bounds = vec2(1e30, 0.0);
    // If unrolled, the loop would share its tile frames with `fog_shadow`, and hold them in registers throughout.
    [[dont_unroll]] for (int i = 0; i < LIGHT_COUNT; i++) {
        TileFrame frame = tile_frame(volume.volume_from_offset, volume.is_box != 0, i);
        Ray along = Ray(ray.origin * frame.axes, ray.direction * frame.axes, 0.0);
        float length_squared = max(dot(along.direction.xy, along.direction.xy), 1e-30);
        float middle = -dot(along.origin.xy, along.direction.xy) / length_squared;
        vec3 closest = along.origin + middle * along.direction;
        // Bound the shadow by a cylinder. For a local light, use the shadow's width where the ray passes.
        float radius = (volume.is_box != 0 ? 0.87 : 0.5) * (frame.is_local ? 1.0 + max(closest.z, 0.0) / max(length(frame.light_position), 0.5) : 1.0);
        float half_span = sqrt(max(radius * radius - dot(closest.xy, closest.xy), 0.0) / length_squared);
        vec2 span = clamp(middle + vec2(-half_span, half_span), 0.0, ray.distance);
        bool is_crossed = span.y > span.x && closest.z + half_span * abs(along.direction.z) > -radius;
        if (is_crossed) bounds = vec2(min(bounds.x, span.x), max(bounds.y, span.y));
    }
    return bounds;
}

void begin_steps(Ray ray) {
    for (int i = 0; i < VOLUME_COUNT; i++) {
        Volume volume = view.volumes[i];
        Ray inside = to_volume_space(ray, volume.volume_from_offset);
        vec2 shadow = SHADOWS_FALL_ON_FOG ? shadow_span(volume, inside) : vec2(0.0);
        vec2 span = span_in_volume(ray, i);
        float stored = has_transfer(volume) ? stored_at(volume, inside.origin + span.x * inside.direction) : 0.0;
        crossings[i] = VolumeCrossing(inside, span, sliced_span(ray, i), shadow, cell_length(volume, inside), 0.0, stored);
    }
    progress_at_reach = max(world_progress(optical_depth(ray, 0.0, view.froxel_reach)), 1e-30);
    progress_at_end = world_progress(optical_depth(ray, 0.0, ray.distance));
}

// The inverse of `optical_depth`: the distance from `near` over which the global fog accumulates `depth`.
float distance_at_depth(Ray ray, float near, float depth) {
    float level = depth / max(extinction(ray, near), 1e-30);
    if (FOG_MODE != FOG_HEIGHT) return level;
    float thickening = -view.fog_falloff * height_of(ray.direction), x = min(thickening * level, 1e30);
    return abs(x) < 1e-3 ? level : x > -1.0 ? log(1.0 + x) / thickening : 1e30;
}

// The steps are uniform in `world_progress`, so they are short where the fog is dense or near the camera.
float world_step_size(Ray ray, float near) {
    float advance = near < view.froxel_reach ? progress_at_reach / WORLD_STEPS : progress_at_end / BACKGROUND_STEPS;
    float before = world_progress(world_depth), after = before + max(advance / STEP_DIVISOR, 1e-12);
    return after < 1.0 ? distance_at_depth(ray, near, (after - before) / ((1.0 - before) * (1.0 - after) * view.fog_crowding)) : 1e30;
}

// The step size grows with depth into the volume, as transmittance falls, but never exceeds one density map cell.
float volume_step_size(int volume, float near) {
    VolumeCrossing crossing = crossings[volume];
    float span_length = crossing.span.y - crossing.span.x;
    float wanted = max(max(view.volumes[volume].stride, 0.03 * (near - crossing.span.x)), span_length / 200.0);
    return min(min(wanted, span_length / VOLUME_STEPS), crossing.cell) / STEP_DIVISOR;
}

// Returns the farthest end of a step from `near` that still divides `span` into BEAM_STEPS steps.
float max_step_end(vec2 span, float near) {
    bool is_ahead = span.x < span.y && near < span.y * 0.9999;
    return !is_ahead ? 1e30 : near < span.x ? span.x : min(near + (span.y - span.x) / (BEAM_STEPS * STEP_DIVISOR), span.y);
}

// Returns where the step from `near` ends. `world_step` is the size that the global fog asks for.
float end_of_step(Ray ray, float near, float end, int steps_left, float world_step, out bool is_in_volume) {
    float far = min(near + world_step, near < view.froxel_reach ? min(view.froxel_reach, end) : end);
    is_in_volume = false;
    float far_for_light = 1e30;
    for (int i = 0; i < VOLUME_COUNT; i++) {
        VolumeCrossing crossing = crossings[i];
        vec4 ends = vec4(crossing.span, crossing.sliced_span);
        ends = mix(vec4(1e30), ends, greaterThan(ends, vec4(near)));
        far = min(far, min(min(ends.x, ends.y), min(ends.z, ends.w)));
        if (crossing.span.x <= near && near < crossing.span.y) {
            far = min(far, max(near + volume_step_size(i, near), crossing.empty_until));
            is_in_volume = true;
        }
        if (SHADOWS_FALL_ON_FOG) far_for_light = min(far_for_light, max_step_end(crossing.shadow_span, near));
    }
    for (int i = 0; SCATTER && LOCAL_LIGHTS && i < LIGHT_COUNT; i++) {
        if (!is_local(i) || !is_marched(i) || light_color(i) == vec3(0.0)) continue;
        // Take shorter steps near a local light. The last term ensures progress when the light is at the camera.
        vec3 to_origin = ray.origin - view.lights[i].position;
        float light_distance = length(to_origin + near * ray.direction) + footprint(near) + 1e-3 * view.froxel_focus;
        far_for_light = min(far_for_light, near + (i < SHADOW_COUNT ? 0.18 : 0.25) / STEP_DIVISOR * light_distance);
        vec2 cone = span_in_cone(ray, i, to_origin, vec2(0.0, ray.distance));
        if (view.lights[i].cone_scale > 0.0) far_for_light = min(far_for_light, max_step_end(cone, near));
    }
    if (HAS_WORLD_MEDIUM || is_in_volume) far = min(far, far_for_light);
    // When few steps remain, grow them geometrically so that the march still reaches `end`.
    float start = max(near, 1e-4 * end);
    if (steps_left <= view.march_steps / 4) far = max(far, start * pow(end / start, 1.0 / max(steps_left - 1, 1)));
    return min(max(far, near * 1.00001), end);
}
