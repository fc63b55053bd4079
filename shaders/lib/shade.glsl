// Shades a fragment with one of the shading models, then applies fog and forms the blend source. The entry point is
// `shade`, which every transparency mode calls.

#include "lib/fragment_surface.glsl"
#if FULL
#include "lib/glass.glsl"
#include "lib/traced.glsl"
#endif

// Glass with an alpha fades toward the unrefracted view. Its second path finds that view, and not a reflection.
const bool FADES = FORM == FORM_REFRACTED && FOG_SHARE != SHARE_ALL;

// `roughness` is that of the base layer.
Surroundings surroundings_of(ShadingPoint point, float roughness) {
    // Ray-traced occlusion replaces the baked occlusion map, since both estimate the same quantity.
    Occlusion occlusion = occlusion_near(ivec2(gl_FragCoord.xy), point.offset, smooth_normal(), false, FORM == FORM_OPAQUE && !PEELED, baked_occlusion());
    Surroundings around = Surroundings(occlusion, vec4(0.0), vec2(0.0));
#if FULL
    if (REFLECTS != REFLECTS_NOTHING && !FADES) {
        // A rougher surface takes its reflection from the occlusion, which has more rays but cruder materials.
        vec2 layers = vec2(roughness, coat_roughness());
        around.reflection_weight = 1.0 - smoothstep(0.7 * MAX_MIRROR_ROUGHNESS, 0.95 * MAX_MIRROR_ROUGHNESS, layers);
        if (REFLECTS == REFLECTS_IN_COAT) around.reflection_weight.x = 0.0;
        else around.reflection_weight.y *= around.reflection_weight.x;
        if (FORM == FORM_REFRACTED) around.reflection_weight = vec2(1.0);
        // The normal may take derivatives, which are undefined in a branch that neighbouring pixels do not share.
        vec3 normal = smooth_normal();
        if (around.reflection_weight != vec2(0.0)) around.reflection = traced_reflection(point.offset, normal);
    }
#endif
    return around;
}

// `behind` receives the light that refracting glass shows.
Shading shade_pbr_fragment(ShadingPoint point, vec3 base, vec3 texel, out vec4 behind) {
    PbrMaterial surface = pbr_material(base, texel);
    Shading shading = shade_pbr(point, surroundings_of(point, surface.roughness), surface, texel);
    behind = vec4(0.0);
#if FULL
    if (TRACED) behind = traced_transmission(point.offset, smooth_normal());
    else if (REFRACTS) behind = through_slab(point, surface.roughness, shading);
    else if (PHYSICAL && SOLID) shading.transmitted *= exp(-material.absorption * world_thickness());
#endif
    return shading;
}

// The inputs to blending, which `shade` saves for explain.frag.
struct Shaded {
    vec4 surface; // the colour S and the alpha a
    Fog fog;
    vec3 kept;
    vec3 behind;
} shaded;

// Returns the fragment's blend source. `alpha` receives the surface's alpha, for the alpha test.
BlendSource shade(out float alpha) {
    vec3 offset = offset_and_u.xyz;
    Ray ray = ray_to(offset);
    vec4 base = VERTEX_COLORS ? material_color() * vertex_color : material_color();

#ifdef TRANSMITTANCE_ONLY
    Fog fog = NO_FOG;
#else
    Fog fog = FOG_STAGE == STAGE_PIXEL ? fog_along(ray, offset) : plain_fog(second_uv_and_transmittance.zzz);
#endif
    if (FOG_STAGE == STAGE_VERTEX_COLOR) {
        base.rgb = fogged_color(base, fog);
        fog = NO_FOG;
    }

    vec4 texel = color_texel(), behind;
    alpha = saturate((LIT_AT_VERTICES ? vertex_color.a : base.a) * texel.a);
    Shading shading;
    if (SHADING == SHADING_UNLIT) {
        shading = shade_unlit(base.rgb, texel.rgb);
    } else if (LIT_AT_VERTICES) {
        shading = textured_direct3d9(vertex_color.rgb, SPECULAR ? saturate(extra.xyz) : vec3(0.0), texel.rgb);
    } else {
        ShadingPoint point = shading_point(offset, -ray.direction);
        if (SHADING == SHADING_PHONG) shading = shade_phong(point, surroundings_of(point, 1.0), base.rgb, texel.rgb);
        if (SHADING == SHADING_DIRECT3D9) shading = shade_direct3d9(point, base.rgb, texel.rgb);
        if (SHADING == SHADING_PBR) shading = shade_pbr_fragment(point, base.rgb, texel.rgb, behind);
    }
    vec3 S = shading.color;

    float a = ignores_alpha() ? 1.0 : alpha;
    if (SOFT == SOFT_ALPHA) a *= soft_fade(offset);
#if FULL
    if (FORM == FORM_REFRACTED) {
        // Blend as other glass does, but over the refracted light.
        BlendSource glass = blend_source(S, 1.0, fog, shading.transmitted);
        shaded = Shaded(vec4(S, a), fog, glass.kept, behind.rgb);
        vec4 color = glass.color + vec4(glass.kept, 1.0 - glass.color.a) * behind;
        if (FADES) {
            vec4 unrefracted = TRACED ? traced_reflection(offset, smooth_normal()) : refracted_color(gl_FragCoord.xy * view.inverse_size, 0.0);
            color = mix(unrefracted, color, a);
        }
        return BlendSource(clamp(color, 0.0, MAX_HALF_FLOAT), vec3(0.0));
    }
#endif
    BlendSource source = blend_source(S, a, fog, shading.transmitted);
    shaded = Shaded(vec4(GAMMA ? saturate(S) : S, a), fog, source.kept, vec3(0.0));
    if (SOFT > SOFT_ALPHA) {
        float neutral = SOFT == SOFT_TO_WHITE ? 1.0 : SOFT == SOFT_TO_GREY ? 0.5 : 0.0;
        source.color = mix(vec4(vec3(neutral), 0.0), source.color, soft_fade(offset));
    }
    return source;
}
