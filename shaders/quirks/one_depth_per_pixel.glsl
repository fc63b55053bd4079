// QUIRK_ONE_DEPTH_PER_PIXEL. Under MSAA, SwiftShader's gl_FragCoord.z is that of one fixed sample.

float depth_at_sample(float depth, vec2 sample_position) {
    return depth + dot(vec2(dFdx(depth), dFdy(depth)), sample_position - vec2(0.625, 0.125));
}
