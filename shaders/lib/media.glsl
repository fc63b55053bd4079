// How thick the fog is along a ray: the world's fog and the volumes, all in closed form.

// The natural logarithm of height fog's density over `fog_density`, `s` along the ray. The
// limit keeps a ray from far below the layer finite; it is opaque long before that.
float log_density_ratio(Ray ray, float s) {
    return min(-view.fog_falloff * (view.height_in_fog + height_of(ray.origin) + height_of(ray.direction) * s), 50.0);
}

// The density of the world's fog: the share of light that it stops in a unit of length.
float extinction(Ray ray, float s) {
    if (FOG_MODE == FOG_HEIGHT) return fog_density() * exp(log_density_ratio(ray, s));
    return FOG_MODE == FOG_EXP ? fog_density() : 0.0;
}

// The integral of `extinction` from `near` to `far`. By the Beer-Lambert law, T is exp(-that).
float optical_depth(Ray ray, float near, float far) {
    if (FOG_MODE != FOG_HEIGHT) return extinction(ray, 0.0) * (far - near);
    // Measured from the thicker end, the mean density is (1 - exp(-x)) / x of that end's. That is
    // 0 / 0 for a level ray, so a series takes over.
    float x = abs(view.fog_falloff * height_of(ray.direction)) * (far - near);
    float mean = x < 0.03 ? 1.0 - x * (0.5 - x / 6.0) : (1.0 - exp(-x)) / x;
    float thickest = exp(max(log_density_ratio(ray, near), log_density_ratio(ray, far)));
    return min(fog_density() * (far - near) * mean * thickest, 1e30);
}

// A ray in a volume's own space. Distances along it are still the world's.
Ray in_volume(Ray ray, mat3x4 volume_from_offset) {
    return Ray(vec4(ray.origin, 1.0) * volume_from_offset, vec4(ray.direction, 0.0) * volume_from_offset, ray.distance);
}

// Where the line of such a ray enters and leaves the shape. If it misses, the second is not above the first.
vec2 crossings_of_shape(Ray ray, bool is_box) {
    if (is_box) {
        vec3 inverse = 1.0 / mix(ray.direction, vec3(1e-20), lessThan(abs(ray.direction), vec3(1e-20)));
        vec3 middle = -ray.origin * inverse, reach = 0.5 * abs(inverse);
        return vec2(max3(middle - reach), -max3(-middle - reach));
    }
    float speed_squared = dot(ray.direction, ray.direction);
    float middle = -dot(ray.origin, ray.direction) / speed_squared;
    vec3 closest = ray.origin + middle * ray.direction;
    float reach = sqrt(max(0.25 - dot(closest, closest), 0.0) / speed_squared);
    return vec2(middle - reach, middle + reach);
}

// Where it comes closest to the shape's centre.
float closest_approach(Ray ray) {
    return -dot(ray.origin, ray.direction) / max(dot(ray.direction, ray.direction), 1e-30);
}

// Where the ray enters and leaves a volume. The two are equal if it misses.
vec2 span_in_volume(Ray ray, int volume) {
    Ray inside = in_volume(ray, view.volumes[volume].volume_from_offset);
    vec2 span = clamp(crossings_of_shape(inside, view.volumes[volume].is_box != 0), 0.0, ray.distance);
    return span.y > span.x ? span : vec2(0.0);
}

// The phase function of Henyey and Greenstein (1941) times 4 pi, so that even scattering is 1.
float phase_HG(float cosine) {
    float g = view.anisotropy;
    float inverse_root = inversesqrt(max(1.0 + g * g - 2.0 * g * cosine, 1e-8));
    return (1.0 - g * g) * inverse_root * inverse_root * inverse_root;
}

// Whether the light's part in the fog is marched, for each column of froxels, and not worked out for each pixel.
bool is_marched(int light) {
    return MARCHED && (SHAPED || SELF_SHADOW || light < SHADOW_COUNT);
}

// Froxels are the cells of a grid that fills the view's frustum. For shafts, their slices end at distances from
// 0 to `froxel_reach`, as `share` goes from 0 to 1.
float froxel_distance(float share) {
    return share * view.froxel_reach * view.froxel_focus / (view.froxel_focus + (1.0 - share) * view.froxel_reach);
}

float froxel_depth(float distance) {
    return distance * (view.froxel_reach + view.froxel_focus) / (view.froxel_reach * (distance + view.froxel_focus));
}
