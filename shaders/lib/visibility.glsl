// All that stands between a light and a point: opaque casters, blended ones, and fog.

// For each light with shadows, the share of its red, green and blue that gets past the casters.
#define Visibility mat4x3
const Visibility ALL_VISIBLE = Visibility(vec3(1.0), vec3(1.0), vec3(1.0), vec3(1.0));

// A vertex shader has no samplers. Whatever has shadows is lit for each fragment.
#ifndef MESH_VERTEX
#include "lib/shadow.glsl"
#include "lib/penumbra.glsl"
#include "lib/tints.glsl"
#include "lib/fog_shadow.glsl"

#define IS_SOFT(light) ((SOFT_SHADOWS & 1 << light) != 0)
#define IS_TINTED(light) ((TINTED_SHADOWS & 1 << light) != 0)

// Jimenez's interleaved gradient noise.
float turn_of(vec2 pixel) {
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}

// Off a surface, so that it does not shade itself in a map with such texels.
vec3 lifted(vec3 point, vec3 normal, vec3 toward, float texel) {
    float facing = dot(normal, toward);
    return point + texel * (2.0 * sqrt(saturate(1.0 - facing * facing)) * normal + toward);
}

// `thickness` is how far toward the light the surface's own caster may lie.
vec3 visible_on_surface(sampler2D map, int light, vec3 point, vec3 normal, vec3 to_eye, float thickness, float turn) {
    const int TAPS = 32;
    vec3 toward, visible = vec3(shadow_on_surface(map, light, point, normal, to_eye));
    attenuation(light, point, toward);
    if (SOFT_SHADOWS != 0 && IS_SOFT(light) && dot(normal, toward) > 0.0) {
        float penumbra, texel = place_of_point(light, point).texel;
        float soft = pcss(map, light, disc_at(lifted(point, normal, toward, texel), normal, toward, turn), TAPS, penumbra);
        // A penumbra within a texel or two is the plain filter's, which has no grain.
        visible = mix(visible, vec3(soft), saturate(penumbra / texel - 1.5));
    }
    if (TINTED_SHADOWS != 0 && IS_TINTED(light)) {
        point = lifted(point, normal, toward, place_of_point(light + MAX_SHADOWS, point).texel) + thickness * toward;
        if (SOFT_SHADOWS != 0 && IS_SOFT(light)) visible *= soft_tint(light, disc_at(point, normal, toward, turn), TAPS);
        else visible *= filtered_tint(light, point);
    }
    return visible;
}

// A ray adds up many of these, so each takes few samples.
vec3 visible_in_air(sampler2D map, int light, vec3 point, float turn) {
    const int TAPS = 8;
    if (SOFT_SHADOWS != 0 && IS_SOFT(light)) {
        vec3 toward;
        attenuation(light, point, toward);
        float penumbra;
        Disc disc = disc_at(point, toward, toward, turn);
        vec3 visible = vec3(pcss(map, light, disc, TAPS, penumbra));
        return TINTED_SHADOWS != 0 && IS_TINTED(light) ? visible * soft_tint(light, disc, TAPS) : visible;
    }
    vec3 visible = vec3(shadow_in_air(map, light, view.shadows[light].map_from_offset * vec4(point, 1.0)));
    return TINTED_SHADOWS != 0 && IS_TINTED(light) ? visible * nearest_tint(light, point, true) : visible;
}

Visibility visibility_on_surface(vec3 point, vec3 normal, vec3 to_eye, float thickness, vec2 pixel) {
    Visibility visibility = ALL_VISIBLE;
    float turn = turn_of(pixel);
    if (SHADOW_COUNT > 0) visibility[0] = visible_on_surface(SHADOW_MAP(0), 0, point, normal, to_eye, thickness, turn);
    if (SHADOW_COUNT > 1) visibility[1] = visible_on_surface(SHADOW_MAP(1), 1, point, normal, to_eye, thickness, turn);
    if (SHADOW_COUNT > 2) visibility[2] = visible_on_surface(SHADOW_MAP(2), 2, point, normal, to_eye, thickness, turn);
    if (SHADOW_COUNT > 3) visibility[3] = visible_on_surface(SHADOW_MAP(3), 3, point, normal, to_eye, thickness, turn);
    return visibility;
}

Visibility visibility_in_air(vec3 point, float turn) {
    Visibility visibility = ALL_VISIBLE;
    if (SHADOW_COUNT > 0) visibility[0] = visible_in_air(SHADOW_MAP(0), 0, point, turn);
    if (SHADOW_COUNT > 1) visibility[1] = visible_in_air(SHADOW_MAP(1), 1, point, turn);
    if (SHADOW_COUNT > 2) visibility[2] = visible_in_air(SHADOW_MAP(2), 2, point, turn);
    if (SHADOW_COUNT > 3) visibility[3] = visible_in_air(SHADOW_MAP(3), 3, point, turn);
    return visibility;
}
#endif

// The share of the light's colour that reaches the point, and the unit vector toward the light.
vec3 incident(int light, vec3 point, Visibility visibility, out vec3 toward) {
    vec3 share = vec3(attenuation(light, point, toward));
    if (light < SHADOW_COUNT) share *= visibility[min(light, MAX_SHADOWS - 1)];
#ifndef MESH_VERTEX
    if (SELF_SHADOW) share *= fog_shadow(light, point, toward);
#endif
    return share;
}
