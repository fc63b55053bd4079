// The froxels are several pixels wide, which would turn a thin beam into beads and the edge of a shaft into steps. So a
// second pass marches the ray of each pixel at which they are too coarse. This file chooses those pixels.
//
// The pass has two sweeps. The first takes a lattice of every other pixel in both directions. The second takes the pixels
// between those, and marches only where the lattice is too coarse as well.

#include "lib/froxels.glsl"
#include "lib/packing.glsl"

layout(push_constant) uniform Sweep { bool is_lattice; } sweep;

// The ray of a pixel, up to its opaque surface, and what the froxels hold there.
struct FinePixel {
    ivec2 place;
    Ray ray;
    vec4 coarse;
    float weight; // of the marched value in the result
};

// Maps a froxel's value to steps that are about equally visible.
vec4 perceived(vec4 value) {
    return MARCHED ? vec4(sqrt(value.rgb / (value.rgb + 1.0)), 0.0) : sqrt(value);
}

// Compares the froxels around a pixel. Filtering reproduces a gentle slope, but not a bend or a steep one.
float unevenness(vec2 pixel, float w, vec4 centre) {
    vec4 bend = vec4(0.0), slope = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 corner = pixel + view.column_width * (vec2(i & 1, i >> 1) * 2.5 - 1.25);
        vec4 change = perceived(textureLod(froxels, vec3(corner * view.inverse_size, w), 0.0)) - perceived(centre);
        bend += 0.25 * change;
        slope = max(slope, abs(change));
    }
    vec4 sum = abs(bend) + 0.12 * slope;
    return max(max3(sum.rgb), sum.a);
}

// A beam may be so thin that it passes between the columns. Returns 1 if the ray comes near such a stretch of it.
float nearness_to_thin_beam(Ray ray, int light) {
    vec3 axis = -light_backward(light), to_origin = ray.origin - view.lights[light].position;
    float cosine = dot(axis, ray.direction), ahead = dot(to_origin, ray.direction);
    float along_beam = max((dot(to_origin, axis) - cosine * ahead) / max(1.0 - cosine * cosine, 1e-6), 0.0);
    float along_ray = clamp(along_beam * cosine - ahead, 0.0, ray.distance);
    float column = max(view.column_width * abs(pixel_size(along_ray)), 1e-30);
    float radius = along_beam * sqrt(view.lights[light].cone_offset / view.lights[light].cone_scale) / column;
    float miss_distance = length(to_origin + along_ray * ray.direction - along_beam * axis) / column;
    return (1.0 - smoothstep(2.5, 4.0, miss_distance - radius)) * (1.0 - smoothstep(5.0, 8.0, radius));
}

// Interpolates the lattice at a pixel. Returns false if the lattice bends there, or its rays end on another surface.
bool interpolate_lattice(ivec2 place, float ray_length, bool is_wanted, out vec4 value) {
    vec2 fraction = 0.5 * (place & 1);
    ivec2 last = imageSize(columns) - 1 & ~1;
    float interpolated_length = 0.0, bend = 0.0;
    value = vec4(0.0);
    // Each turn takes a corner of the pixel's cell, and its two neighbours on that diagonal.
    [[dont_unroll]] for (int i = 0; i < 4 && is_wanted; i++) {
        ivec2 side = ivec2(i & 1, i >> 1), corner = (place & ~1) + 2 * side, outward = 4 * side - 2;
        uvec4 words = imageLoad(columns, min(corner, last));
        vec4 at_corner = unpack_halves(words.xy);
        vec4 inner = unpack_halves(imageLoad(columns, clamp(corner - outward, ivec2(0), last)).xy);
        vec4 outer = unpack_halves(imageLoad(columns, clamp(corner + outward, ivec2(0), last)).xy);
        vec4 change = abs(perceived(0.5 * (inner + outer)) - perceived(at_corner));
        bend = max(bend, max(max3(change.rgb), MARCHED ? abs(0.5 * (inner.a + outer.a) - at_corner.a) : change.a));

        vec2 weights = mix(1.0 - fraction, fraction, vec2(side));
        value += weights.x * weights.y * at_corner;
        interpolated_length += weights.x * weights.y * abs(uintBitsToFloat(words.w));
    }
    // Along a curve, the error is about a quarter of the bend.
    return is_wanted && 0.25 * bend < view.fine_fog_threshold && abs(interpolated_length - ray_length) < 0.005 * ray_length;
}

// A texel holds the value, the amount of fog that the froxels have there, and the ray's length. A negative length says
// that the froxels are good enough.
void store_fine_fog(FinePixel pixel, vec4 value) {
    float signed_length = max(pixel.ray.distance, 1e-30) * (pixel.weight > 0.0 ? 1.0 : -1.0);
    imageStore(columns, pixel.place, uvec4(packHalf2x16(value.xy), packHalf2x16(value.zw),
                                           packHalf2x16(min(amount_of(pixel.coarse), 65504.0)), floatBitsToUint(signed_length)));
}

// Finds the invocation's pixel. Returns false if it has none in this sweep, or one that needs no march and is now stored.
bool find_pixel_to_march(out FinePixel pixel) {
    ivec2 place = column_of_invocation() * (sweep.is_lattice ? 2 : 1);
    bool follows_lattice = !sweep.is_lattice && view.fine_fog_threshold > 0.0;
    if (any(greaterThanEqual(place, imageSize(columns))) || (follows_lattice && (place & 1) == ivec2(0))) return false;

    Ray ray = ray_of(place);
    bool is_at_far = texelFetch(column_depths, place, 0).r == 0.0;
    if (!is_at_far) ray.distance = max(end_of(place) / WALL_MARGIN, 0.0);
    float w = froxel_w(ray, is_at_far);
    vec4 coarse = filtered_froxels(vec2(place) + 0.5, w);

    float weight = smoothstep(view.fine_fog_threshold, 2.0 * view.fine_fog_threshold, unevenness(vec2(place) + 0.5, w, coarse));
    float near_beam = 0.0;
    for (int i = 0; SCATTER && LOCAL_LIGHTS && i < LIGHT_COUNT; i++) {
        if (view.lights[i].cone_scale > 0.0 && (is_marched(i) || i < SHADOW_COUNT)) near_beam = max(near_beam, nearness_to_thin_beam(ray, i));
        // A column leaves out the last stretch before a wall, which counts for much if a lamp is near.
        float to_lamp = distance(ray.origin + ray.distance * ray.direction, view.lights[i].position);
        if (i < SHADOW_COUNT && is_local(i)) weight = max(weight, 1.0 - smoothstep(0.12, 0.2, to_lamp / max(ray.distance, 1e-30)));
    }
    pixel = FinePixel(place, ray, coarse, view.fine_fog_threshold > 0.0 ? max(weight, near_beam) : 1.0);

    // A thin beam may pass between the lattice's rays too.
    vec4 interpolated;
    bool is_interpolated = interpolate_lattice(place, ray.distance, follows_lattice && pixel.weight > 0.0 && near_beam == 0.0, interpolated);
    if (pixel.weight > 0.0 && !is_interpolated) return true;
    store_fine_fog(pixel, is_interpolated ? interpolated : coarse);
    return false;
}
