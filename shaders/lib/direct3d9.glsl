// Direct3D 9's fixed-function lighting, with a local viewer and the half vector of Blinn (1977).
// It runs for each vertex, unless shadows or flat faces need it for each fragment.

// Returns the diffuse colour, which holds the ambient and emissive light too.
vec3 direct3d9(vec3 offset, vec3 normal, Visibility visibility, vec3 base, vec3 ambient, out vec3 specular) {
    vec3 diffuse = vec3(0.0), to_eye = unit(-offset);
    specular = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 l;
        vec3 share = incident(i, offset, visibility, l);
        float NoL = dot(normal, l);
        diffuse += (share * max(NoL, 0.0)) * light_color(i);
        if (SPECULAR) {
            // `pow` is undefined at 0.
            float NoH = clamp(dot(normal, unit(l + to_eye)), 1e-30, 1.0);
            specular += share * (NoL > 0.0 ? pow(NoH, material_shininess()) : 0.0) * light_specular(i);
        }
    }
    specular = saturate(specular);
    // A map's glow is added after texturing, as under the other shadings.
    return saturate((EMISSIVE_MAP > 0 ? vec3(0.0) : material.emissive) + ambient + diffuse * base);
}
