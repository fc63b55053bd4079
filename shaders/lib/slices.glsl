// Distributes the slices of the ray-marched froxels along a ray. The global fog and each volume get an equal number of
// slices, wherever the ray crosses them, so thin mist is resolved as well as a hazy sky. The marching pass and the
// fragment shaders evaluate the same mapping, each for its own ray.

const bool HAS_WORLD_MEDIUM = FOG_MODE == FOG_EXP || FOG_MODE == FOG_HEIGHT;
const int MEDIA = VOLUME_COUNT + (HAS_WORLD_MEDIUM ? 1 : 0);

// Maps the global fog's optical depth monotonically to the range 0 to 1.
float world_progress(float optical_depth) {
    float crowded = view.fog_crowding * min(optical_depth, 1e20);
    return crowded / (1.0 + crowded);
}

// Returns the interval of a ray that holds a volume's slices. A ray that misses the volume gets a very short interval,
// so that its other slices line up with those of neighbouring rays that hit.
vec2 sliced_span(Ray ray, int volume) {
    Ray inside = to_volume_space(ray, view.volumes[volume].volume_from_offset);
    vec3 shrink = 1.0 / (1.0 + 2.0 * view.volumes[volume].margin);
    inside = Ray(inside.origin * shrink, inside.direction * shrink, ray.distance);
    vec2 span = intersect_shape(inside, view.volumes[volume].is_box != 0);
    if (span.y <= span.x) {
        float radius = 0.87 * inversesqrt(max(dot(inside.direction, inside.direction), 1e-30));
        // Slide the interval from the missed edge toward the centre, so that it is continuous between rays.
        float centre = closest_approach(inside), near_miss = radius / (radius + span.x - span.y);
        span = vec2(centre + near_miss * clamp(0.5 * span.x + 0.5 * span.y - centre, -radius, radius));
    }
    span = clamp(span, 0.0, view.froxel_reach);
    return vec2(span.x, max(span.y, span.x * 1.001 + 1e-6 * view.froxel_reach));
}

// Maps `span` to the range 0 to 1, with more slices at the front, which dominates a dense volume's appearance.
float volume_progress(vec2 span, float crowding, float distance) {
    float total = span.y - span.x, covered = clamp(distance - span.x, 0.0, total);
    return covered * (1.0 + crowding * total) / (total * (1.0 + crowding * covered));
}

// Converts the summed progress of all media to a slice coordinate. The last slice is reserved for the background.
float slice_of(float progress) {
    return progress * (view.froxel_slices - 2.0) / max(MEDIA, 1);
}

float slice_at_end_of(Ray ray) {
    float progress = 0.0, distance = min(ray.distance, view.froxel_reach);
    if (HAS_WORLD_MEDIUM) {
        float total = world_progress(optical_depth(ray, 0.0, view.froxel_reach));
        progress = world_progress(optical_depth(ray, 0.0, distance)) / max(total, 1e-30);
    }
    for (int i = 0; i < VOLUME_COUNT; i++) {
        progress += volume_progress(sliced_span(ray, i), view.volumes[i].crowding, distance);
    }
    return slice_of(progress);
}
