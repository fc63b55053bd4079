// Blends splats as trainers do: in sRGB-encoded colour, where meshes blend in linear light.

// A run of splats has a premultiplied encoded colour, and in its fourth channel the transmittance.
const vec4 NO_SPLATS = vec4(0.0, 0.0, 0.0, 1.0);

// Lays `run` over the premultiplied colour D.
vec4 blend_splats(vec4 run, vec4 D) {
    float alpha = 1.0 - run.a + run.a * D.a;
    if (GAMMA) return vec4(run.rgb + run.a * D.rgb, alpha);
    // The curve applies to straight colours.
    float before = min(effective_alpha(D), 1.0), after = 1.0 - run.a + run.a * before;
    vec3 encoded = run.rgb + run.a * before * encode_extended_srgb(max(D.rgb, 0.0) / before);
    return run.a < 1.0 ? vec4(after * decode_srgb(encoded / after), alpha) : D;
}
