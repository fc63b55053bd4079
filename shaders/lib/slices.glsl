// Where the slices of marched froxels lie along a ray. The world's fog and each volume get an equal share
// of them, wherever the ray meets it, so a thin layer of mist has as many as a sky full of haze.
// A column and the pixels around it work this out alike, each for its own ray.

const bool HAS_WORLD_MEDIUM = FOG_MODE == FOG_EXP || FOG_MODE == FOG_HEIGHT;
const int MEDIA = VOLUME_COUNT + (HAS_WORLD_MEDIUM ? 1 : 0);

// Grows with the optical depth of the world's fog, and toward 1.
float world_progress(float optical_depth) {
    float crowded = view.fog_crowding * min(optical_depth, 1e20);
    return crowded / (1.0 + crowded);
}

// The stretch of a ray that holds a volume's slices. A ray that misses the volume has a very short one,
// so that it agrees with its neighbours on all that lies before or behind.
vec2 sliced_span(Ray ray, int volume) {
    Ray inside = in_volume(ray, view.volumes[volume].volume_from_offset);
    vec3 shrink = 1.0 / (1.0 + 2.0 * view.volumes[volume].margin);
    inside = Ray(inside.origin * shrink, inside.direction * shrink, ray.distance);
    vec2 span = crossings_of_shape(inside, view.volumes[volume].is_box != 0);
    if (span.y <= span.x) {
        float radius = 0.87 * inversesqrt(max(dot(inside.direction, inside.direction), 1e-30));
        // From the edge that it just misses toward the centre, so that it never leaps from one ray to the next.
        float centre = closest_approach(inside), near_miss = radius / (radius + span.x - span.y);
        span = vec2(centre + near_miss * clamp(0.5 * span.x + 0.5 * span.y - centre, -radius, radius));
    }
    span = clamp(span, 0.0, view.froxel_reach);
    return vec2(span.x, max(span.y, span.x * 1.001 + 1e-6 * view.froxel_reach));
}

// From 0 to 1 across that stretch: faster at first, where most of what is seen of a thick volume lies.
float volume_progress(vec2 span, float crowding, float distance) {
    float whole = span.y - span.x, covered = clamp(distance - span.x, 0.0, whole);
    return covered * (1.0 + crowding * whole) / (whole * (1.0 + crowding * covered));
}

// From the sum of all shares to a slice, counted from the one at the eye. The very last is the background's.
float slice_of(float progress) {
    return progress * (view.froxel_slices - 2.0) / max(MEDIA, 1);
}

float slice_at_end_of(Ray ray) {
    float progress = 0.0, distance = min(ray.distance, view.froxel_reach);
    if (HAS_WORLD_MEDIUM) {
        float whole = world_progress(optical_depth(ray, 0.0, view.froxel_reach));
        progress = world_progress(optical_depth(ray, 0.0, distance)) / max(whole, 1e-30);
    }
    for (int i = 0; i < VOLUME_COUNT; i++) {
        progress += volume_progress(sliced_span(ray, i), view.volumes[i].crowding, distance);
    }
    return slice_of(progress);
}
