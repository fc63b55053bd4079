// Weighted blended order-independent transparency, after McGuire and Bavoil (2013).
//
// Both attachments use additive blending, so they share one blend state. For that, the revealage, which is the product
// of (1 - a), is stored as a sum of logarithms: an optical depth in base 2.

// The weight is a power of relative distance, so it suits any scene scale. The clamp keeps sums in fp16 range.
float weight_at(float distance) {
    float nearness = clamp(view.weight_distance / max(distance, 1e-20), 0.1, 1.6);
    return nearness * nearness * nearness;
}

// Computes one fragment's contribution to the two attachments.
void weighted_terms(vec4 color, float distance, out vec4 accumulation, out vec4 additive_and_depth) {
    // Colour in excess of alpha is additive light, which bypasses the weighted average.
    vec3 additive = FORM == FORM_OVER ? vec3(0.0) : max(color.rgb - color.a, 0.0);
    accumulation = vec4(min(color.rgb - additive, 256.0), color.a) * weight_at(distance);
    additive_and_depth = vec4(additive, -log2(max(1.0 - color.a, 1e-4)));
}

// Composites the weighted average of the layers over D.
vec4 resolve_weighted(vec4 D, vec4 accumulation, vec4 additive_and_depth) {
    vec4 average = vec4(accumulation.rgb / max(accumulation.a, 1e-7), 1.0);
    return mix(average, D, exp2(-additive_and_depth.a)) + vec4(additive_and_depth.rgb, 0.0);
}
