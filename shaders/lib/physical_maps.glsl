// Reads a physical material's numbers and maps. The channels are those of the glTF extensions.

// `smooth_normal` is the mesh's own, and `side` is -1 on its back.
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
        float share = material.iridescence * READ(IRIDESCENCE_MAP).r * float(nanometres > 0.0);
        surface.dielectric_f0 = mix(surface.dielectric_f0, iridescent_f0(surface.dielectric_f0, NoV, nanometres), share);
        if (METAL) surface.metal_f0 = mix(surface.metal_f0, iridescent_f0(surface.metal_f0, NoV, nanometres), share);
    }
    if (ANISOTROPY) {
        vec3 texel = READ(ANISOTROPY_MAP).rgb;
        vec2 given = ANISOTROPY_MAP > 0 ? 2.0 * texel.rg - 1.0 : vec2(1.0, 0.0), turn = material.anisotropy_rotation;
        vec3 grain = tangent_frame(smooth_normal, ANISOTROPY_MAP) * vec3(mat2(turn, -turn.y, turn.x) * given, 0.0);
        surface.grain = unit(grain - dot(grain, point.normal) * point.normal);
        // Without texture coordinates there is no direction.
        surface.anisotropy = material.anisotropy * texel.b * dot(surface.grain, surface.grain);
        if (surface.anisotropy == 0.0) surface.grain = perpendicular(point.normal);
    }
    if (SHEEN) {
        surface.sheen_color = material.sheen_color * READ(SHEEN_COLOR_MAP).rgb;
        surface.sheen_roughness = material.sheen_roughness * READ(SHEEN_ROUGHNESS_MAP).a;
    }
    surface.clearcoat_roughness = 0.0;
    surface.clearcoat_normal = side * smooth_normal;
    if (CLEARCOAT) {
        surface.clearcoat = material.clearcoat * READ(CLEARCOAT_MAP).r;
        surface.clearcoat_roughness = material.clearcoat_roughness * READ(CLEARCOAT_ROUGHNESS_MAP).g;
        if (CLEARCOAT_NORMAL_MAP > 0) {
            vec3 bump = (READ(CLEARCOAT_NORMAL_MAP).xyz * 2.0 - 1.0) * vec3(vec2(material.clearcoat_normal_scale), 1.0);
            surface.clearcoat_normal = side * unit(tangent_frame(smooth_normal, CLEARCOAT_NORMAL_MAP) * bump);
        }
    }
    return surface;
}
