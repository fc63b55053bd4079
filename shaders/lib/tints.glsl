// Reads the tint maps: what the blended surfaces between a light and a point let through.
//
// Each has three slices. The first holds four depths: of the three surfaces nearest the light, and of the
// farthest. The second holds what is left of the light behind each, and a corner of the third a blurred
// copy of that. tint_merge.comp writes them.

#include "lib/grids.glsl"

// Three bytes, of square roots.
vec3 unpack_tint(float packed) {
    vec3 root = vec3(uvec3(uint(abs(packed))) >> uvec3(0, 8, 16) & 255) / 255.0;
    return root * root;
}

vec4 tint_texel(int light, vec2 texel, int slice) {
    int before = bitCount(TINTED_SHADOWS & (1 << light) - 1);
    ivec2 inside = clamp(ivec2(texel), ivec2(0), textureSize(grids[TINT_GRID], 0).xy - 1);
    return texelFetch(grids[TINT_GRID], ivec3(inside, TINT_SLICES * before + slice), 0);
}

// Steps along a ray would hit or miss the details of a texture, so the air takes the colours `blurred`.
vec3 tint_behind(int light, vec2 texel, float z, bool blurred) {
    float shrink = blurred ? BLURRED_TINT_SIDE * view.shadows[light + MAX_SHADOWS].inverse_side : 1.0;
    vec4 depths = tint_texel(light, texel, 0), tints = tint_texel(light, texel * shrink, blurred ? 2 : 1);
    bvec4 is_behind = lessThan(vec4(clamp(z, 1e-7, 1.0)), depths);
    float packed = is_behind.w ? tints.w : is_behind.z ? tints.z : is_behind.y ? tints.y : is_behind.x ? tints.x : 16777215.0;
    vec3 tint = unpack_tint(packed);
    // A minus says that more surfaces lie between the third and the farthest. They are taken to be evenly spread.
    float share = saturate((depths.z - z) / max(depths.z - depths.w, 1e-9));
    vec3 spread = exp2(mix(log2(unpack_tint(tints.y) + 1e-6), log2(tint + 1e-6), share));
    return packed < 0.0 ? spread : tint;
}

vec3 nearest_tint(int light, vec3 point, bool blurred) {
    MapPlace place = place_of_point(light + MAX_SHADOWS, point);
    return place.inside ? tint_behind(light, place.at.xy + 0.5, place.at.z, blurred) : vec3(1.0);
}

vec3 filtered_tint(int light, vec3 point) {
    MapPlace place = place_of_point(light + MAX_SHADOWS, point);
    vec2 first = floor(place.at.xy), part = place.at.xy - first;
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 4; tap++) {
        vec2 corner = vec2(tap & 1, tap >> 1), weights = mix(1.0 - part, part, corner);
        sum += weights.x * weights.y * tint_behind(light, first + corner, place.at.z, false);
    }
    return place.inside ? sum : vec3(1.0);
}

// As `pcss`, for a light with a radius.
vec3 soft_tint(int light, Disc disc, int taps) {
    int map = light + MAX_SHADOWS;
    MapPlace centre = place_of_point(map, disc.centre);
    float reach = penumbras(map, centre.at.z, vec4(centre.nearest)).x;
    vec2 found = vec2(0.0);
    [[dont_unroll]] for (int tap = 0; tap < taps / 2; tap++) {
        MapPlace place = place_of_point(map, on_disc(disc, tap, reach * tap / (taps / 2 - 1.0)));
        vec4 depths = place.inside ? tint_texel(light, place.at.xy + 0.5, 0) : vec4(0.0);
        vec4 blocks = 1.0 - is_lit(depths, place.at.zzzz);
        found += vec2(dot(blocks, penumbras(map, place.at.z, depths)), dot(blocks, vec4(1.0)));
    }
    float penumbra = max(found.x / max(found.y, 1.0), centre.texel);
    vec3 sum = vec3(0.0);
    [[dont_unroll]] for (int tap = 0; tap < taps && found.y > 0.0; tap++) {
        sum += nearest_tint(light, on_disc(disc, tap, penumbra * sqrt((tap + 0.5) / taps)), penumbra > 16.0 * centre.texel);
    }
    return found.y > 0.0 ? sum / taps : vec3(1.0);
}
