// The Phong and basic PBR shading models, which give the radiance that leaves a surface toward the camera.

struct ShadingPoint {
    vec3 offset;
    vec3 normal;
    vec3 to_eye;
    Visibility visibility;
};

// Returns Lambertian diffuse lighting, and in `specular` the highlight of Phong (1975).
vec3 phong(ShadingPoint point, float normal_variance, out vec3 specular) {
    // Bumps that are too fine to see make the highlight wider and dimmer. A reflection turns twice as far as its normal.
    float widening = NORMAL_MAP > 0 ? 1.0 / (1.0 + 4.0 * normal_variance * material_shininess()) : 1.0;
    float shininess = widening * material_shininess(), peak = NORMAL_MAP > 0 ? (1.0 + shininess) / (1.0 + material_shininess()) : 1.0;
    vec3 diffuse = vec3(0.0);
    specular = vec3(0.0);
    // Reflect the view vector once, instead of each light vector.
    vec3 reflected = reflect(-point.to_eye, point.normal);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 l;
        vec3 intensity = incident(i, point.offset, point.visibility, l);
        diffuse += (intensity * max(dot(point.normal, l), 0.0)) * light_color(i);
        if (SPECULAR) {
            // `pow` is undefined at 0.
            float RoL = clamp(dot(reflected, l), 1e-30, 1.0);
            specular += (intensity * (peak * pow(RoL, shininess))) * light_specular(i);
        }
    }
    return diffuse;
}

// Treats the ambient light as a sky that is brighter overhead, so that metals do not look flat.
float ambient_sky(ShadingPoint point, float roughness) {
    return 1.0 + (0.9 - 0.5 * roughness) * height_of(reflect(-point.to_eye, point.normal));
}

struct PbrMaterial {
    vec3 base_color;
    float metallic;
    float roughness;
    float transmission;
};

// The glTF metallic-roughness model, times pi so that a white surface under a light of 1 is white, as in Phong.
// `transmitted` is the fraction of the light from behind that passes through the surface.
vec3 pbr(ShadingPoint point, PbrMaterial surface, vec3 ambient, out vec3 transmitted) {
    float roughness = max(surface.roughness, 0.045);
    float alpha2 = roughness * roughness * roughness * roughness;
    float NoV = max(abs(dot(point.normal, point.to_eye)), 1e-4);
    vec3 f0 = mix(vec3(DIELECTRIC_F0), surface.base_color, surface.metallic);
    vec3 refracted = surface.base_color * (1.0 - surface.metallic) * (1.0 - DIELECTRIC_F0);
    vec3 diffuse = refracted * (1.0 - surface.transmission);

    vec3 color = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 l;
        vec3 intensity = incident(i, point.offset, point.visibility, l);
        vec3 h = unit(l + point.to_eye);
        float NoL = max(dot(point.normal, l), 0.0), NoH = saturate(dot(point.normal, h));
        float fresnel = schlick_weight(dot(point.to_eye, h));
        vec3 specular = (D_GGX(NoH, alpha2) * V_SmithGGX(NoV, NoL, alpha2)) * F_Schlick(f0, fresnel);
        color += (intensity * NoL) * ((1.0 - fresnel) * diffuse * light_color(i) + specular * light_specular(i));
    }

    float fresnel = schlick_weight(NoV) * (1.0 - roughness);
    transmitted = refracted * surface.transmission * (1.0 - fresnel);
    return color + ambient * ((1.0 - fresnel) * diffuse + ambient_sky(point, roughness) * F_Schlick(f0, fresnel));
}
