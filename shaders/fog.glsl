// Fog between the eye and a point. Every surface, opaque or blended, asks for its own distance.

#include "media.glsl"

struct Fog {
    float T; // the share of the surface's light that reaches the eye
    vec3 L;  // the light that the fog adds on the way
};

// T for fog of one colour, without volumes.
float visibility(Ray ray, vec3 offset) {
    float d = FOG_BY_DEPTH ? max(dot(offset, view.forward), 0.0) : ray.reach;
    if (FOG_MODE == FOG_LINEAR) return saturate((fog_end() - d) * fog_inverse_length());
    if (FOG_MODE == FOG_STEP) return d < fog_end() ? 1.0 : 0.0;
    if (FOG_MODE == FOG_EXP) return exp(-fog_density() * d);
    if (FOG_MODE == FOG_EXP2) return exp(-(fog_density() * d) * (fog_density() * d));
    if (FOG_MODE == FOG_HEIGHT) return exp(-world_depth(ray, 0.0, ray.reach));
    return 1.0;
}

Fog plain_fog(float T) {
    return Fog(T, FOG_MODE == FOG_NONE ? vec3(0.0) : (1.0 - T) * fog_color());
}
