// The glTF metallic-roughness model with all its extensions, under lights and an environment.
// Without extensions or an environment, the result equals that of `pbr` in lighting.glsl.

#include "lib/layers.glsl"

struct PhysicalMaterial {
    PbrMaterial base;
    vec3 dielectric_f0;
    float dielectric_f90;
    vec3 metal_f0;
    float anisotropy;
    vec3 tangent; // the direction in which anisotropic highlights stretch
    vec3 sheen_color;
    float sheen_roughness;
    float clearcoat;
    float clearcoat_roughness;
    vec3 clearcoat_normal;
};

const float MIN_ROUGHNESS = 0.045;

// Returns GGX's single-scattering albedo. `scattered` is the multiple-scattering energy compensation (Fdez-Aguera
// 2019), which is lit diffusely and lets a white metal pass the furnace test.
vec3 specular_albedo(vec2 dfg, vec3 f0, float f90, out vec3 scattered) {
    vec3 single_scattered = f0 * dfg.x + f90 * dfg.y, mean_fresnel = f0 + (f90 - f0) / 21.0;
    float lost = 1.0 - dfg.x - dfg.y;
    scattered = single_scattered * lost * mean_fresnel / (1.0 - lost * mean_fresnel);
    return single_scattered;
}

// Specular antialiasing (Kaplanyan et al. 2016): adds the normal's variance within the pixel to the roughness, which
// keeps small bright lights from sparkling.
float filtered_roughness(float roughness, vec3 normal) {
#ifdef TRACES_RAYS
    return roughness;
#else
    vec3 dn_dx = dFdx(normal), dn_dy = dFdy(normal);
    float variance = min((dot(dn_dx, dn_dx) + dot(dn_dy, dn_dy)) / 24.0, 0.002);
    return min(sqrt(sqrt(roughness * roughness * roughness * roughness + variance)), 1.0);
#endif
}

// The prefiltered environment has only isotropic lobes. As KHR_materials_anisotropy advises, bending the normal
// approximates anisotropy by stretching the reflection along the tangent (McAuley 2015).
vec3 bent_normal(ShadingPoint point, PhysicalMaterial surface) {
    vec3 bitangent = cross(point.normal, surface.tangent);
    vec3 anisotropic_normal = unit(point.to_eye - dot(point.to_eye, bitangent) * bitangent);
    float straight = 1.0 - surface.anisotropy * (1.0 - surface.base.roughness);
    return unit(mix(anisotropic_normal, point.normal, straight * straight * straight * straight));
}

// The radiance that a specular lobe reflects, of which `weight` comes from the traced reflection. `sky` and `environment`
// are what it would reflect of the ambient light and of the environment, if nothing were in the way.
vec3 specular_radiance(vec3 sky, vec3 environment, Surroundings around, float weight) {
    vec3 estimate = sky + material.ambient_reflectance * (around.occlusion.reflected + around.occlusion.specular * environment);
    if (REFLECTS == REFLECTS_NOTHING) return estimate;
    return mix(estimate, around.reflection.rgb + around.reflection.a * (sky + material.ambient_reflectance * environment), weight);
}

// On entry `color` is the emission, which the clear coat also attenuates. `reflectance` receives the specular albedo.
vec3 physical(ShadingPoint point, PhysicalMaterial surface, vec3 color, vec3 ambient, Surroundings around, out vec3 transmitted, out vec3 reflectance) {
    PbrMaterial base = surface.base;
    vec3 n = point.normal, v = point.to_eye;
    float roughness = max(base.roughness, MIN_ROUGHNESS), alpha = roughness * roughness;
    float NoV = max(abs(dot(n, v)), 1e-4);
    vec3 f0 = mix(surface.dielectric_f0, surface.metal_f0, base.metallic);
    float f90 = mix(surface.dielectric_f90, 1.0, base.metallic);
    vec3 entering = base.base_color * (1.0 - base.metallic);
    float max_f0 = max3(surface.dielectric_f0);

    float coat_NoV = max(abs(dot(surface.clearcoat_normal, v)), 1e-4);
    float coat_roughness = max(surface.clearcoat_roughness, MIN_ROUGHNESS), coat_alpha2 = pow(coat_roughness, 4.0);
    vec3 lit = vec3(0.0), sheen = vec3(0.0), coat = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 l;
        vec3 intensity = incident(i, point.offset, point.visibility, l);
        vec3 h = unit(l + v);
        float NoL = max(dot(n, l), 0.0), NoH = saturate(dot(n, h)), fresnel = schlick_weight(dot(v, h));
        float lobe = D_GGX(NoH, alpha * alpha) * V_SmithGGX(NoV, NoL, alpha * alpha);
        if (ANISOTROPY) {
            mat3 frame = mat3(surface.tangent, cross(n, surface.tangent), n);
            lobe = anisotropic_GGX(v * frame, l * frame, h * frame, vec2(mix(alpha, 1.0, surface.anisotropy * surface.anisotropy), alpha));
        }
        vec3 diffuse = entering * (1.0 - base.transmission) * (1.0 - mix(max_f0, surface.dielectric_f90, fresnel));
        lit += (intensity * NoL) * (diffuse * light_color(i) + lobe * mix(f0, vec3(f90), fresnel) * light_specular(i));
        if (SHEEN) sheen += (intensity * NoL * sheen_lobe(NoV, NoL, NoH, surface.sheen_roughness)) * light_color(i);
        if (CLEARCOAT) {
            NoL = max(dot(surface.clearcoat_normal, l), 0.0);
            lobe = D_GGX(saturate(dot(surface.clearcoat_normal, h)), coat_alpha2) * V_SmithGGX(coat_NoV, NoL, coat_alpha2);
            coat += (intensity * NoL * lobe * mix(DIELECTRIC_F0, 1.0, fresnel)) * light_specular(i);
        }
    }

    vec3 diffuse_light = ambient, reflected = vec3(0.0);
    vec3 single_scattered, scattered = vec3(0.0);
    if (ENVIRONMENT) {
        float blur = filtered_roughness(base.roughness, n);
        diffuse_light += material.ambient_reflectance * around.occlusion.diffuse * irradiance(n);
        reflected = reflected_radiance(ANISOTROPY ? bent_normal(point, surface) : n, v, blur);

        vec2 dfg = directional_albedo(NoV, base.roughness).xy;
        single_scattered = specular_albedo(dfg, surface.dielectric_f0, surface.dielectric_f90, scattered);
        entering *= 1.0 - max3(single_scattered + scattered);
        if (METAL) {
            vec3 metal_scattered, metal_single = specular_albedo(dfg, surface.metal_f0, 1.0, metal_scattered);
            single_scattered = mix(single_scattered, metal_single, base.metallic);
            scattered = mix(scattered, metal_scattered, base.metallic);
        }
    } else {
        float fresnel = schlick_weight(NoV) * (1.0 - roughness);
        single_scattered = mix(f0, vec3(f90), fresnel);
        entering *= 1.0 - mix(max_f0, surface.dielectric_f90, fresnel);
    }
    transmitted = entering * base.transmission;
    reflectance = single_scattered;
    vec3 specular_light = specular_radiance(ambient * ambient_sky(point, roughness), reflected, around, around.reflection_weight.x);
    lit += single_scattered * specular_light + (scattered + entering - transmitted) * diffuse_light;

    // Albedo scaling: each layer attenuates the layers beneath it by the energy that it reflects.
    if (SHEEN) {
        float albedo = directional_albedo(NoV, surface.sheen_roughness).z;
        float base_weight = 1.0 - albedo * max3(surface.sheen_color);
        lit = base_weight * lit + surface.sheen_color * (sheen + albedo * diffuse_light);
        transmitted *= base_weight;
        reflectance *= base_weight;
    }
    color += lit;
    if (CLEARCOAT) {
        float albedo = dot(directional_albedo(coat_NoV, surface.clearcoat_roughness).xy, vec2(DIELECTRIC_F0, 1.0));
        if (ENVIRONMENT) {
            reflected = reflected_radiance(surface.clearcoat_normal, v, filtered_roughness(surface.clearcoat_roughness, surface.clearcoat_normal));
        }
        specular_light = specular_radiance(ambient * ambient_sky(point, coat_roughness), reflected, around, around.reflection_weight.y);
        float base_weight = 1.0 - surface.clearcoat * albedo;
        color = base_weight * color + surface.clearcoat * (coat + albedo * specular_light);
        transmitted *= base_weight;
        reflectance = base_weight * reflectance + surface.clearcoat * albedo;
    }
    return color;
}
