// QUIRK_ONE_DEPTH_PER_PIXEL. SwiftShader gives all four samples the depth at one place in the pixel.
float depth_at_sample(float depth, vec2 sample_position) {
    const vec2 PLACE = vec2(0.625, 0.125);
    return depth + dot(vec2(dFdx(depth), dFdy(depth)), sample_position - PLACE);
}
