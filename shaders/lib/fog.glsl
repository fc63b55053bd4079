// Fog between the camera and a point. Every surface, opaque or blended, evaluates it at its own distance.

#include "lib/media.glsl"

struct Fog {
    vec3 T; // transmittance: the fraction of the surface's radiance that reaches the camera
    vec3 L; // in-scattering: the radiance that the fog adds along the ray
};

const Fog NO_FOG = Fog(vec3(1.0), vec3(0.0));

// The transmittance of the global fog, without volumes. Linear, exp and exp2 are as in Direct3D and OpenGL.
vec3 transmittance(Ray ray, vec3 offset) {
#ifdef IS_BACKGROUND
    // Only a participating medium covers the background. Classic distance fog applies to surfaces alone.
    const bool IS_MEDIUM = ((VOLUME_COUNT > 0 || SCATTER || SHAPED) && FOG_MODE == FOG_EXP) || FOG_MODE == FOG_HEIGHT;
    if (!IS_MEDIUM && IS_BACKGROUND) return vec3(1.0);
#endif
    float d = FOG_BY_DEPTH ? max(dot(offset, view.forward), 0.0) : ray.distance;
    // An orthographic view with a negative `near` sees behind the camera, and linear fog may start there.
    if (ORTHOGRAPHIC && FOG_MODE == FOG_LINEAR) d = dot(offset, view.forward);
    if (FOG_MODE == FOG_LINEAR) return vec3(saturate((fog_end() - d) * fog_inverse_length()));
    vec3 depth = extinction_of(WORLD) * (FOG_MODE == FOG_HEIGHT ? optical_depth(ray, 0.0, ray.distance) : fog_density() * d);
    return FOG_MODE == FOG_NONE ? vec3(1.0) : exp(FOG_MODE == FOG_EXP2 ? -depth * depth : -depth);
}

Fog plain_fog(vec3 T) {
    return Fog(T, FOG_MODE == FOG_NONE ? vec3(0.0) : (1.0 - T) * fog_color());
}

// Legacy vertex-colour fog, which is applied to the colour before lighting and texturing.
vec3 fogged_color(vec4 base, Fog fog) {
    return fog.T * base.rgb + (FOG_SHARE == SHARE_ALL ? 1.0 : FOG_SHARE == SHARE_ALPHA ? base.a : 0.0) * fog.L;
}
