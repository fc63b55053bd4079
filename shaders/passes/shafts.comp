#version 450
// Ray marches one froxel column through the shadow maps, after Wronski's "Volumetric Fog" (2014). Each froxel stores,
// for each light, the unshadowed fraction of the in-scattering between the camera and itself.
//
// A pixel blends nearby columns, and some of those may run on behind the wall that the pixel shows. So a column
// samples only the space that the camera sees, or light from behind the wall would leak in.
// switches: PER_PIXEL

#include "lib/view.glsl"
#include "lib/lights.glsl"
#include "lib/media.glsl"
#include "lib/shadow.glsl"
#include "lib/slices.glsl"
#include "lib/columns.glsl"

// The visible part of a column's ray.
struct ColumnRay {
    mat4 origins, directions; // the ray in each light's clip space
    float end;
};

const int SLOTS = VOLUME_COUNT + 1; // an array cannot be empty
vec2 spans[SLOTS];
Ray ray;
ColumnRay own, deepest; // this column's ray, and that of the neighbour with the farthest surface
float T = 1.0;
vec4 scattered = vec4(0.0), unblocked = vec4(0.0), lit_at_near;

ColumnRay column_ray_of(ivec2 column) {
    Ray ray = ray_of(column);
    ColumnRay column_ray = ColumnRay(mat4(0.0), mat4(0.0), end_of(column));
    for (int i = 0; i < SHADOW_COUNT; i++) {
        column_ray.origins[i] = view.shadows[i].map_from_offset * vec4(ray.origin, 1.0);
        column_ray.directions[i] = view.shadows[i].map_from_offset * vec4(ray.direction, 0.0);
    }
    return column_ray;
}

vec4 lit_at(float distance) {
    mat4 clips = own.origins + distance * own.directions;
    if (PER_PIXEL == 0 && distance > own.end) clips = deepest.origins + distance * deepest.directions;
    vec4 lit = vec4(1.0);
    if (SHADOW_COUNT > 0) lit.x = shadow_bilinear(SHADOW_MAP(0), 0, clips[0]);
    if (SHADOW_COUNT > 1) lit.y = shadow_bilinear(SHADOW_MAP(1), 1, clips[1]);
    if (SHADOW_COUNT > 2) lit.z = shadow_bilinear(SHADOW_MAP(2), 2, clips[2]);
    if (SHADOW_COUNT > 3) lit.w = shadow_bilinear(SHADOW_MAP(3), 3, clips[3]);
    return lit;
}

// Returns the mean visibility over a step. Substeps at shadow edges prevent banding.
vec4 mean_lit(float near, float far) {
    const int FINE_STEPS = 8;
    vec4 lit_at_far, sum = vec4(0.0);
    // A ray that clips a shaft's corner may be lit only between the step's ends. Missing that would serrate its edge.
    int steps = 4;
    [[dont_unroll]] for (int step = 0; step < steps; step++) {
        // In bit-reversed order, the first four samples are evenly spaced.
        vec4 lit = lit_at(mix(far, near, float(bitfieldReverse(uint(step)) >> 29) / FINE_STEPS));
        if (step > 0) sum += lit;
        else lit_at_far = lit;
        if (distance(lit, lit_at_near) > 0.1) steps = FINE_STEPS;
    }
    sum += 0.5 * (lit_at_near + lit_at_far);
    lit_at_near = lit_at_far;
    return sum / steps;
}

void march(float near, float far) {
    float depth = optical_depth(ray, near, far);
    for (int i = 0; i < VOLUME_COUNT; i++) {
        depth += view.volumes[i].density * max(min(far, spans[i].y) - max(near, spans[i].x), 0.0);
    }
    float opacity = T * (depth < 0.01 ? depth : 1.0 - exp(-depth));
    T -= opacity;

    vec3 point = ray.origin + 0.5 * (near + far) * ray.direction;
    vec4 light = vec4(opacity);
    for (int i = 0; i < SHADOW_COUNT; i++) {
        vec3 to_light;
        if (is_local(i)) light[i] *= attenuation(i, point, to_light) * phase_HG(dot(ray.direction, to_light), view.anisotropy);
    }
    // A tiny weight keeps the ratio defined before the ray has met any fog or light.
    light += 1e-30;
    scattered += light;
    unblocked += light * mean_lit(near, far);
}

// The number of steps up to the far side of the scene, and from there to the background.
const float STEPS = 100.0;
const int LAST_STEPS = 24;

void begin_march(ivec2 column) {
    ray = ray_of(column);
    for (int i = 0; i < VOLUME_COUNT; i++) spans[i] = span_in_volume(ray, i);
    own = column_ray_of(column);
    lit_at_near = lit_at(0.0);
    scattered = vec4(1e-30);
    unblocked = 1e-30 * lit_at_near;
}

#if PER_PIXEL
void main() {
    KEEP_UNIFORMS_UNINLINED;
    FinePixel pixel;
    if (!find_pixel_to_march(pixel)) return;
    begin_march(pixel.place);

    float end = own.end, near = 0.0;
    float stride = froxel_depth(min(end, view.froxel_reach)) / (STEPS * STEP_DIVISOR);
    float growth = pow(max(end / view.froxel_reach, 1.0), 1.0 / (LAST_STEPS * STEP_DIVISOR));
    for (int step = 0; step < view.march_steps && near < end; step++) {
        float far = near < view.froxel_reach ? froxel_distance(min(froxel_depth(near) + stride, 1.0001)) : near * growth;
        // A lamp's shadows spread out from it, so equal angles at the lamp resolve them equally well.
        for (int i = 0; LOCAL_LIGHTS && i < SHADOW_COUNT; i++) {
            float to_lamp = distance(ray.origin + near * ray.direction, view.lights[i].position) + 4.0 * abs(pixel_size(near));
            if (is_local(i)) far = min(far, near + 0.025 / STEP_DIVISOR * to_lamp + 1e-5 * view.froxel_focus);
        }
        far = step + 1 < view.march_steps ? min(far, end) : end;
        march(near, far);
        near = far;
    }
    store_fine_fog(pixel, mix(pixel.coarse, unblocked / scattered, pixel.weight));
}
#else
void main() {
    KEEP_UNIFORMS_UNINLINED;
    ivec3 size = imageSize(columns);
    ivec2 column = column_of_invocation();
    if (any(greaterThanEqual(column, size.xy))) return;
    deepest = column_ray_of(deepest_around(column, 1));
    begin_march(column);
    float end = max(max(own.end, deepest.end), 0.0);

    // The steps are divided among the visible slices. The last slice spans from the far side of the scene to the
    // background, in geometrically growing steps.
    int last = size.z - 1;
    int steps_per_slice = int(ceil(STEPS / max(last * froxel_depth(min(end, view.froxel_reach)), 4.0)));
    float growth = pow(max(end / view.froxel_reach, 1.0), 1.0 / LAST_STEPS), near = 0.0;
    for (int slice = 0; slice <= last; slice++) {
        int steps = slice < last ? steps_per_slice : LAST_STEPS;
        for (int step = 1; step <= steps && near < end; step++) {
            float far = min(slice < last ? froxel_distance((slice + float(step) / steps) / last) : near * growth, end);
            march(near, far);
            near = far;
        }
        imageStore(columns, ivec3(column, slice), unblocked / scattered);
    }
}
#endif
