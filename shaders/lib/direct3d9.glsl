// Direct3D 9's fixed-function lighting, with a local viewer and the half vector of Blinn (1977).
// It runs per vertex, unless shadows or flat shading need it per fragment.

// Returns the diffuse colour, which includes the ambient and emissive terms.
vec3 direct3d9(vec3 offset, vec3 normal, Visibility visibility, vec3 base, vec3 ambient, out vec3 specular) {
    vec3 diffuse = vec3(0.0), to_eye = unit(-offset);
    specular = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 l;
        vec3 intensity = incident(i, offset, visibility, l);
        float NoL = dot(normal, l);
        diffuse += (intensity * max(NoL, 0.0)) * light_color(i);
        if (SPECULAR) {
            // `pow` is undefined at 0.
            float NoH = clamp(dot(normal, unit(l + to_eye)), 1e-30, 1.0);
            specular += intensity * (NoL > 0.0 ? pow(NoH, material_shininess()) : 0.0) * light_specular(i);
        }
    }
    specular = saturate(specular);
    // With an emissive map, emission is added after texturing, as in the other shading models.
    return saturate((EMISSIVE_MAP > 0 ? vec3(0.0) : material.emissive) + ambient + diffuse * base);
}
