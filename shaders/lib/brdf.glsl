// The terms of the microfacet BRDF, as Appendix B of the glTF 2.0 specification has them.
// NoH is the cosine between the normal and the half vector, and likewise for V, toward the eye,
// and L, toward the light. `alpha2` is the roughness to the fourth power.

const float DIELECTRIC_F0 = 0.04; // the reflectance at normal incidence, for an index of refraction of 1.5

// The GGX, or Trowbridge-Reitz, distribution of normals (Walter et al. 2007), times pi.
float D_GGX(float NoH, float alpha2) {
    float d = NoH * NoH * alpha2 + (1.0 - NoH * NoH);
    return alpha2 / (d * d);
}

// Smith's separable masking-shadowing function for GGX (Walter et al. 2007), divided by 4 NoV NoL.
float V_SmithGGX(float NoV, float NoL, float alpha2) {
    float masking = NoV + sqrt(alpha2 + (1.0 - alpha2) * NoV * NoV);
    float shadowing = NoL + sqrt(alpha2 + (1.0 - alpha2) * NoL * NoL);
    return 1.0 / (masking * shadowing);
}

// The weight (1 - cosine)^5 in Schlick's approximation of Fresnel reflectance (1994).
float schlick_weight(float cosine) {
    float x = saturate(1.0 - cosine), x2 = x * x;
    return x2 * x2 * x;
}

vec3 F_Schlick(vec3 f0, float weight) {
    return mix(f0, vec3(1.0), weight);
}

// The Fresnel reflectance of a smooth dielectric. It falls to 0 at an index of 1, even at grazing angles.
float fresnel_of_index(float ior, float cosine) {
    float root = (ior - 1.0) / (ior + 1.0), f0 = root * root;
    return mix(f0, saturate(500.0 * f0), schlick_weight(cosine));
}
