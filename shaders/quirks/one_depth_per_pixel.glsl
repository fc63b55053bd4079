// QUIRK_ONE_DEPTH_PER_PIXEL and QUIRK_DEPTH_AT_PIXEL_CENTRE. SwiftShader and Metal give all samples the depth
// at one place in the pixel.
const bool SAMPLES_SHARE_DEPTH = QUIRK_ONE_DEPTH_PER_PIXEL || QUIRK_DEPTH_AT_PIXEL_CENTRE;

float depth_at_sample(float depth, vec2 sample_position) {
    vec2 place = vec2(0.625, 0.125);
    if (QUIRK_DEPTH_AT_PIXEL_CENTRE) place = vec2(0.5);
    return depth + dot(vec2(dFdx(depth), dFdy(depth)), sample_position - place);
}
