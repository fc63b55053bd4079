#version 450
// Shades the hits of one group with the same functions as a fragment. The group's primitives share this pipeline and
// their textures, and each hit reads its own material's values from a buffer.

#define MATERIAL_PER_HIT
#include "tracing/common.glsl"
#include "tracing/hits.glsl"
#include "lib/color_space.glsl"
#include "lib/maps.glsl"
#include "lib/lights.glsl"
#include "lib/fog.glsl"
#include "lib/visibility.glsl"
#include "lib/blend.glsl"
#include "tracing/hit_surface.glsl"
#define FULL 1
#include "lib/shading.glsl"

// The material's factors count once, where a ray enters a solid. What is printed on it counts on the far side too, so
// there the glass is clear but for its maps.
float clear_fraction_of_far_side(PbrMaterial surface) {
    return READ(TRANSMISSION_MAP).r * (METALLIC_ROUGHNESS_MAP > 0 ? 1.0 - surface.metallic : 1.0);
}

void main() {
    KEEP_UNIFORMS_UNINLINED;
    if (gl_GlobalInvocationID.x >= QUEUE_LENGTH(pushed.group)) return;
    uint index = queue[QUEUE_START(pushed.group) + gl_GlobalInvocationID.x];
    Hit hit = hits[index];
    Instance instance = instance_at(hit.instance);
    material_index = instance.primitive;
    vec3 direction = unpack_normal(hit.direction);
    load_surface(hit, instance, direction);

    ShadingPoint point = ShadingPoint(hit.position, shading_normal(), -direction, ALL_VISIBLE);
    for (int i = 0; i < SHADOW_COUNT; i++) point.visibility[i] = pow(unpackUnorm4x8(hit.second_result[i]).rgb, vec3(2.0));
    bool has_reflection = (hit.flags & HIT_HAS_REFLECTION) != 0;
    Surroundings around = Surroundings(baked_occlusion(), vec4(0.0), vec2(has_reflection));
    if (OCCLUDED && FORM < FORM_GLASS) {
        vec3 sky = unpack_halves(hit.first_result.xy).rgb;
        around.occlusion = Occlusion(sky, min(luminance(sky), 1.0), vec3(0.0));
    }

    vec4 base = VERTEX_COLORS ? material.color * vertex_color : material.color, texel = READ(COLOR_MAP);
    float alpha = saturate(base.a * texel.a);
    bool leaves_solid = SOLID && (hit.flags & HIT_LEAVES_SOLID) != 0;
    Shading shading;
    if (SHADING == SHADING_UNLIT) shading = shade_unlit(base.rgb, texel.rgb);
    if (SHADING == SHADING_PHONG) shading = shade_phong(point, around, base.rgb, texel.rgb);
    if (SHADING == SHADING_DIRECT3D9) shading = shade_direct3d9(point, base.rgb, texel.rgb);
    if (SHADING == SHADING_PBR) {
        PbrMaterial surface = pbr_material(base.rgb, texel.rgb);
        // Behind a rough surface, a sharp highlight would be found by few rays, and leave blotches. So it is widened as much
        // as it is blurred anyway (Kaplanyan and Dachsbacher 2013).
        surface.roughness = min(sqrt(length(vec2(surface.roughness * surface.roughness, unpackHalf2x16(hit.spread).x))), 1.0);
        float clear = leaves_solid ? clear_fraction_of_far_side(surface) : 0.0, fresnel = unpack_halves(hit.kept).w;
        if (leaves_solid) surface.transmission = 0.0;
        shading = shade_pbr(point, around, surface, texel.rgb);
        if (leaves_solid) {
            shading.color = mix(shading.color, EMISSIVE_MAP > 0 ? emission() : vec3(0.0), clear);
            shading.reflectance = mix(shading.reflectance, vec3(fresnel), clear);
            shading.transmitted = clear * (1.0 - fresnel) * (TINTS_ON_BOTH_FACES ? sqrt(texel.rgb) : vec3(1.0));
            // A reflection that is too faint to be traced shows the surroundings, blurred.
            vec3 surroundings = material.ambient;
            if (ENVIRONMENT) surroundings += view.environment_light * without_fireflies(unscaled_radiance(reflect(direction, point.normal), 0.3));
            if (!has_reflection) shading.color += clear * fresnel * surroundings;
        }
    }

    Fog fog = has(instance, TRACE_FOGGED) ? FOG_OF(hit) : NO_FOG;
    float a = ignores_alpha() ? 1.0 : alpha;
    BlendSource source = blend_source(shading.color, a, fog, shading.transmitted);
    if (CUT_OUT && alpha < material.alpha_cutoff) {
        store_over(index, vec4(0.0));
    } else {
        store_blend(index, FORM == FORM_OPAQUE ? EQUATION_OVER : material.equation, source.color,
                    TWO_TERMS ? vec4(source.kept, 0.0) : material.blend_constant, (FORM == FORM_OPAQUE ? 1.0 : a) * fog.T * shading.reflectance);
    }
}
