// Closed forms for participating media: extinction, optical depth and ray-volume intersection.

// The media are numbered as the volumes are, and the global fog comes last.
const int WORLD = VOLUME_COUNT;
#define VOLUME(medium) view.volumes[min(medium, VOLUME_SLOTS - 1)]

// Multiplies the medium's density in each channel.
vec3 extinction_of(int medium) {
    return !COLORED_FOG ? vec3(1.0) : medium == WORLD ? view.fog_extinction : VOLUME(medium).extinction;
}

vec3 albedo_of(int medium) {
    return medium == WORLD ? view.fog_albedo.xyz : VOLUME(medium).albedo;
}

float anisotropy_of(int medium) {
    return medium == WORLD ? view.anisotropy : VOLUME(medium).anisotropy;
}

// Returns ln(height fog's density / `fog_density`) at distance `s` along the ray. The clamp prevents overflow far below
// the layer, where the fog is already opaque.
float log_density_ratio(Ray ray, float s) {
    return min(-view.fog_falloff * (view.height_in_fog + height_of(ray.origin) + height_of(ray.direction) * s), 50.0);
}

// The extinction coefficient of the global fog at distance `s` along the ray.
float extinction(Ray ray, float s) {
    if (FOG_MODE == FOG_HEIGHT) return fog_density() * exp(log_density_ratio(ray, s));
    return FOG_MODE == FOG_EXP ? fog_density() : 0.0;
}

// The integral of `extinction` from `near` to `far`. By the Beer-Lambert law, T = exp(-optical depth).
float optical_depth(Ray ray, float near, float far) {
    if (FOG_MODE != FOG_HEIGHT) return extinction(ray, 0.0) * (far - near);
    // The mean density is (1 - exp(-x)) / x times the density at the denser end. That is 0 / 0 for a horizontal ray, so
    // small x uses a Taylor series.
    float x = abs(view.fog_falloff * height_of(ray.direction)) * (far - near);
    float mean = x < 0.03 ? 1.0 - x * (0.5 - x / 6.0) : (1.0 - exp(-x)) / x;
    float thickest = exp(max(log_density_ratio(ray, near), log_density_ratio(ray, far)));
    return min(fog_density() * (far - near) * mean * thickest, 1e30);
}

// Transforms a ray to a volume's local space. Distances along it remain world-space distances.
Ray to_volume_space(Ray ray, mat3x4 volume_from_offset) {
    return Ray(vec4(ray.origin, 1.0) * volume_from_offset, vec4(ray.direction, 0.0) * volume_from_offset, ray.distance);
}

// Returns the entry and exit distances of a volume-space ray in the unit box or sphere. On a miss, exit <= entry.
vec2 intersect_shape(Ray ray, bool is_box) {
    if (is_box) {
        vec3 inverse = 1.0 / mix(ray.direction, vec3(1e-20), lessThan(abs(ray.direction), vec3(1e-20)));
        vec3 middle = -ray.origin * inverse, half_span = 0.5 * abs(inverse);
        return vec2(max3(middle - half_span), -max3(-middle - half_span));
    }
    float length_squared = dot(ray.direction, ray.direction);
    float middle = -dot(ray.origin, ray.direction) / length_squared;
    vec3 closest = ray.origin + middle * ray.direction;
    float half_span = sqrt(max(0.25 - dot(closest, closest), 0.0) / length_squared);
    return vec2(middle - half_span, middle + half_span);
}

// Returns the distance at which a volume-space ray is closest to the shape's centre.
float closest_approach(Ray ray) {
    return -dot(ray.origin, ray.direction) / max(dot(ray.direction, ray.direction), 1e-30);
}

// Returns the entry and exit distances in a volume, clamped to the ray. They are equal on a miss.
vec2 span_in_volume(Ray ray, int volume) {
    Ray inside = to_volume_space(ray, view.volumes[volume].volume_from_offset);
    vec2 span = clamp(intersect_shape(inside, view.volumes[volume].is_box != 0), 0.0, ray.distance);
    return span.y > span.x ? span : vec2(0.0);
}

// The Henyey-Greenstein phase function (1941) times 4 pi, so that isotropic scattering gives 1.
float phase_HG(float cosine, float g) {
    float inverse_root = inversesqrt(max(1.0 + g * g - 2.0 * g * cosine, 1e-8));
    return (1.0 - g * g) * inverse_root * inverse_root * inverse_root;
}

// In one expression, glslang would short-circuit these with a branch, which a constant cannot have.
const bool LIGHT_HAS_NO_CLOSED_FORM = SHAPED || SELF_SHADOW || MIXED_MEDIA;
const bool MARCHES_ALL_LIGHTS = MARCHED && LIGHT_HAS_NO_CLOSED_FORM;

// Whether this light's in-scattering is ray marched per froxel column, instead of integrated per pixel.
bool is_marched(int light) {
    return MARCHES_ALL_LIGHTS || (MARCHED && light < SHADOW_COUNT);
}

// Froxels are the cells of a frustum-aligned grid. For light shafts, this maps a slice coordinate from 0 to 1 to a
// distance from 0 to `froxel_reach`. `froxel_depth` is the inverse.
float froxel_distance(float fraction) {
    return fraction * view.froxel_reach * view.froxel_focus / (view.froxel_focus + (1.0 - fraction) * view.froxel_reach);
}

float froxel_depth(float distance) {
    return distance * (view.froxel_reach + view.froxel_focus) / (view.froxel_reach * (distance + view.froxel_focus));
}
