// Shades a fragment of a mesh or a sprite: textures, lights, fog. Each transparency mode's shader starts here.

#if ((OPAQUE_DEPTH || PHYSICAL) && !RICH) || (GLASS && (OPAQUE_DEPTH || !PHYSICAL))
#error never used
#endif

#extension GL_EXT_control_flow_attributes : require

#define MESH_FRAGMENT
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
#if PHYSICAL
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
// Values come from inside the triangle. Their derivatives still need evenly spaced places.
layout(location = 13) centroid in vec4 centroid_offset_and_u;
layout(location = 14) centroid in vec4 centroid_normal_and_v;
#define offset_and_u CENTROID(centroid_offset_and_u)
#define normal_and_v CENTROID(centroid_normal_and_v)
#else
#define offset_and_u centre_offset_and_u
#define normal_and_v centre_normal_and_v
#endif
#if RICH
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
    if (QUIRK_INTERPOLATES_UNSNAPPED && SAMPLES == 4) return centre + mat2(dFdx(centre), dFdy(centre)) * step_inward();
    return map_uv(map, vec2(offset_and_u.w, normal_and_v.w));
}

float sprite_frame() {
    if (SPRITES) return extra.w;
    return 0.0;
}

// A solid's `thickness` is in the mesh's units, and its absorption is per unit of the scene.
float world_thickness() {
    return material.thickness * (SPRITES ? sqrt(2.0) * extra.x : abs(extra.w));
}

#if MSAA
#define READ(map) SAMPLE_MAP_GRAD(map, uv_of(map), centre_uv_of(map), sprite_frame())
#else
#define READ(map) SAMPLE_MAP(map, uv_of(map), sprite_frame())
#endif

// The tangent, along the u of `map`; the bitangent, toward its up; and the normal.
mat3 tangent_frame(vec3 normal, int map) {
    if (VERTEX_TANGENTS) return mat3(unit(extra.xyz), cross(normal, unit(extra.xyz)) * (SOLID ? (extra.w < 0.0 ? -1.0 : 1.0) : extra.w), normal);
    // Without the mesh's own, they follow from how the position and the coordinates change across the picture.
    vec2 uv = map > 0 ? centre_uv_of(map) : vec2(centre_offset_and_u.w, centre_normal_and_v.w);
    vec2 across = dFdx(uv), down = dFdy(uv);
    mat2x3 steps = mat2x3(dFdx(centre_offset_and_u.xyz), dFdy(centre_offset_and_u.xyz));
    steps *= sign(across.x * down.y - across.y * down.x) / max(length(steps[0]), 1e-18);
    vec3 along_u = steps * vec2(down.y, -across.y), along_v = steps * vec2(-down.x, across.x);
    vec3 tangent = unit(along_u - dot(along_u, normal) * normal), bitangent = cross(normal, tangent);
    return mat3(tangent, dot(bitangent, along_v) < 0.0 ? bitangent : -bitangent, normal);
}

#if PHYSICAL
#include "lib/physical_maps.glsl"
#endif

// One of Direct3D's texture stages: `t` over the colour so far, C.
vec3 stage(int op, vec3 C, vec4 t) {
    C = op == OP_ADD ? C + t.rgb
      : op == OP_ADD_SIGNED ? C + t.rgb - 0.5
      : op == OP_BLEND_TEXTURE_ALPHA ? mix(C, t.rgb, t.a)
      : C * t.rgb * (op == OP_MODULATE_4X ? 4.0 : op == OP_MODULATE_2X ? 2.0 : 1.0);
    return GAMMA ? saturate(C) : C;
}

vec3 through_stages(vec3 C) {
    if (STAGE_1_MAP == 0) return C;
    C = stage(STAGE_1_OP, C, READ(STAGE_1_MAP));
    if (STAGE_2_MAP > 0) C = stage(STAGE_2_OP, C, READ(STAGE_2_MAP));
    if (STAGE_3_MAP > 0) C = stage(STAGE_3_OP, C, READ(STAGE_3_MAP));
    return max(C, 0.0);
}

// The triangle's own, on the side that the eye sees. Y runs down the picture.
vec3 face_normal() {
    vec3 normal = unit(cross(unit(dFdy(centre_offset_and_u.xyz)), unit(dFdx(centre_offset_and_u.xyz))));
    return MIRRORED ? -normal : normal;
}

vec3 smooth_normal() {
    return NORMALS ? unit(normal_and_v.xyz) : face_normal();
}

// What turns that to the eye.
float seen_side() {
    return NORMALS && BACK_FACES && !gl_FrontFacing ? -1.0 : 1.0;
}

ShadingPoint shading_point(vec3 offset, vec3 to_eye) {
    vec3 normal = smooth_normal();
    float side = seen_side();

    Visibility visibility = ALL_VISIBLE;
#if SHADOWS
    // A sprite casts its shadow turned to the light, so it would cut through itself.
    visibility = visibility_on_surface(offset, side * normal, to_eye, SPRITES ? extra.x : 0.0, gl_FragCoord.xy);
#endif

    if (NORMAL_MAP > 0) {
        vec3 bump = READ(NORMAL_MAP).xyz * 2.0 - 1.0;
        if (TWO_CHANNEL_NORMALS) bump.z = sqrt(saturate(1.0 - dot(bump.xy, bump.xy)));
        normal = unit(tangent_frame(normal, NORMAL_MAP) * vec3(bump.xy * material.normal_scale, bump.z));
    }
    // Offsets are not from the light, so its angle is unknown. Glass then passes what it does head-on.
    return ShadingPoint(offset, side * normal, SEEN_BY_LIGHT ? side * normal : to_eye, visibility);
}

vec4 color_texel() {
    vec4 texel = READ(COLOR_MAP);
    if (CUT_OUT && FORM == FORM_OPAQUE) texel.a = cut_out_alpha(texel.a, uv_of(COLOR_MAP), centre_uv_of(COLOR_MAP));
    return texel;
}

// What `shade` had come to before blending. Only explain.frag reads it.
struct Shaded {
    vec4 surface; // S and a
    Fog fog;
    vec3 kept;
    vec3 behind;  // what refracting glass shows
} shaded;

// `alpha` is the surface's own, for cut-outs.
BlendSource shade(out float alpha) {
    vec3 offset = offset_and_u.xyz;
    Ray ray = ray_to(offset);
    vec4 base = VERTEX_COLORS ? material_color() * vertex_color : material_color();

    Fog fog = FOG_STAGE == STAGE_PIXEL ? fog_along(ray, offset) : plain_fog(second_uv_and_transmittance.z);
    if (FOG_STAGE == STAGE_VERTEX_COLOR) {
        base.rgb = fogged_color(base, fog);
        fog = Fog(1.0, vec3(0.0));
    }

    ShadingPoint point;
    vec3 ambient, specular = vec3(0.0), transmitted = vec3(0.0);
#if PHYSICAL
    Occlusion open;
#endif
    if (LIT_AT_VERTICES) {
        base = vertex_color;
        if (SPECULAR) specular = saturate(extra.xyz);
    } else if (SHADING != SHADING_UNLIT) {
        point = shading_point(offset, -ray.direction);
        ambient = material_ambient();
        float baked = OCCLUSION_MAP > 0 ? mix(1.0, READ(OCCLUSION_MAP).r, material.occlusion_strength) : 1.0;
        ambient *= baked;
#if PHYSICAL
        // Traced occlusion takes the place of the map's, which is a guess at the same thing.
        open = occlusion_at(offset, smooth_normal(), false, Occlusion(vec3(baked), baked, vec3(0.0)));
        if (ENVIRONMENT && SHADING == SHADING_PHONG) ambient += material.ambient_reflectance * open.diffuse * irradiance(point.normal);
#endif
        if (VERTEX_COLORS && SHADING != SHADING_PBR) ambient *= mix(vec3(1.0), vertex_color.rgb, material.ambient_tint);
        if (SHADING == SHADING_PHONG) base.rgb = ambient + phong(point, specular) * base.rgb;
        if (SHADING == SHADING_DIRECT3D9) base.rgb = direct3d9(offset, point.normal, point.visibility, base.rgb, ambient, specular);
    }

    vec4 texel = color_texel();
    alpha = saturate(base.a * texel.a);
    vec3 S = through_stages(texel.rgb * base.rgb) + specular;
    vec3 emitted = vec3(0.0);
    if (EMISSIVE && (SHADING != SHADING_DIRECT3D9 || EMISSIVE_MAP > 0)) emitted = material.emissive * READ(EMISSIVE_MAP).rgb;
    vec4 behind = vec4(0.0);
    if (SHADING == SHADING_PBR) {
        vec4 factors = READ(METALLIC_ROUGHNESS_MAP);
        float transmission = FORM >= FORM_GLASS ? material.transmission * READ(TRANSMISSION_MAP).r : 0.0;
        PbrMaterial surface = PbrMaterial(S, material_metallic() * factors.b, material_roughness() * factors.g, transmission);
#if PHYSICAL
        if (!METAL) surface.metallic = 0.0;
        S = physical(point, physical_material(point, surface, smooth_normal(), seen_side()), emitted, ambient, open, transmitted);
#else
        S = pbr(point, surface, ambient, transmitted) + emitted;
#endif
#if GLASS
        Transmitted through = through_glass(point, surface.roughness, material.thickness * READ(THICKNESS_MAP).g);
        S += transmitted * through.added;
        transmitted *= through.kept;
        behind = through.behind;
#elif PHYSICAL
        if (SOLID) transmitted *= exp(-material.absorption * world_thickness());
#endif
    } else if (EMISSIVE) {
        S += emitted;
    }

    // Glass on an opaque material ignores the alpha, as any opaque material does.
    float a = FORM >= FORM_GLASS && FOG_SHARE == SHARE_ALL ? 1.0 : alpha;
    if (SOFT == SOFT_ALPHA) a *= soft_fade(offset);
#if GLASS
    if (FORM == FORM_REFRACTED) {
        // It blends as any glass does, but over the refraction view. Where its alpha leaves a gap, nothing is bent.
        BlendSource glass = blend_source(S, 1.0, fog, transmitted);
        shaded = Shaded(vec4(S, a), fog, glass.kept, behind.rgb);
        vec4 color = glass.color + vec4(glass.kept, 1.0 - glass.color.a) * behind;
        if (FOG_SHARE != SHARE_ALL) color = mix(refracted_color(gl_FragCoord.xy * view.inverse_size, 0.0), color, a);
        return BlendSource(clamp(color, 0.0, BRIGHTEST), vec3(0.0));
    }
#endif
    BlendSource source = blend_source(S, a, fog, transmitted);
    shaded = Shaded(vec4(GAMMA ? saturate(S) : S, a), fog, source.kept, vec3(0.0));
    if (SOFT > SOFT_ALPHA) {
        float neutral = SOFT == SOFT_TO_WHITE ? 1.0 : SOFT == SOFT_TO_GREY ? 0.5 : 0.0;
        source.color = mix(vec4(vec3(neutral), 0.0), source.color, soft_fade(offset));
    }
    return source;
}

void alpha_test(float alpha) {
    if (CUT_OUT && alpha < material.alpha_cutoff) discard;
    if (QUIRK_POINT_SPRITES && IS_BESIDE_SPRITE) discard;
}

// Alpha to coverage, across the one pixel in which alpha crosses the cutoff. The fixed-function
// kind would need the output's alpha, which must stay 1 in a see-through picture.
int samples_above_cutoff(float alpha) {
    float slope = fwidth(alpha);
    float covered = slope > 1e-5 && !alpha_is_unfiltered ? (alpha - material.alpha_cutoff) / slope + 0.5 : step(material.alpha_cutoff, alpha);
    return (1 << int(saturate(covered) * SAMPLES + 0.5)) - 1;
}

void peel_test() {
#if PHYSICAL
    peel(BIASED ? biased_z(gl_FragCoord.z) : gl_FragCoord.z);
#endif
}
