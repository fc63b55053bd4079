// Shades a fragment with one of the shading models, then applies fog and forms the blend source. The entry point is
// `shade`, which every transparency mode calls.

#include "lib/surface.glsl"

// The result of a shading model at a surface point.
struct Shading {
    vec3 color;       // outgoing radiance toward the camera
    vec3 transmitted; // the fraction of the light from behind that passes through
    vec4 behind;      // for refractive glass, the colour sampled from the refraction view
};

Shading opaque_shading(vec3 color) {
    return Shading(color, vec3(0.0), vec4(0.0));
}

vec3 emission() {
    return EMISSIVE ? material.emissive * READ(EMISSIVE_MAP).rgb : vec3(0.0);
}

float baked_occlusion() {
    return OCCLUSION_MAP > 0 ? mix(1.0, READ(OCCLUSION_MAP).r, material.occlusion_strength) : 1.0;
}

#if FULL
// Ray-traced occlusion replaces the baked occlusion map, since both estimate the same quantity.
Occlusion occlusion_of(ShadingPoint point, float baked) {
    return occlusion_at(point.offset, smooth_normal(), false, Occlusion(vec3(baked), baked, vec3(0.0)));
}
#endif

// Unless the material has an `ambient` of its own, the vertex colours scale the ambient light too.
vec3 tinted_ambient(vec3 ambient) {
    return VERTEX_COLORS ? ambient * mix(vec3(1.0), vertex_color.rgb, material.ambient_tint) : ambient;
}

// In each model, `base` is the material's colour times the vertex colour, and `texel` is from its texture.
Shading shade_unlit(vec3 base, vec3 texel) {
    return opaque_shading(apply_texture_stages(texel * base));
}

Shading shade_phong(ShadingPoint point, vec3 base, vec3 texel) {
    float baked = baked_occlusion();
    vec3 specular, ambient = material_ambient() * baked;
#if FULL
    if (ENVIRONMENT) ambient += material.ambient_reflectance * occlusion_of(point, baked).diffuse * irradiance(point.normal);
#endif
    vec3 diffuse = tinted_ambient(ambient) + phong(point, specular) * base;
    vec3 color = apply_texture_stages(texel * diffuse) + specular;
    return opaque_shading(EMISSIVE ? color + emission() : color);
}

// Direct3D 9 lighting is per vertex, unless shadows or flat shading need it per fragment.
Shading shade_direct3d9(vec3 offset, vec3 to_eye, vec3 base, vec3 texel) {
    vec3 diffuse = vertex_color.rgb, specular = SPECULAR ? saturate(extra.xyz) : vec3(0.0);
    if (!LIT_AT_VERTICES) {
        ShadingPoint point = shading_point(offset, to_eye);
        diffuse = direct3d9(offset, point.normal, point.visibility, base, tinted_ambient(material_ambient()), specular);
    }
    // Without a map, the emission is part of `diffuse`.
    return opaque_shading(apply_texture_stages(texel * diffuse) + specular + (EMISSIVE_MAP > 0 ? emission() : vec3(0.0)));
}

Shading shade_pbr(ShadingPoint point, vec3 base, vec3 texel) {
    vec4 factors = READ(METALLIC_ROUGHNESS_MAP);
    float transmission = FORM >= FORM_GLASS ? material.transmission * READ(TRANSMISSION_MAP).r : 0.0;
    PbrMaterial surface = PbrMaterial(apply_texture_stages(texel * base), material_metallic() * factors.b, material_roughness() * factors.g, transmission);
    float baked = baked_occlusion();
    vec3 ambient = material_ambient() * baked, emitted = emission();
    Shading shading = opaque_shading(vec3(0.0));
    if (!PHYSICAL) {
        shading.color = pbr(point, surface, ambient, shading.transmitted) + emitted;
    } else {
#if FULL
        if (!METAL) surface.metallic = 0.0;
        PhysicalMaterial layered = physical_material(point, surface, smooth_normal(), face_sign());
        shading.color = physical(point, layered, emitted, ambient, occlusion_of(point, baked), shading.transmitted);
#endif
#if GLASS
        Transmitted through = through_glass(point, surface.roughness, material.thickness * READ(THICKNESS_MAP).g);
        shading.color += shading.transmitted * through.added;
        shading.transmitted *= through.kept;
        shading.behind = through.behind;
#else
        if (SOLID) shading.transmitted *= exp(-material.absorption * world_thickness());
#endif
    }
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

    Fog fog = FOG_STAGE == STAGE_PIXEL ? fog_along(ray, offset) : plain_fog(second_uv_and_transmittance.z);
    if (FOG_STAGE == STAGE_VERTEX_COLOR) {
        base.rgb = fogged_color(base, fog);
        fog = Fog(1.0, vec3(0.0));
    }

    vec4 texel = color_texel();
    alpha = saturate((LIT_AT_VERTICES ? vertex_color.a : base.a) * texel.a);
    Shading shading;
    if (SHADING == SHADING_UNLIT) shading = shade_unlit(base.rgb, texel.rgb);
    if (SHADING == SHADING_PHONG) shading = shade_phong(shading_point(offset, -ray.direction), base.rgb, texel.rgb);
    if (SHADING == SHADING_DIRECT3D9) shading = shade_direct3d9(offset, -ray.direction, base.rgb, texel.rgb);
    if (SHADING == SHADING_PBR) shading = shade_pbr(shading_point(offset, -ray.direction), base.rgb, texel.rgb);
    vec3 S = shading.color;

    // Glass on an opaque material ignores the alpha, as any opaque material does.
    float a = FORM >= FORM_GLASS && FOG_SHARE == SHARE_ALL ? 1.0 : alpha;
    if (SOFT == SOFT_ALPHA) a *= soft_fade(offset);
#if GLASS
    if (FORM == FORM_REFRACTED) {
        // Blend as other glass does, but over the refraction view. Alpha fades toward the unrefracted view.
        BlendSource glass = blend_source(S, 1.0, fog, shading.transmitted);
        shaded = Shaded(vec4(S, a), fog, glass.kept, shading.behind.rgb);
        vec4 color = glass.color + vec4(glass.kept, 1.0 - glass.color.a) * shading.behind;
        if (FOG_SHARE != SHARE_ALL) color = mix(refracted_color(gl_FragCoord.xy * view.inverse_size, 0.0), color, a);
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
