// Reads the backdrop: a photograph with per-pixel depth, which the host has resized to the framebuffer.

// x is the RGBA8 colour. y holds the bits of the linear depth, or 0 where the depth is unknown.
layout(set = SET_DRAW, binding = DRAW_BACKDROP) uniform usampler2D backdrop;

uvec2 backdrop_texel(ivec2 pixel) {
    return texelFetch(backdrop, clamp(pixel, ivec2(0), textureSize(backdrop, 0) - 1), 0).xy;
}

vec3 backdrop_color(ivec2 pixel) {
    vec3 encoded = unpackUnorm4x8(backdrop_texel(pixel).x).rgb;
    return GAMMA ? encoded : decode_srgb(encoded);
}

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
    bool is_first = dot(pixel, step) == 0, is_last = dot(textureSize(backdrop, 0) - 1 - pixel, step) == 0;
    return unit(is_first || (!is_last && length(ahead) < length(back)) ? ahead : back);
}

vec3 backdrop_normal(ivec2 pixel) {
    vec3 normal = unit(cross(backdrop_tangent(pixel, ivec2(0, 1)), backdrop_tangent(pixel, ivec2(1, 0))));
    return backdrop_is_at_far(pixel) ? vec3(0.0) : MIRRORED ? -normal : normal;
}
