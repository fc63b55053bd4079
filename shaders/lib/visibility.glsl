// The visibility of a light from a point, through opaque casters, blended casters and fog.

// One RGB transmittance for each shadow-casting light.
#define Visibility mat4x3
const Visibility ALL_VISIBLE = Visibility(vec3(1.0), vec3(1.0), vec3(1.0), vec3(1.0));

// Vertex shaders bind no samplers. Surfaces that receive shadows are lit per fragment.
#ifndef MESH_VERTEX
#include "lib/shadow.glsl"
#include "lib/penumbra.glsl"
#include "lib/tints.glsl"
#include "lib/fog_shadow.glsl"

#define IS_SOFT(light) ((SOFT_SHADOWS & 1 << light) != 0)
#define IS_TINTED(light) ((TINTED_SHADOWS & 1 << light) != 0)

// Jimenez's interleaved gradient noise, which rotates the sampling pattern per pixel.
float interleaved_gradient_noise(vec2 pixel) {
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}

// Moves a point off its surface in proportion to the texel size, to avoid shadow acne.
vec3 normal_offset(vec3 point, vec3 normal, vec3 to_light, float texel) {
    float NoL = dot(normal, to_light);
    return point + texel * (2.0 * sqrt(saturate(1.0 - NoL * NoL)) * normal + to_light);
}

// `thickness` is the distance toward the light within which tints are ignored, to avoid self-shadowing.
vec3 visible_on_surface(sampler2D map, int light, vec3 point, vec3 normal, vec3 to_eye, float thickness, float rotation) {
    const int TAPS = 32;
    vec3 to_light, visible = vec3(shadow_on_surface(map, light, point, normal, to_eye));
    attenuation(light, point, to_light);
    if (SOFT_SHADOWS != 0 && IS_SOFT(light) && dot(normal, to_light) > 0.0) {
        float penumbra, texel = shadow_coord_at(light, point).texel;
        float soft = pcss(map, light, disc_at(normal_offset(point, normal, to_light, texel), normal, to_light, rotation), TAPS, penumbra);
        // For a penumbra of only a texel or two, fade to the PCF result, which has no noise.
        visible = mix(visible, vec3(soft), saturate(penumbra / texel - 1.5));
    }
    if (TINTED_SHADOWS != 0 && IS_TINTED(light)) {
        point = normal_offset(point, normal, to_light, shadow_coord_at(light + MAX_SHADOWS, point).texel) + thickness * to_light;
        if (SOFT_SHADOWS != 0 && IS_SOFT(light)) visible *= soft_tint(light, disc_at(point, normal, to_light, rotation), TAPS);
        else visible *= filtered_tint(light, point);
    }
    return visible;
}

// Ray marching averages many of these lookups, so each uses few taps.
vec3 visible_in_medium(sampler2D map, int light, vec3 point, float rotation) {
    const int TAPS = 8;
    if (SOFT_SHADOWS != 0 && IS_SOFT(light)) {
        vec3 to_light;
        attenuation(light, point, to_light);
        float penumbra;
        Disc disc = disc_at(point, to_light, to_light, rotation);
        vec3 visible = vec3(pcss(map, light, disc, TAPS, penumbra));
        return TINTED_SHADOWS != 0 && IS_TINTED(light) ? visible * soft_tint(light, disc, TAPS) : visible;
    }
    vec3 visible = vec3(shadow_bilinear(map, light, view.shadows[light].map_from_offset * vec4(point, 1.0)));
    return TINTED_SHADOWS != 0 && IS_TINTED(light) && visible.r > 0.0 ? visible * nearest_tint(light, point, true) : visible;
}

Visibility visibility_on_surface(vec3 point, vec3 normal, vec3 to_eye, float thickness, vec2 pixel) {
    Visibility visibility = ALL_VISIBLE;
    float rotation = fract(interleaved_gradient_noise(pixel) + 0.618034 * view.subframe);
    if (SHADOW_COUNT > 0) visibility[0] = visible_on_surface(SHADOW_MAP(0), 0, point, normal, to_eye, thickness, rotation);
    if (SHADOW_COUNT > 1) visibility[1] = visible_on_surface(SHADOW_MAP(1), 1, point, normal, to_eye, thickness, rotation);
    if (SHADOW_COUNT > 2) visibility[2] = visible_on_surface(SHADOW_MAP(2), 2, point, normal, to_eye, thickness, rotation);
    if (SHADOW_COUNT > 3) visibility[3] = visible_on_surface(SHADOW_MAP(3), 3, point, normal, to_eye, thickness, rotation);
    return visibility;
}

Visibility visibility_in_medium(vec3 point, float rotation) {
    Visibility visibility = ALL_VISIBLE;
    if (SHADOW_COUNT > 0) visibility[0] = visible_in_medium(SHADOW_MAP(0), 0, point, rotation);
    if (SHADOW_COUNT > 1) visibility[1] = visible_in_medium(SHADOW_MAP(1), 1, point, rotation);
    if (SHADOW_COUNT > 2) visibility[2] = visible_in_medium(SHADOW_MAP(2), 2, point, rotation);
    if (SHADOW_COUNT > 3) visibility[3] = visible_in_medium(SHADOW_MAP(3), 3, point, rotation);
    return visibility;
}
#endif

// Returns the light's attenuation times its visibility past surfaces at `point`, and the unit vector toward the light.
vec3 incident_without_fog(int light, vec3 point, Visibility visibility, out vec3 to_light) {
    vec3 intensity = vec3(attenuation(light, point, to_light));
    return light < SHADOW_COUNT ? intensity * visibility[min(light, MAX_SHADOWS - 1)] : intensity;
}

// The same with the fog's shadow.
vec3 incident(int light, vec3 point, Visibility visibility, out vec3 to_light) {
    vec3 intensity = incident_without_fog(light, point, visibility, to_light);
#ifndef MESH_VERTEX
    if (SELF_SHADOW) {
        LightPath path = path_to_light(light, point, to_light);
        intensity *= exp(path.peak - path.depth);
    }
#endif
    return intensity;
}
