// The surface at a fragment of a mesh or a sprite: its interpolated attributes, and their screen-space derivatives.
// tracing/hit_surface.glsl has the same for a ray's hit.

// Two switches change the shader's interface. FULL adds the optional vertex attributes and features, and MSAA adds
// centroid inputs.

#extension GL_EXT_control_flow_attributes : require

#define MESH_FRAGMENT
#if FULL
#define READS_OPAQUE_DEPTH
#endif
#include "lib/view.glsl"
#include "lib/brdf.glsl"
#include "lib/maps.glsl"
#include "lib/lights.glsl"
#include "lib/fog.glsl"
#include "lib/atmosphere.glsl"
#include "lib/visibility.glsl"
#include "lib/depth.glsl"
#include "lib/blend.glsl"
#include "quirks/centroid_perspective.glsl"
#include "quirks/interpolates_unsnapped.glsl"
#if FULL
#include "lib/environment.glsl"
#include "lib/refraction_view.glsl"
#endif

layout(location = 0) in vec4 centre_offset_and_u;
layout(location = 1) in vec4 centre_normal_and_v;
#if MSAA
// Centroid inputs are never extrapolated outside the triangle. Derivatives still use the pixel-centre inputs.
layout(location = 13) centroid in vec4 centroid_offset_and_u;
layout(location = 14) centroid in vec4 centroid_normal_and_v;
#define offset_and_u CENTROID(centroid_offset_and_u)
#define normal_and_v CENTROID(centroid_normal_and_v)
#else
#define offset_and_u centre_offset_and_u
#define normal_and_v centre_normal_and_v
#endif
#if FULL
layout(location = 3) centroid in vec4 centroid_color;
layout(location = 4) centroid in vec4 centroid_extra; // see vertex.glsl
layout(location = 5) centroid in vec3 centroid_second_uv_and_transmittance;
#define vertex_color CENTROID(centroid_color)
#define extra CENTROID(centroid_extra)
#define second_uv_and_transmittance CENTROID(centroid_second_uv_and_transmittance)
#else
const vec4 vertex_color = vec4(1.0);
const vec4 extra = vec4(0.0);
const vec3 second_uv_and_transmittance = vec3(0.0, 0.0, 1.0);
#endif

#include "quirks/point_sprites.glsl"

vec2 map_uv(int map, vec2 uv) {
    if (reads_second_uv(map)) uv = second_uv_and_transmittance.xy;
    return has_uv_transform(map) ? transformed_uv(map, uv) : uv;
}

vec2 centre_uv_of(int map) {
    return map_uv(map, vec2(centre_offset_and_u.w, centre_normal_and_v.w));
}

// The change of a map's coordinates from one pixel to the next, in x and in y.
mat2 uv_steps(int map) {
    vec2 uv = centre_uv_of(map);
    return mat2(dFdx(uv), dFdy(uv));
}

mat2x3 offset_steps() {
    return mat2x3(dFdx(centre_offset_and_u.xyz), dFdy(centre_offset_and_u.xyz));
}

vec2 uv_of(int map) {
    if (QUIRK_INTERPOLATES_UNSNAPPED && SAMPLES == 4) return centre_uv_of(map) + uv_steps(map) * centroid_offset();
    return map_uv(map, vec2(offset_and_u.w, normal_and_v.w));
}

float sprite_frame() {
    if (SPRITES) return extra.w;
    return 0.0;
}

// A solid's `thickness` is in object space, but absorption needs a world-space length.
float world_thickness() {
    return material.thickness * (SPRITES ? sqrt(2.0) * extra.x : abs(extra.w));
}

#if MSAA
#define READ(map) SAMPLE_MAP_GRAD(map, uv_of(map), uv_steps(map), sprite_frame())
#else
#define READ(map) SAMPLE_MAP(map, uv_of(map), sprite_frame())
#endif

// The geometric normal, facing the camera. Screen-space y points down.
vec3 face_normal() {
    vec3 normal = unit(cross(unit(dFdy(centre_offset_and_u.xyz)), unit(dFdx(centre_offset_and_u.xyz))));
    return MIRRORED ? -normal : normal;
}

vec3 smooth_normal() {
    return NORMALS ? unit(normal_and_v.xyz) : face_normal();
}

// Returns -1 on a back face, whose normal must be flipped to face the camera.
float face_sign() {
    return NORMALS && BACK_FACES && !gl_FrontFacing ? -1.0 : 1.0;
}

#include "lib/shading.glsl"

ShadingPoint shading_point(vec3 offset, vec3 to_eye) {
    Visibility visibility = ALL_VISIBLE;
#ifndef TRANSMITTANCE_ONLY
    if (SHADOW_COUNT > 0) {
        // A sprite faces the light when it casts a shadow, so skip its radius to avoid self-shadowing.
        float thickness = SPRITES ? extra.x : 0.0;
        visibility = visibility_on_surface(offset, face_sign() * smooth_normal(), to_eye, thickness, gl_FragCoord.xy);
    }
#endif
    // In a tint map, glass is evaluated at normal incidence, because the angle to the light is unknown.
    vec3 normal = shading_normal();
    return ShadingPoint(offset, normal, SEEN_BY_LIGHT ? normal : to_eye, visibility);
}

vec4 color_texel() {
    vec4 texel = READ(COLOR_MAP);
    if (CUT_OUT && FORM == FORM_OPAQUE) texel.a = cut_out_alpha(texel.a, uv_of(COLOR_MAP), uv_steps(COLOR_MAP));
    return texel;
}

void alpha_test(float alpha) {
    if (CUT_OUT && alpha < material.alpha_cutoff) discard;
    if (QUIRK_POINT_SPRITES && IS_OUTSIDE_SPRITE) discard;
}

// Alpha to coverage, sharpened to the one pixel in which alpha crosses the cutoff. Fixed-function alpha to coverage
// would need the output's alpha, which must stay 1 when the background is transparent.
int samples_above_cutoff(float alpha) {
    float slope = fwidth(alpha);
    float covered = slope > 1e-5 && !alpha_is_unfiltered ? (alpha - material.alpha_cutoff) / slope + 0.5 : step(material.alpha_cutoff, alpha);
    return (1 << int(saturate(covered) * SAMPLES + 0.5)) - 1;
}

void peel_test() {
#if FULL
    peel(BIASED ? biased_z(gl_FragCoord.z) : gl_FragCoord.z);
#endif
}
