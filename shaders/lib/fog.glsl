// Fog between the eye and a point. Every surface, opaque or blended, asks for its own distance.

#include "lib/media.glsl"

struct Fog {
    float T; // transmittance: the share of the surface's light that reaches the eye
    vec3 L;  // in-scattering: the light that the fog adds on the way
};

// T for fog of one colour, without volumes. The first three laws are those of Direct3D and OpenGL.
float transmittance(Ray ray, vec3 offset) {
#ifdef IS_BACKGROUND
    // Only a medium reaches the background. Other fog just goes by the distance to a surface.
    const bool IS_MEDIUM = ((VOLUME_COUNT > 0 || SCATTER || SHAPED) && FOG_MODE == FOG_EXP) || FOG_MODE == FOG_HEIGHT;
    if (!IS_MEDIUM && IS_BACKGROUND) return 1.0;
#endif
    float d = FOG_BY_DEPTH ? max(dot(offset, view.forward), 0.0) : ray.distance;
    // A parallel view with a negative `near` shows what lies behind the eye, and a ramp may begin there.
    if (ORTHOGRAPHIC && FOG_MODE == FOG_LINEAR) d = dot(offset, view.forward);
    if (FOG_MODE == FOG_LINEAR) return saturate((fog_end() - d) * fog_inverse_length());
    if (FOG_MODE == FOG_EXP) return exp(-fog_density() * d);
    if (FOG_MODE == FOG_EXP2) return exp(-(fog_density() * d) * (fog_density() * d));
    if (FOG_MODE == FOG_HEIGHT) return exp(-optical_depth(ray, 0.0, ray.distance));
    return 1.0;
}

Fog plain_fog(float T) {
    return Fog(T, FOG_MODE == FOG_NONE ? vec3(0.0) : (1.0 - T) * fog_color());
}

// The old shortcut: fog in a vertex's colour, before lighting and texturing.
vec3 fogged_color(vec4 base, Fog fog) {
    return fog.T * base.rgb + (FOG_SHARE == SHARE_ALL ? 1.0 : FOG_SHARE == SHARE_ALPHA ? base.a : 0.0) * fog.L;
}
