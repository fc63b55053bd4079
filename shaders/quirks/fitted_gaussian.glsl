// QUIRK_FITTED_GAUSSIAN. Approximates 2^-x without `exp2`, to within a third of an 8-bit step. The cubic falls all the way to 0.
float fitted_gaussian(float x) {
    float root = max(1.0 + x * (-0.1718508 + x * (0.0136375 + x * -0.0004868)), 0.0);
    root *= root;
    return root * root;
}
