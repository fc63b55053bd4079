// The terms of glTF's material extensions: anisotropy, sheen and iridescence. See brdf.glsl for the names.

// Returns D * V * pi for anisotropic GGX (Burley 2012, Heitz 2014). The vectors are in tangent space, and `alpha` holds
// the roughness along the tangent and the bitangent.
float anisotropic_GGX(vec3 v, vec3 l, vec3 h, vec2 alpha) {
    vec3 stretch = vec3(alpha, 1.0), squeezed = h / stretch;
    float d = dot(squeezed, squeezed);
    float masking = max(l.z, 0.0) * length(v * stretch) + abs(v.z) * length(l * stretch);
    return 0.5 / max(alpha.x * alpha.y * d * d * masking, 1e-12);
}

// Estevez and Kulla's fit (2017) of the sheen shadowing term. Matches src/render/environment/albedo.rs.
float sheen_lambda(float cosine, float alpha) {
    float t = (1.0 - alpha) * (1.0 - alpha);
    vec4 k = mix(vec4(21.5473, 3.82987, 0.19823, -1.97760), vec4(25.3245, 3.32435, 0.16801, -1.27393), t);
    vec2 x = vec2(0.5, max(min(cosine, 1.0 - cosine), 1e-6));
    vec2 fit = k.x / (1.0 + k.y * pow(x, k.zz)) + k.w * x + mix(-4.32054, -4.85967, t);
    return exp(cosine < 0.5 ? fit.y : 2.0 * fit.x - fit.y);
}

// Estevez and Kulla's "Charlie" sheen BRDF, times pi.
float sheen_lobe(float NoV, float NoL, float NoH, float roughness) {
    float alpha = max(roughness * roughness, 0.01);
    float D = (1.0 + 0.5 / alpha) * pow(max(1.0 - NoH * NoH, 1e-9), 0.5 / alpha);
    return D * saturate(1.0 / ((1.0 + sheen_lambda(NoV, alpha) + sheen_lambda(NoL, alpha)) * max(4.0 * NoV * NoL, 1e-9)));
}

// The interference colours for optical path differences of `path` and 2 * `path` nanometres. They are the Fourier
// transform of the XYZ colour matching functions, which Belcour and Barla (2017) fit with four Gaussians, two of them
// for X. `flip` is -1 where a round trip shifts the phase by pi.
mat2x3 interference(float path, vec3 flip) {
    const vec4 AREA = vec4(0.8465, 1.0002, 1.0011, 0.1538);
    const vec4 WAVES_PER_MICRON = vec4(1.6810, 1.7953, 2.2084, 2.2399);
    const vec4 VARIANCE = vec4(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);
    const mat3 RGB_FROM_XYZ = mat3(3.2405, -0.9693, 0.0556, -1.5371, 1.8760, -0.2040, -0.4985, 0.0416, 1.0572);
    float phase = 2.0 * PI * 0.001 * path;
    vec4 wave = cos(WAVES_PER_MICRON * phase), fading = exp(-VARIANCE * phase * phase), fading2 = fading * fading;
    vec4 once = AREA * flip.xyzx * wave * fading, twice = AREA * (2.0 * wave * wave - 1.0) * fading2 * fading2;
    return RGB_FROM_XYZ * mat2x3(once.x + once.w, once.yz, twice.x + twice.w, twice.yz);
}

// The reflectance of a thin film over a base of reflectance `f0`, by Airy summation to the second order.
vec3 thin_film(float NoV, float film_ior, float nanometres, vec3 f0) {
    film_ior = mix(1.0, film_ior, smoothstep(0.0, 0.03, nanometres));
    float inner_cosine = sqrt(saturate(1.0 - (1.0 - NoV * NoV) / (film_ior * film_ior)));
    vec3 root = sqrt(clamp(f0, 0.0, 0.9999)), base_ior = (1.0 + root) / (1.0 - root);
    vec3 contrast = (base_ior - film_ior) / (base_ior + film_ior);

    float top = fresnel_of_index(film_ior, NoV), transmitted = 1.0 - top;
    vec3 bottom = F_Schlick(contrast * contrast, schlick_weight(inner_cosine));
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999), bounces = transmitted * transmitted * bottom / (1.0 - round_trip);

    // Reflection from a medium of higher index shifts the phase by pi.
    vec3 flip = 2.0 * vec3(lessThan(base_ior, vec3(film_ior))) - 1.0;
    mat2x3 waves = interference(2.0 * film_ior * nanometres * inner_cosine, flip);
    vec3 orders = sqrt(round_trip) * waves[0] + round_trip * waves[1];
    return saturate(top + bounces + 2.0 * (bounces - transmitted) * orders);
}

// The f0 with which Schlick's formula gives the film's reflectance at this angle.
vec3 iridescent_f0(vec3 f0, float NoV, float nanometres) {
    float weight = min(schlick_weight(NoV), 0.99);
    return saturate((thin_film(NoV, material.iridescence_ior, nanometres, f0) - weight) / (1.0 - weight));
}
