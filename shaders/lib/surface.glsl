// Shades a fragment of a mesh: textures, lights, fog. Each transparency mode's shader starts here.

#define MESH_FRAGMENT
#include "lib/view.glsl"
#include "lib/maps.glsl"
#include "lib/lights.glsl"
#include "lib/fog.glsl"
#include "lib/atmosphere.glsl"
#include "lib/lighting.glsl"
#include "lib/blend.glsl"
#include "quirks/centroid_perspective.glsl"
#include "quirks/interpolates_unsnapped.glsl"
#if SHADOWS
#include "lib/shadow.glsl"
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
layout(location = 4) in vec4 world_tangent;
layout(location = 5) centroid in vec3 centroid_second_uv_and_transmittance;
#define vertex_color CENTROID(centroid_color)
#define second_uv_and_transmittance CENTROID(centroid_second_uv_and_transmittance)
#else
const vec4 vertex_color = vec4(1.0);
const vec4 world_tangent = vec4(0.0);
const vec3 second_uv_and_transmittance = vec3(0.0, 0.0, 1.0);
#endif

vec2 map_uv(int map, vec2 uv) {
    return UV_TRANSFORMS ? transformed_uv(map, uv, second_uv_and_transmittance.xy) : uv;
}

vec2 centre_uv_of(int map) {
    return map_uv(map, vec2(centre_offset_and_u.w, centre_normal_and_v.w));
}

vec2 uv_of(int map) {
    vec2 centre = centre_uv_of(map);
    if (QUIRK_INTERPOLATES_UNSNAPPED && SAMPLES == 4) return centre + mat2(dFdx(centre), dFdy(centre)) * step_inward();
    return map_uv(map, vec2(offset_and_u.w, normal_and_v.w));
}

#if MSAA
#define READ(map) SAMPLE_MAP_GRAD(map, uv_of(map), centre_uv_of(map))
#else
#define READ(map) SAMPLE_MAP(map, uv_of(map))
#endif

ShadingPoint shading_point(vec3 offset, vec3 to_eye) {
    vec3 normal;
    float side = 1.0;
    if (NORMALS) {
        normal = unit(normal_and_v.xyz);
        if (BACK_FACES && !gl_FrontFacing) side = -1.0;
    } else {
        // Y runs down the picture, so this is the side of the face that the eye sees.
        normal = unit(cross(unit(dFdy(centre_offset_and_u.xyz)), unit(dFdx(centre_offset_and_u.xyz))));
    }

    vec4 visibility = vec4(1.0);
#if SHADOWS
    visibility = shadows_on_surface(offset, side * normal, to_eye);
#endif

    if (NORMAL_MAP > 0) {
        vec3 bump = READ(NORMAL_MAP).xyz * 2.0 - 1.0;
        vec3 tangent = unit(world_tangent.xyz);
        vec3 bitangent = cross(normal, tangent) * world_tangent.w;
        normal = unit((bump.x * tangent + bump.y * bitangent) * material.normal_scale + bump.z * normal);
    }
    return ShadingPoint(offset, side * normal, to_eye, visibility);
}

// `alpha` is the surface's own, for cut-outs.
BlendSource shade(out float alpha) {
    vec3 offset = offset_and_u.xyz;
    Ray ray = ray_to(offset);
    vec4 base = VERTEX_COLORS ? material_color() * vertex_color : material_color();

    Fog fog = FOG_STAGE == STAGE_PIXEL ? fog_along(ray, offset) : plain_fog(second_uv_and_transmittance.z);
    if (FOG_STAGE == STAGE_VERTEX_COLOR) {
        float share = FOG_SHARE == SHARE_ALL ? 1.0 : FOG_SHARE == SHARE_ALPHA ? base.a : 0.0;
        base.rgb = fog.T * base.rgb + share * fog.L;
        fog = Fog(1.0, vec3(0.0));
    }

    ShadingPoint point;
    vec3 ambient, specular = vec3(0.0), transmitted = vec3(0.0);
    if (SHADING != SHADING_UNLIT) {
        point = shading_point(offset, -ray.direction);
        ambient = material_ambient();
        if (OCCLUSION_MAP > 0) ambient *= mix(1.0, READ(OCCLUSION_MAP).r, material.occlusion_strength);
    }
    if (SHADING == SHADING_PHONG) {
        if (VERTEX_COLORS) ambient *= mix(vec3(1.0), vertex_color.rgb, material.ambient_tint);
        base.rgb = ambient + phong(point, specular) * base.rgb;
    }

    vec4 texel = READ(COLOR_MAP);
    if (CUT_OUT && FORM == FORM_OPAQUE) texel.a = cut_out_alpha(texel.a, uv_of(COLOR_MAP), centre_uv_of(COLOR_MAP));
    alpha = saturate(base.a * texel.a);
    vec3 S = texel.rgb * base.rgb + specular;
    if (SHADING == SHADING_PBR) {
        vec4 factors = READ(METALLIC_ROUGHNESS_MAP);
        float transmission = FORM == FORM_GLASS ? material.transmission * READ(TRANSMISSION_MAP).r : 0.0;
        S = pbr(point, PbrMaterial(S, material_metallic() * factors.b, material_roughness() * factors.g, transmission), ambient, transmitted);
    }
    if (EMISSIVE) S += material.emissive * READ(EMISSIVE_MAP).rgb;

    // Glass on an opaque material ignores the alpha, as any opaque material does.
    bool solid_glass = FORM == FORM_GLASS && FOG_SHARE == SHARE_ALL;
    return blend_source(S, solid_glass ? 1.0 : alpha, fog, transmitted);
}

void alpha_test(float alpha) {
    if (CUT_OUT && alpha < material.alpha_cutoff) discard;
}
