// Glass without ray tracing, for every transparency mode but `exact`. A solid is taken to be a slab, and what lies behind
// it is looked up in the refraction view.

// Returns the blur radius in pixels for a lobe of roughness `alpha`. It grows with the distance behind the glass.
float blur_radius(vec2 place, float glass_z, float alpha) {
    float depth = linear_depth(glass_z), radius = 0.0;
    // Averaging several taps within the current radius also blurs the silhouettes of nearby objects.
    vec2 tap_offset = vec2(0.7, 0.0);
    [[dont_unroll]] for (int i = 0; i < 8 && alpha >= 1e-4; i++) {
        float z = refracted_z(place + radius * tap_offset * view.inverse_size);
        float gap = z > 0.0 ? max(linear_depth(z) - depth, 0.0) : (ORTHOGRAPHIC ? 1.0 : 100.0) * view.weight_distance;
        // GGX's lobe falls to half at 1.3 alpha.
        radius = mix(radius, 1.3 * alpha * gap / pixel_size(depth + gap), 1.0 / (i + 1));
        tap_offset = mat2(-0.737, 0.675, -0.675, -0.737) * tap_offset;
    }
    return radius;
}

// Samples the refraction view with a blur of `radius` pixels.
vec4 refracted_color(vec2 place, float radius) {
    // A ring of taps hides the blockiness of a coarse mip level. The centre tap has twice the weight.
    int taps = radius < 0.25 ? 1 : 7;
    float level = log2(max(radius, 1.0));
    vec2 tap_offset = 0.9 * vec2(radius, 0.0), inverse_size = view.inverse_size;
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (int i = 0; i < taps; i++) {
        sum += (i == 0 ? 2.0 : 1.0) * textureLod(REFRACTED_COLOR, i == 0 ? place : place + tap_offset * inverse_size, level);
        tap_offset = mat2(0.5, 0.8660254, -0.8660254, 0.5) * tap_offset;
    }
    return sum / (taps + 1);
}

// Applies the slab's absorption and its far side's reflection to `shading`. Returns the light from behind, if the glass
// has a refraction view.
vec4 through_slab(ShadingPoint point, float roughness, inout Shading shading) {
    vec3 direction = -point.to_eye, exit = point.offset;
    if (SOLID) {
        // An interpolated normal may face away from the ray at a silhouette.
        vec3 normal = dot(point.normal, direction) > 0.0 ? reflect(point.normal, direction) : point.normal;
        float thickness = world_thickness() * READ(THICKNESS_MAP).g;
        exit += thickness * refract(direction, normal, 1.0 / material.ior);

        // Absorption follows the Beer-Lambert law. Light reflected at the far side is attenuated twice, and comes from
        // the environment, blurred because its direction is only approximate.
        float reflected = fresnel_of_index(material.ior, -dot(normal, direction));
        vec3 kept = exp(-material.absorption * thickness), surroundings = material_ambient();
        if (ENVIRONMENT) surroundings += radiance(reflect(direction, normal), max(roughness, 0.2));
        shading.color += shading.transmitted * kept * kept * reflected * surroundings;
        shading.transmitted *= kept * (1.0 - reflected);
    }
    if (FORM != FORM_REFRACTED) return vec4(0.0);

    vec2 unbent = gl_FragCoord.xy * view.inverse_size, place = SOLID ? place_in_refraction_view(exit, direction) : unbent;
    // A microfacet's slope deflects reflection by a factor of 2, and refraction by ior - 1 at each interface.
    float alpha = roughness * roughness * saturate((material.ior - 1.0) * (SOLID ? 0.7071 : 2.0));
    // Blur heavily where the ray nears the screen's edge, because clamping would stretch that into streaks.
    float edge = max3(abs(vec3(2.0 * place - 1.0, 0.0))), moved = smoothstep(0.03, 0.15, distance(place, unbent));
    return refracted_color(place, blur_radius(place, gl_FragCoord.z, alpha) + moved * smoothstep(0.75, 1.0, edge) * 0.07 / view.inverse_size.y);
}
