// The glTF metallic-roughness model with all its extensions, under lights and an environment.
// Without any of those it gives just what `pbr` in lighting.glsl does.

#include "lib/layers.glsl"

struct PhysicalMaterial {
    PbrMaterial base;
    vec3 dielectric_f0;
    float dielectric_f90;
    vec3 metal_f0;
    float anisotropy;
    vec3 grain; // the tangent along which highlights stretch
    vec3 sheen_color;
    float sheen_roughness;
    float clearcoat;
    float clearcoat_roughness;
    vec3 clearcoat_normal;
};

const float SMOOTHEST = 0.045;

// The share that GGX reflects, with the light that bounces between microfacets (Fdez-Aguera 2019), so
// that white metal reflects all. `scattered` is that part, which leaves in all directions.
vec3 specular_albedo(vec2 table, vec3 f0, float f90, out vec3 scattered) {
    vec3 once = f0 * table.x + f90 * table.y, mean_fresnel = f0 + (f90 - f0) / 21.0;
    float lost = 1.0 - table.x - table.y;
    scattered = once * lost * mean_fresnel / (1.0 - lost * mean_fresnel);
    return once;
}

// Specular antialiasing (Kaplanyan et al. 2016): a normal that varies within the pixel is rough.
// Otherwise a sun would sparkle on it.
float filtered_roughness(float roughness, vec3 normal) {
    vec3 across = dFdx(normal), down = dFdy(normal);
    float variance = min((dot(across, across) + dot(down, down)) / 24.0, 0.002);
    return min(sqrt(sqrt(roughness * roughness * roughness * roughness + variance)), 1.0);
}

// A rough lobe leans from the mirror direction toward the normal (Lagarde and de Rousiers 2014).
vec3 reflected_radiance(vec3 normal, vec3 to_eye, float roughness) {
    float alpha = roughness * roughness;
    return radiance(mix(normal, reflect(-to_eye, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha)), roughness);
}

// A long lobe cannot be looked up. As KHR_materials_anisotropy advises, the normal is bent toward that of
// a hair that lies across the grain, which stretches the reflection along it (McAuley 2015).
vec3 bent_normal(ShadingPoint point, PhysicalMaterial surface) {
    vec3 hair = cross(point.normal, surface.grain);
    vec3 of_hair = unit(point.to_eye - dot(point.to_eye, hair) * hair);
    float straight = 1.0 - surface.anisotropy * (1.0 - surface.base.roughness);
    return unit(mix(of_hair, point.normal, straight * straight * straight * straight));
}

// `color` comes in as the emitted light, which the clear coat dims too.
vec3 physical(ShadingPoint point, PhysicalMaterial surface, vec3 color, vec3 ambient, Occlusion open, out vec3 transmitted) {
    PbrMaterial base = surface.base;
    vec3 n = point.normal, v = point.to_eye;
    float roughness = max(base.roughness, SMOOTHEST), alpha = roughness * roughness;
    float NoV = max(abs(dot(n, v)), 1e-4);
    vec3 f0 = mix(surface.dielectric_f0, surface.metal_f0, base.metallic);
    float f90 = mix(surface.dielectric_f90, 1.0, base.metallic);
    vec3 entering = base.base_color * (1.0 - base.metallic);
    float head_on = max3(surface.dielectric_f0);

    float coat_NoV = max(abs(dot(surface.clearcoat_normal, v)), 1e-4);
    float coat_roughness = max(surface.clearcoat_roughness, SMOOTHEST), coat_alpha2 = pow(coat_roughness, 4.0);
    vec3 lit = vec3(0.0), sheen = vec3(0.0), coat = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 l;
        vec3 share = incident(i, point.offset, point.visibility, l);
        vec3 h = unit(l + v);
        float NoL = max(dot(n, l), 0.0), NoH = saturate(dot(n, h)), fresnel = schlick_weight(dot(v, h));
        float lobe = D_GGX(NoH, alpha * alpha) * V_SmithGGX(NoV, NoL, alpha * alpha);
        if (ANISOTROPY) {
            mat3 frame = mat3(surface.grain, cross(n, surface.grain), n);
            lobe = anisotropic_GGX(v * frame, l * frame, h * frame, vec2(mix(alpha, 1.0, surface.anisotropy * surface.anisotropy), alpha));
        }
        vec3 diffuse = entering * (1.0 - base.transmission) * (1.0 - mix(head_on, surface.dielectric_f90, fresnel));
        lit += (share * NoL) * (diffuse * light_color(i) + lobe * mix(f0, vec3(f90), fresnel) * light_specular(i));
        if (SHEEN) sheen += (share * NoL * sheen_lobe(NoV, NoL, NoH, surface.sheen_roughness)) * light_color(i);
        if (CLEARCOAT) {
            NoL = max(dot(surface.clearcoat_normal, l), 0.0);
            lobe = D_GGX(saturate(dot(surface.clearcoat_normal, h)), coat_alpha2) * V_SmithGGX(coat_NoV, NoL, coat_alpha2);
            coat += (share * NoL * lobe * mix(DIELECTRIC_F0, 1.0, fresnel)) * light_specular(i);
        }
    }

    vec3 from_all_round = ambient, mirrored = ambient * ambient_sky(point, roughness);
    vec3 once, scattered = vec3(0.0);
    if (ENVIRONMENT) {
        float blur = filtered_roughness(base.roughness, n);
        from_all_round += material.ambient_reflectance * open.diffuse * irradiance(n);
        mirrored += material.ambient_reflectance * (open.reflected + open.specular
            * reflected_radiance(ANISOTROPY ? bent_normal(point, surface) : n, v, blur));

        vec2 table = directional_albedo(NoV, base.roughness).xy;
        once = specular_albedo(table, surface.dielectric_f0, surface.dielectric_f90, scattered);
        entering *= 1.0 - max3(once + scattered);
        if (METAL) {
            vec3 metal_scattered, metal_once = specular_albedo(table, surface.metal_f0, 1.0, metal_scattered);
            once = mix(once, metal_once, base.metallic);
            scattered = mix(scattered, metal_scattered, base.metallic);
        }
    } else {
        float fresnel = schlick_weight(NoV) * (1.0 - roughness);
        once = mix(f0, vec3(f90), fresnel);
        entering *= 1.0 - mix(head_on, surface.dielectric_f90, fresnel);
    }
    transmitted = entering * base.transmission;
    lit += once * mirrored + (scattered + entering - transmitted) * from_all_round;

    // Each layer takes what it reflects from those beneath it.
    if (SHEEN) {
        float albedo = directional_albedo(NoV, surface.sheen_roughness).z;
        float beneath = 1.0 - albedo * max3(surface.sheen_color);
        lit = beneath * lit + surface.sheen_color * (sheen + albedo * from_all_round);
        transmitted *= beneath;
    }
    color += lit;
    if (CLEARCOAT) {
        float albedo = dot(directional_albedo(coat_NoV, surface.clearcoat_roughness).xy, vec2(DIELECTRIC_F0, 1.0));
        mirrored = ambient * ambient_sky(point, coat_roughness);
        if (ENVIRONMENT) {
            float blur = filtered_roughness(surface.clearcoat_roughness, surface.clearcoat_normal);
            mirrored += material.ambient_reflectance * (open.reflected + open.specular * reflected_radiance(surface.clearcoat_normal, v, blur));
        }
        float beneath = 1.0 - surface.clearcoat * albedo;
        color = beneath * color + surface.clearcoat * (coat + albedo * mirrored);
        transmitted *= beneath;
    }
    return color;
}
