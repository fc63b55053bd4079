#version 450
// Projects each splat of one copy of a capture to an ellipse on the screen (EWA splatting, Zwicker et al. 2001), gives it its
// colour and its fog, and lists it for the sort.

#include "lib/view.glsl"

vec2 fog_pixel;
#define FOG_PIXEL fog_pixel
#include "lib/lights.glsl"
#include "lib/fog.glsl"
#include "lib/atmosphere.glsl"
#include "lib/color_space.glsl"
#include "splats/projected.glsl"

layout(local_size_x = SPLAT_GROUP) in;
layout(set = SET_PASS, binding = PASS_PROJECTED, rgba32ui) uniform restrict writeonly uimage2D projected;
// src/scene/capture.rs packs these.
layout(set = SET_PASS, binding = PASS_SOURCE) restrict readonly buffer Capture { uint words[]; };
layout(set = SET_PASS, binding = PASS_TARGET) restrict writeonly buffer Target { uvec2 items[]; };

// Matches src/render/splats/pass.rs.
layout(push_constant) uniform ProjectionConstants {
    mat3x4 offset_from_capture; // three rows
    vec4 tint;
    vec4 eye;                   // in the capture's space; with a w of 0, the direction to an orthographic camera
    vec2 size;                  // of the view, in pixels
    uint first;                 // the index of the first splat among those of the view
    uint count;
    uint step;                  // from one splat that is drawn to the next; above 1 only in the viewer's drafts
    uint rank;
    float antialiasing;         // the variance of the trainer's filter, or 0
    uint is_linear;
} pushed;

const int TERMS = (SPLAT_DEGREE + 1) * (SPLAT_DEGREE + 1);
const int SHAPE_WORDS = 7, COLOR_WORDS = (3 * TERMS + 1) / 2;
// Trainers widen every splat by this variance, in square pixels, so that none falls between the pixels.
const float LOW_PASS = 0.3;
// A splat far outside the picture takes the shape that it would have here, in normalised device coordinates.
const float JACOBIAN_MARGIN = 1.3;

mat3 rotation_of(vec4 q) {
    mat3 cross_product = mat3(0.0, q.z, -q.y, -q.z, 0.0, q.x, q.y, -q.x, 0.0);
    return mat3(1.0) + 2.0 * (q.w * cross_product + cross_product * cross_product);
}

vec3 color_toward(vec3 direction, uint start) {
    float x = direction.x, y = direction.y, z = direction.z;
    // The real spherical harmonics, with the trainers' signs.
    float basis[16] = float[](0.28209479,
        -0.48860251 * y, 0.48860251 * z, -0.48860251 * x,
        1.0925484 * x * y, -1.0925484 * y * z, 0.31539157 * (3.0 * z * z - 1.0), -1.0925484 * x * z, 0.54627422 * (x * x - y * y),
        0.59004359 * y * (y * y - 3.0 * x * x), 2.8906114 * x * y * z, 0.4570458 * y * (1.0 - 5.0 * z * z),
        0.37317633 * z * (5.0 * z * z - 3.0), 0.4570458 * x * (1.0 - 5.0 * z * z), 1.4453057 * z * (x * x - y * y),
        0.59004359 * x * (3.0 * y * y - x * x));
    vec3 color = vec3(0.5);
    // Three words hold two terms.
    for (int term = 0; term < TERMS; term += 2) {
        uint at = start + 3 * term / 2;
        vec2 middle = unpackHalf2x16(words[at + 1]);
        color += basis[term] * vec3(unpackHalf2x16(words[at]), middle.x);
        if (term + 1 < TERMS) color += basis[term + 1] * vec3(middle.y, unpackHalf2x16(words[at + 2]));
    }
    return max(color, 0.0);
}

uint pack_halves(float first, float second) {
    return packHalf2x16(min(vec2(first, second), 65504.0));
}

void main() {
    KEEP_UNIFORMS_UNINLINED;
    if (gl_GlobalInvocationID.x >= pushed.count) return;
    uint index = pushed.first + gl_GlobalInvocationID.x, start = gl_GlobalInvocationID.x * pushed.step * (SHAPE_WORDS + COLOR_WORDS);
    vec3 centre = uintBitsToFloat(uvec3(words[start], words[start + 1], words[start + 2]));
    vec4 opacity_and_scale = vec4(unpackSnorm2x16(words[start + 3]), unpackSnorm2x16(words[start + 4]));
    mat3 rotation = rotation_of(normalize(vec4(unpackSnorm2x16(words[start + 5]), unpackSnorm2x16(words[start + 6]))));
    // A splat takes the volume of those that are skipped too.
    vec3 scale = exp(32.0 * opacity_and_scale.yzw + (pushed.step > 1 ? log(float(pushed.step)) / 3.0 : 0.0));

    vec3 offset = vec4(centre, 1.0) * pushed.offset_from_capture;
    vec4 clip = view.clip_from_offset * vec4(offset, 1.0);
    vec3 place = clip.xyz / clip.w;
    vec2 pixel = (0.5 * place.xy + 0.5) * pushed.size, held = clamp(place.xy, -JACOBIAN_MARGIN, JACOBIAN_MARGIN);

    // The rows of the matrix from the splat's own unit Gaussian to pixels. The covariance is their products.
    mat4 rows = transpose(view.clip_from_offset);
    mat3 axes = transpose(mat3(pushed.offset_from_capture)) * rotation;
    vec3 u = (0.5 * pushed.size.x / clip.w) * ((rows[0].xyz - held.x * rows[3].xyz) * axes) * scale;
    vec3 v = (0.5 * pushed.size.y / clip.w) * ((rows[1].xyz - held.y * rows[3].xyz) * axes) * scale;
    float low_pass = pushed.antialiasing > 0.0 ? pushed.antialiasing : LOW_PASS;
    // Written so, the determinant of a long thin splat does not cancel.
    float own_determinant = dot(cross(u, v), cross(u, v)), variance_x = dot(u, u) + low_pass;
    float determinant = own_determinant + low_pass * (variance_x + dot(v, v));
    float steepness = sqrt(variance_x / determinant);
    vec3 shape = sqrt(0.5 / log(2.0)) * vec3(inversesqrt(variance_x), -steepness * dot(u, v) / variance_x, steepness);
    float opacity = 2.0 * opacity_and_scale.x * pushed.tint.a * (pushed.antialiasing > 0.0 ? sqrt(own_determinant / determinant) : 1.0);

    float radius = cutoff_radius(opacity);
    vec2 reach = vec2(radius / shape.x, half_height(shape, radius));
    bool is_seen = clip.w > 0.0 && place.z >= 0.0 && place.z <= 1.0 && radius > 0.0 && determinant < 1e37
                && all(lessThan(abs(pixel - 0.5 * pushed.size), 0.5 * pushed.size + reach));
    // Positive floats sort as their bits do. The key has three bytes, so z is rounded up to 18 significant bits.
    uint key = floatBitsToUint(1.0) - floatBitsToUint(abs(place.z)) >> 6;
    float z = uintBitsToFloat(floatBitsToUint(1.0) - (key << 6));
    // The sort drops an item with the largest key.
    items[index] = uvec2(is_seen ? key : ~0u, index);
    if (!is_seen) return;

    vec3 color = vec3(0.0), S = vec3(0.0);
    Fog fog = NO_FOG;
    Ray ray = ray_to(offset);
    if (!SEEN_BY_LIGHT) {
        S = color_toward(unit(centre * pushed.eye.w - pushed.eye.xyz), start + SHAPE_WORDS);
        if (GAMMA != (pushed.is_linear == 0)) S = GAMMA ? encode_extended_srgb(S) : decode_srgb(S);
        S *= pushed.tint.rgb;
        fog_pixel = clamp(pixel, vec2(0.5), pushed.size - 0.5);
        fog = fog_along(ray, offset);
        color = GAMMA ? fog.T * S + fog.L : encode_extended_srgb(fog.T * S + fog.L);
    }
    uvec2 encoded = pack_encoded(vec4(color, opacity), MAX_SPLAT_OPACITY);
    ivec2 texel = texel_at(SPLAT_TEXELS * index);
    imageStore(projected, texel, uvec4(floatBitsToUint(vec3(pixel, z)), encoded.x));
    imageStore(projected, texel + ivec2(1, 0), uvec4(floatBitsToUint(shape), encoded.y));
    if (!SPLAT_DETAILS) return;

    // The normal is that of the plane of the two longest axes, on the side of the eye.
    vec3 normal = scale.x <= min(scale.y, scale.z) ? cross(axes[1], axes[2]) : cross(axes[0], scale.y < scale.z ? axes[2] : axes[1]);
    normal = faceforward(unit(normal), ray.direction, normal);
    imageStore(projected, texel + ivec2(2, 0), uvec4(pack_halves(S.r, S.g), pack_halves(S.b, fog.L.r), pack_halves(fog.L.g, fog.L.b), pushed.rank));
    imageStore(projected, texel + ivec2(3, 0), uvec4(packUnorm2x16(fog.T.rg), packUnorm2x16(vec2(fog.T.b, 0.5 * normal.x + 0.5)),
                                                     packUnorm2x16(0.5 * normal.yz + 0.5), floatBitsToUint(ray.distance)));
}
