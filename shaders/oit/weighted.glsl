// Weighted blended order-independent transparency, after McGuire and Bavoil (2013).
//
// Both attachments are summed, so one blend state serves: the product of (1 - a), their
// revealage, is kept as a sum of logarithms, which is an optical depth in base 2.

// A power of the distance works at any scale. The bounds keep the sums within 16-bit floats.
float weight_at(float distance) {
    float nearness = clamp(view.weight_distance / max(distance, 1e-20), 0.1, 1.6);
    return nearness * nearness * nearness;
}

// What one fragment adds to the two sums.
void weigh(vec4 color, float distance, out vec4 accumulation, out vec4 glow_and_depth) {
    // Light beyond what the alpha accounts for covers nothing, and stays out of the average.
    vec3 glow = FORM == FORM_OVER ? vec3(0.0) : max(color.rgb - color.a, 0.0);
    accumulation = vec4(min(color.rgb - glow, 256.0), color.a) * weight_at(distance);
    glow_and_depth = vec4(glow, -log2(max(1.0 - color.a, 1e-4)));
}

// Lays the weighted average of the layers over D.
vec4 resolve_weighted(vec4 D, vec4 accumulation, vec4 glow_and_depth) {
    vec4 average = vec4(accumulation.rgb / max(accumulation.a, 1e-7), 1.0);
    return mix(average, D, exp2(-glow_and_depth.a)) + vec4(glow_and_depth.rgb, 0.0);
}
