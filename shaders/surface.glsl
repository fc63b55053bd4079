// Shades a fragment of a mesh: textures, lights, fog. Each transparency mode's shader starts here.

#define FRAGMENT_OF_MESH
#define CARRIED in
#include "view.glsl"
#include "lights.glsl"
#include "fog.glsl"
#include "atmosphere.glsl"
#include "lighting.glsl"
#include "blend.glsl"
#if SHADOWS
#include "shadow.glsl"
#endif

layout(location = 0) in vec4 offset_and_u;
layout(location = 1) in vec4 normal_and_v;
#if RICH
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in vec4 world_tangent;
layout(location = 5) in vec3 second_uv_and_visibility;
#else
const vec4 vertex_color = vec4(1.0);
const vec4 world_tangent = vec4(0.0);
const vec3 second_uv_and_visibility = vec3(0.0, 0.0, 1.0);
#endif

layout(set = SET_MAPS, binding = MAP_COLOR) uniform sampler2D color_map;
layout(set = SET_MAPS, binding = MAP_METALLIC_ROUGHNESS) uniform sampler2D metallic_roughness_map;
layout(set = SET_MAPS, binding = MAP_NORMAL) uniform sampler2D normal_map;
layout(set = SET_MAPS, binding = MAP_OCCLUSION) uniform sampler2D occlusion_map;
layout(set = SET_MAPS, binding = MAP_EMISSIVE) uniform sampler2D emissive_map;
layout(set = SET_MAPS, binding = MAP_TRANSMISSION) uniform sampler2D transmission_map;

vec2 uv_of(int map) {
    vec2 uv = vec2(offset_and_u.w, normal_and_v.w);
    return UV_TRANSFORMS ? transformed_uv(map, uv, second_uv_and_visibility.xy) : uv;
}

vec4 read(sampler2D image, int map) {
    return HAS_MAP(map) ? texture(image, uv_of(map)) : vec4(1.0);
}

Point lit_point(vec3 offset, vec3 to_eye) {
    vec3 normal;
    float side = 1.0;
    if (NORMALS) {
        normal = unit(normal_and_v.xyz);
        if (BACK_FACES && !gl_FrontFacing) side = -1.0;
    } else {
        // Y runs down the picture, so this is the side of the face that the eye sees.
        normal = unit(cross(unit(dFdy(offset)), unit(dFdx(offset))));
    }

    vec4 lit = vec4(1.0);
#if SHADOWS
    lit = lights_on_surface(offset, side * normal);
#endif

    if (HAS_MAP(MAP_NORMAL)) {
        vec3 bump = read(normal_map, MAP_NORMAL).xyz * 2.0 - 1.0;
        vec3 tangent = unit(world_tangent.xyz);
        vec3 bitangent = cross(normal, tangent) * world_tangent.w;
        normal = unit((bump.x * tangent + bump.y * bitangent) * material.normal_scale + bump.z * normal);
    }
    return Point(offset, side * normal, to_eye, lit);
}

// `alpha` is the surface's own, for cut-outs.
Source shade(out float alpha) {
    vec3 offset = offset_and_u.xyz;
    Ray ray = ray_to(offset);
    vec4 base = VERTEX_COLORS ? material_color() * vertex_color : material_color();

    Fog fog = FOG_STAGE == STAGE_PIXEL ? fog_along(ray, offset) : plain_fog(second_uv_and_visibility.z);
    if (FOG_STAGE == STAGE_VERTEX_COLOR) {
        float share = FOG_SHARE == SHARE_ALL ? 1.0 : FOG_SHARE == SHARE_ALPHA ? base.a : 0.0;
        base.rgb = fog.T * base.rgb + share * fog.L;
        fog = Fog(1.0, vec3(0.0));
    }

    Point point;
    vec3 ambient, highlight = vec3(0.0), passing = vec3(0.0);
    if (SHADING != SHADING_UNLIT) {
        point = lit_point(offset, -ray.direction);
        ambient = material_ambient();
        if (HAS_MAP(MAP_OCCLUSION)) ambient *= mix(1.0, read(occlusion_map, MAP_OCCLUSION).r, material.occlusion_strength);
    }
    if (SHADING == SHADING_PHONG) {
        if (VERTEX_COLORS) ambient *= mix(vec3(1.0), vertex_color.rgb, material.ambient_tint);
        base.rgb = ambient + phong(point, highlight) * base.rgb;
    }

    // Read late, so that a CPU works through the square roots above while it waits for the texels.
    vec4 texel = read(color_map, MAP_COLOR);
    alpha = saturate(base.a * texel.a);
    vec3 S = texel.rgb * base.rgb + highlight;
    if (SHADING == SHADING_PBR) {
        vec4 finish = read(metallic_roughness_map, MAP_METALLIC_ROUGHNESS);
        float transmission = FORM == FORM_GLASS ? material.transmission * read(transmission_map, MAP_TRANSMISSION).r : 0.0;
        S = pbr(point, Finish(S, material_metallic() * finish.b, material_roughness() * finish.g, transmission), ambient, passing);
    }
    if (GLOWS) S += material.emissive * read(emissive_map, MAP_EMISSIVE).rgb;

    // Glass on an opaque material ignores the alpha, as any opaque material does.
    bool solid_glass = FORM == FORM_GLASS && FOG_SHARE == SHARE_ALL;
    return source(S, solid_glass ? 1.0 : alpha, fog, passing);
}

void cut_out(float alpha) {
    if (CUT_OUT && alpha < material.alpha_cutoff) discard;
}
