// Samples the tint maps, which are coloured shadow maps: the transmittance of blended surfaces toward a light.
//
// Each map has three slices. The first holds the depths of the three surfaces nearest the light and of the farthest.
// The second holds the transmittance behind each of them, and a corner of the third holds a blurred copy of the second.
// tint_merge.comp writes them.

#include "lib/grids.glsl"

// The float holds a 24-bit integer: the square roots of red, green and blue, in 8 bits each.
vec3 unpack_tint(float packed) {
    vec3 root = vec3(uvec3(uint(abs(packed))) >> uvec3(0, 8, 16) & 255) / 255.0;
    return root * root;
}

vec4 tint_texel(int light, vec2 texel, int slice) {
    int before = bitCount(TINTED_SHADOWS & (1 << light) - 1);
    ivec2 inside = clamp(ivec2(texel), ivec2(0), textureSize(grids[TINT_GRID], 0).xy - 1);
    return texelFetch(grids[TINT_GRID], ivec3(inside, TINT_SLICES * before + slice), 0);
}

// Ray marching would alias on texture detail, so fog reads the `blurred` transmittance.
vec3 tint_behind(int light, vec2 texel, float z, bool blurred) {
    float shrink = blurred ? BLURRED_TINT_SIDE * view.shadows[light + MAX_SHADOWS].inverse_side : 1.0;
    vec4 depths = tint_texel(light, texel, 0), tints = tint_texel(light, texel * shrink, blurred ? 2 : 1);
    bvec4 is_behind = lessThan(vec4(clamp(z, 1e-7, 1.0)), depths);
    float packed = is_behind.w ? tints.w : is_behind.z ? tints.z : is_behind.y ? tints.y : is_behind.x ? tints.x : 16777215.0;
    vec3 tint = unpack_tint(packed);
    // A negative value marks further surfaces between the third and the farthest, assumed to be evenly spaced.
    float fraction = saturate((depths.z - z) / max(depths.z - depths.w, 1e-9));
    vec3 spread = exp2(mix(log2(unpack_tint(tints.y) + 1e-6), log2(tint + 1e-6), fraction));
    return packed < 0.0 ? spread : tint;
}

vec3 nearest_tint(int light, vec3 point, bool blurred) {
    ShadowCoord coord = shadow_coord_at(light + MAX_SHADOWS, point);
    return coord.inside ? tint_behind(light, coord.at.xy + 0.5, coord.at.z, blurred) : vec3(1.0);
}

vec3 filtered_tint(int light, vec3 point) {
    ShadowCoord coord = shadow_coord_at(light + MAX_SHADOWS, point);
    vec2 first = floor(coord.at.xy), fraction = coord.at.xy - first;
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 4; tap++) {
        vec2 corner = vec2(tap & 1, tap >> 1), weights = mix(1.0 - fraction, fraction, corner);
        sum += weights.x * weights.y * tint_behind(light, first + corner, coord.at.z, false);
    }
    return coord.inside ? sum : vec3(1.0);
}

// The equivalent of `pcss` for a tint map.
vec3 soft_tint(int light, Disc disc, int taps) {
    int map = light + MAX_SHADOWS;
    ShadowCoord centre = shadow_coord_at(map, disc.centre);
    float search_radius = penumbras(map, centre.at.z, vec4(centre.nearest)).x;
    vec2 found = vec2(0.0);
    [[dont_unroll]] for (int tap = 0; tap < taps / 2; tap++) {
        ShadowCoord coord = shadow_coord_at(map, on_disc(disc, tap, search_radius * tap / (taps / 2 - 1.0)));
        vec4 depths = coord.inside ? tint_texel(light, coord.at.xy + 0.5, 0) : vec4(0.0);
        vec4 is_occluder = 1.0 - is_lit(depths, coord.at.zzzz);
        found += vec2(dot(is_occluder, penumbras(map, coord.at.z, depths)), dot(is_occluder, vec4(1.0)));
    }
    float penumbra = max(found.x / max(found.y, 1.0), centre.texel);
    vec3 sum = vec3(0.0);
    [[dont_unroll]] for (int tap = 0; tap < taps && found.y > 0.0; tap++) {
        sum += nearest_tint(light, on_disc(disc, tap, penumbra * sqrt((tap + 0.5) / taps)), penumbra > 16.0 * centre.texel);
    }
    return found.y > 0.0 ? sum / taps : vec3(1.0);
}
