// QUIRK_FITTED_SRGB. Approximates 1.055 x^(1 / 2.4) - 0.055 without `pow`, to within 0.11 of an 8-bit step.
vec3 fitted_srgb_curve(vec3 linear) {
    vec3 root = sqrt(linear);
    return 0.82769684 * root + 0.30212223 * sqrt(root) - 0.05225246 * linear - 0.07756661;
}
