// Evaluates a physical material's factors and textures. The channels are those of the glTF extensions.

float coat_roughness() {
    return CLEARCOAT ? material.clearcoat_roughness * READ(CLEARCOAT_ROUGHNESS_MAP).g : 0.0;
}

vec3 coat_normal(vec3 smooth_normal, float side) {
    if (CLEARCOAT_NORMAL_MAP == 0) return side * smooth_normal;
    vec3 bump = (READ(CLEARCOAT_NORMAL_MAP).xyz * 2.0 - 1.0) * vec3(vec2(material.clearcoat_normal_scale), 1.0);
    return side * unit(tangent_frame(smooth_normal, CLEARCOAT_NORMAL_MAP) * bump);
}

// `smooth_normal` is the interpolated normal, without normal mapping. `side` is -1 on a back face.
PhysicalMaterial physical_material(ShadingPoint point, PbrMaterial base, vec3 smooth_normal, float side) {
    PhysicalMaterial surface;
    surface.base = base;
    surface.metal_f0 = base.base_color;
    surface.dielectric_f0 = vec3(DIELECTRIC_F0);
    surface.dielectric_f90 = 1.0;
    if (OWN_FRESNEL) {
        float weight = material.specular_weight * READ(SPECULAR_MAP).a;
        surface.dielectric_f0 = weight * min(material.f0 * READ(SPECULAR_COLOR_MAP).rgb, 1.0);
        surface.dielectric_f90 = weight * fresnel_of_index(material.ior, 0.0);
    }
    if (IRIDESCENCE) {
        float NoV = max(abs(dot(point.normal, point.to_eye)), 1e-4);
        float nanometres = mix(material.film_thickness.x, material.film_thickness.y, READ(IRIDESCENCE_THICKNESS_MAP).g);
        // The map is read outside any branch, since its mip level needs derivatives.
        float strength = material.iridescence * READ(IRIDESCENCE_MAP).r * float(nanometres > 0.0);
        surface.dielectric_f0 = mix(surface.dielectric_f0, iridescent_f0(surface.dielectric_f0, NoV, nanometres), strength);
        if (METAL) surface.metal_f0 = mix(surface.metal_f0, iridescent_f0(surface.metal_f0, NoV, nanometres), strength);
    }
    if (ANISOTROPY) {
        vec3 texel = READ(ANISOTROPY_MAP).rgb;
        vec2 direction = ANISOTROPY_MAP > 0 ? 2.0 * texel.rg - 1.0 : vec2(1.0, 0.0), rotation = material.anisotropy_rotation;
        vec3 tangent = tangent_frame(smooth_normal, ANISOTROPY_MAP) * vec3(mat2(rotation, -rotation.y, rotation.x) * direction, 0.0);
        surface.tangent = unit(tangent - dot(tangent, point.normal) * point.normal);
        // Without texture coordinates the tangent is zero, which disables anisotropy.
        surface.anisotropy = material.anisotropy * texel.b * dot(surface.tangent, surface.tangent);
        if (surface.anisotropy == 0.0) surface.tangent = perpendicular(point.normal);
    }
    if (SHEEN) {
        surface.sheen_color = material.sheen_color * READ(SHEEN_COLOR_MAP).rgb;
        surface.sheen_roughness = material.sheen_roughness * READ(SHEEN_ROUGHNESS_MAP).a;
    }
    surface.clearcoat_roughness = coat_roughness();
    surface.clearcoat_normal = coat_normal(smooth_normal, side);
    if (CLEARCOAT) surface.clearcoat = material.clearcoat * READ(CLEARCOAT_MAP).r;
    return surface;
}
