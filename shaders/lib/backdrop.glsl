// The surface that the backdrop's depths describe.

#include "lib/photograph.glsl"

bool backdrop_is_at_far(ivec2 pixel) {
    return backdrop_texel(pixel).y == 0;
}

float backdrop_depth(ivec2 pixel) {
    return backdrop_is_at_far(pixel) ? view.far : uintBitsToFloat(backdrop_texel(pixel).y);
}

vec3 backdrop_offset(ivec2 pixel) {
    Ray ray = ray_through((vec2(pixel) + 0.5) * view.inverse_size);
    return ray.origin + ray.direction * (backdrop_depth(pixel) / dot(ray.direction, view.forward));
}

// Estimates a tangent from the closer of two neighbours, which is less likely to lie across a silhouette.
vec3 backdrop_tangent(ivec2 pixel, ivec2 step) {
    vec3 here = backdrop_offset(pixel), ahead = backdrop_offset(pixel + step) - here, back = here - backdrop_offset(pixel - step);
    bool is_first = any(lessThan(pixel, step)), is_last = any(greaterThanEqual(pixel + step, textureSize(backdrop, 0)));
    return unit(is_first || (!is_last && length(ahead) < length(back)) ? ahead : back);
}

// The neighbours lie `reach` pixels away.
vec3 backdrop_normal(ivec2 pixel, int reach) {
    vec3 normal = unit(cross(backdrop_tangent(pixel, ivec2(0, reach)), backdrop_tangent(pixel, ivec2(reach, 0))));
    return backdrop_is_at_far(pixel) ? vec3(0.0) : MIRRORED ? -normal : normal;
}
