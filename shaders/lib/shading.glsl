// The shading models. Each is a function from a surface point to a colour, for a fragment and for a ray's hit alike.

#include "lib/surface.glsl"
#include "lib/lighting.glsl"
#include "lib/direct3d9.glsl"
#include "lib/occlusion.glsl"

// What the rest of the scene does to the light from the environment.
struct Surroundings {
    Occlusion occlusion;
    vec4 reflection;        // as `traced_reflection` returns it
    vec2 reflection_weight; // how much it replaces the occlusion's estimate, for the base layer and for the clear coat
};

#if FULL
#include "lib/diffuse_light.glsl"
#include "lib/physical.glsl"
#include "lib/physical_maps.glsl"
#endif

// The result of a shading model at a surface point.
struct Shading {
    vec3 color;       // outgoing radiance toward the eye
    vec3 transmitted; // the fraction of the light from behind that passes through
    vec3 reflectance; // the fraction of a traced reflection that is added
};

Shading opaque_shading(vec3 color) {
    return Shading(color, vec3(0.0), vec3(0.0));
}

// Glass on an opaque material ignores the alpha, as any opaque material does.
bool ignores_alpha() {
    return FORM >= FORM_GLASS && FOG_SHARE == SHARE_ALL;
}

vec3 emission() {
    return EMISSIVE ? material.emissive * READ(EMISSIVE_MAP).rgb : vec3(0.0);
}

Occlusion baked_occlusion() {
    float baked = OCCLUSION_MAP > 0 ? mix(1.0, READ(OCCLUSION_MAP).r, material.occlusion_strength) : 1.0;
    return Occlusion(vec3(baked), baked, vec3(0.0));
}

// Unless the material has an `ambient` of its own, the vertex colours scale the ambient light too.
vec3 tinted_ambient(vec3 ambient) {
    return VERTEX_COLORS ? ambient * mix(vec3(1.0), vertex_color.rgb, material.ambient_tint) : ambient;
}

// Returns the ambient light that the material reflects. Under multiple scattering, that includes the light from the fog,
// which dims the environment in `around` too.
vec3 ambient_light(ShadingPoint point, inout Surroundings around) {
    vec3 ambient = material_ambient();
#if FULL
    if (MULTIPLE_SCATTERING) {
        DiffuseLight light = diffuse_light_at(point.offset);
        // Traced occlusion has already taken off the light that surfaces block.
        vec3 least = ENVIRONMENT && !OCCLUDED ? -light.sky * irradiance(point.normal) : vec3(0.0);
        ambient += material.ambient_reflectance * max(beyond_the_sky(light, -2.0 * point.normal), least);
        around.occlusion.diffuse *= light.sky;
        around.occlusion.specular *= light.sky;
    }
#endif
    return ambient * baked_occlusion().diffuse;
}

// In each model, `base` is the material's colour times the vertex colour, and `texel` is from its texture.
Shading shade_unlit(vec3 base, vec3 texel) {
    return opaque_shading(apply_texture_stages(texel * base));
}

Shading shade_phong(ShadingPoint point, Surroundings around, vec3 base, vec3 texel) {
    vec3 specular, ambient = ambient_light(point, around);
#if FULL
    if (ENVIRONMENT) ambient += material.ambient_reflectance * around.occlusion.diffuse * irradiance(point.normal);
#endif
    if (MULTIPLE_SCATTERING) ambient = max(ambient, 0.0);
    vec3 diffuse = tinted_ambient(ambient) + phong(point, normal_variance, specular) * base;
    vec3 color = apply_texture_stages(texel * diffuse) + specular;
    return opaque_shading(EMISSIVE ? color + emission() : color);
}

// `diffuse` and `specular` are the results of Direct3D 9's lighting, which may have run for each vertex.
Shading textured_direct3d9(vec3 diffuse, vec3 specular, vec3 texel) {
    // Without a map, the emission is part of `diffuse`.
    return opaque_shading(apply_texture_stages(texel * diffuse) + specular + (EMISSIVE_MAP > 0 ? emission() : vec3(0.0)));
}

Shading shade_direct3d9(ShadingPoint point, vec3 base, vec3 texel) {
    vec3 specular, diffuse = direct3d9(point.offset, point.normal, point.visibility, base, tinted_ambient(material_ambient()), specular);
    return textured_direct3d9(diffuse, specular, texel);
}

// Call this after `shading_normal`.
float pbr_roughness() {
    return with_normal_variance(material_roughness() * READ(METALLIC_ROUGHNESS_MAP).g);
}

PbrMaterial pbr_material(vec3 base, vec3 texel) {
    float metallic = PHYSICAL && !METAL ? 0.0 : material_metallic() * READ(METALLIC_ROUGHNESS_MAP).b;
    float transmission = FORM >= FORM_GLASS ? material.transmission * READ(TRANSMISSION_MAP).r : 0.0;
    return PbrMaterial(apply_texture_stages(texel * base), metallic, pbr_roughness(), transmission);
}

Shading shade_pbr(ShadingPoint point, Surroundings around, PbrMaterial surface, vec3 texel) {
    vec3 ambient = ambient_light(point, around), emitted = emission();
    Shading shading = opaque_shading(vec3(0.0));
    if (!PHYSICAL) {
        shading.color = pbr(point, surface, ambient, shading.transmitted) + emitted;
    } else {
#if FULL
        PhysicalMaterial layered = physical_material(point, surface, smooth_normal(), face_sign());
        shading.color = physical(point, layered, emitted, ambient, around, shading.transmitted, shading.reflectance);
#endif
    }
    if (MULTIPLE_SCATTERING) shading.color = max(shading.color, 0.0);
    // A ray meets the texture again where it leaves the solid, so each face tints by the square root of its texel.
    if (TINTS_ON_BOTH_FACES) shading.transmitted *= inversesqrt(max(texel, 1e-8));
    return shading;
}
