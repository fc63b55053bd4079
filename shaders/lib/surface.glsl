// The surface at a fragment of a mesh or a sprite: its interpolated attributes, its texels and its normal.

// Three switches change the shader's interface. FULL adds the optional vertex attributes and features, MSAA adds
// centroid inputs, and GLASS adds the refraction view and the solid's BVH.
#if GLASS && !FULL
#error never used
#endif

#extension GL_EXT_control_flow_attributes : require

#define MESH_FRAGMENT
#if FULL
#define READS_OPAQUE_DEPTH
#endif
#include "lib/view.glsl"
#include "lib/maps.glsl"
#include "lib/lights.glsl"
#include "lib/fog.glsl"
#include "lib/atmosphere.glsl"
#include "lib/visibility.glsl"
#include "lib/lighting.glsl"
#include "lib/direct3d9.glsl"
#include "lib/depth.glsl"
#include "lib/blend.glsl"
#include "quirks/centroid_perspective.glsl"
#include "quirks/interpolates_unsnapped.glsl"
#if FULL
#include "lib/environment.glsl"
#include "lib/occlusion.glsl"
#include "lib/physical.glsl"
#include "lib/peeling.glsl"
#endif
#if GLASS
#include "lib/glass.glsl"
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
    if (SECOND_UVS != 0 && (SECOND_UVS & 1 << map) != 0) uv = second_uv_and_transmittance.xy;
    return UV_TRANSFORMS != 0 && (UV_TRANSFORMS & 1 << map) != 0 ? transformed_uv(map, uv) : uv;
}

vec2 centre_uv_of(int map) {
    return map_uv(map, vec2(centre_offset_and_u.w, centre_normal_and_v.w));
}

vec2 uv_of(int map) {
    vec2 centre = centre_uv_of(map);
    if (QUIRK_INTERPOLATES_UNSNAPPED && SAMPLES == 4) return centre + mat2(dFdx(centre), dFdy(centre)) * centroid_offset();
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
#define READ(map) SAMPLE_MAP_GRAD(map, uv_of(map), centre_uv_of(map), sprite_frame())
#else
#define READ(map) SAMPLE_MAP(map, uv_of(map), sprite_frame())
#endif

// Returns the TBN matrix. The tangent follows the u of `map`, and the bitangent points up in the texture.
mat3 tangent_frame(vec3 normal, int map) {
    if (VERTEX_TANGENTS) return mat3(unit(extra.xyz), cross(normal, unit(extra.xyz)) * (SOLID ? (extra.w < 0.0 ? -1.0 : 1.0) : extra.w), normal);
    // Without vertex tangents, derive the frame from the screen-space derivatives of the position and the UVs.
    vec2 uv = map > 0 ? centre_uv_of(map) : vec2(centre_offset_and_u.w, centre_normal_and_v.w);
    vec2 duv_dx = dFdx(uv), duv_dy = dFdy(uv);
    mat2x3 steps = mat2x3(dFdx(centre_offset_and_u.xyz), dFdy(centre_offset_and_u.xyz));
    steps *= sign(duv_dx.x * duv_dy.y - duv_dx.y * duv_dy.x) / max(length(steps[0]), 1e-18);
    vec3 along_u = steps * vec2(duv_dy.y, -duv_dx.y), along_v = steps * vec2(-duv_dy.x, duv_dx.x);
    vec3 tangent = unit(along_u - dot(along_u, normal) * normal), bitangent = cross(normal, tangent);
    return mat3(tangent, dot(bitangent, along_v) < 0.0 ? bitangent : -bitangent, normal);
}

#if FULL
#include "lib/physical_maps.glsl"
#endif

// One Direct3D texture stage, which combines the texel `t` with the current colour C.
vec3 stage(int op, vec3 C, vec4 t) {
    C = op == OP_ADD ? C + t.rgb
      : op == OP_ADD_SIGNED ? C + t.rgb - 0.5
      : op == OP_BLEND_TEXTURE_ALPHA ? mix(C, t.rgb, t.a)
      : C * t.rgb * (op == OP_MODULATE_4X ? 4.0 : op == OP_MODULATE_2X ? 2.0 : 1.0);
    return GAMMA ? saturate(C) : C;
}

vec3 apply_texture_stages(vec3 C) {
    if (STAGE_1_MAP == 0) return C;
    C = stage(STAGE_1_OP, C, READ(STAGE_1_MAP));
    if (STAGE_2_MAP > 0) C = stage(STAGE_2_OP, C, READ(STAGE_2_MAP));
    if (STAGE_3_MAP > 0) C = stage(STAGE_3_OP, C, READ(STAGE_3_MAP));
    return max(C, 0.0);
}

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

// The normal after normal mapping, flipped on back faces.
vec3 shading_normal() {
    vec3 normal = smooth_normal();
    if (NORMAL_MAP > 0) {
        vec3 bump = READ(NORMAL_MAP).xyz * 2.0 - 1.0;
        if (TWO_CHANNEL_NORMALS) bump.z = sqrt(saturate(1.0 - dot(bump.xy, bump.xy)));
        normal = unit(tangent_frame(normal, NORMAL_MAP) * vec3(bump.xy * material.normal_scale, bump.z));
    }
    return face_sign() * normal;
}

ShadingPoint shading_point(vec3 offset, vec3 to_eye) {
    Visibility visibility = ALL_VISIBLE;
    if (SHADOW_COUNT > 0) {
        // A sprite faces the light when it casts a shadow, so skip its radius to avoid self-shadowing.
        float thickness = SPRITES ? extra.x : 0.0;
        visibility = visibility_on_surface(offset, face_sign() * smooth_normal(), to_eye, thickness, gl_FragCoord.xy);
    }
    // In a tint map, glass is evaluated at normal incidence, because the angle to the light is unknown.
    vec3 normal = shading_normal();
    return ShadingPoint(offset, normal, SEEN_BY_LIGHT ? normal : to_eye, visibility);
}

vec4 color_texel() {
    vec4 texel = READ(COLOR_MAP);
    if (CUT_OUT && FORM == FORM_OPAQUE) texel.a = cut_out_alpha(texel.a, uv_of(COLOR_MAP), centre_uv_of(COLOR_MAP));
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
