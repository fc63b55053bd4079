// Returns the ground's alpha: the fraction of its incident light that is occluded. `occlusion` is the fraction of the
// environment's light that arrives.
float ground_alpha(vec3 offset, Visibility visibility, vec3 occlusion) {
    float total = view.ambient_luminance, blocked = 0.0;
    if (ENVIRONMENT) {
        vec3 light = irradiance(UP);
        total += luminance(light);
        blocked += luminance(light * (1.0 - occlusion));
    }
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 l;
        float unblocked = attenuation(i, offset, l);
        vec3 light = light_color(i) * max(height_of(l), 0.0);
        total += luminance(light) * unblocked;
        blocked += luminance(light * (unblocked - incident(i, offset, visibility, l)));
    }
    return ground_opacity_at(offset) * saturate(blocked / max(total, 1e-30));
}
