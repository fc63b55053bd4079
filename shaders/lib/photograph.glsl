// The backdrop's image: a photograph with per-pixel depth, which the host has resized to the framebuffer.

// x is the RGBA8 colour. y holds the bits of the linear depth, or 0 where the depth is unknown.
layout(set = SET_DRAW, binding = DRAW_BACKDROP) uniform usampler2D backdrop;

uvec2 backdrop_texel(ivec2 pixel) {
    return texelFetch(backdrop, clamp(pixel, ivec2(0), textureSize(backdrop, 0) - 1), 0).xy;
}

vec3 backdrop_color(ivec2 pixel) {
    vec3 encoded = unpackUnorm4x8(backdrop_texel(pixel).x).rgb;
    return GAMMA ? encoded : decode_srgb(encoded);
}

// Tone-maps D, of which the fraction 1 - D.a is the photograph's own light. That part keeps its value, as far as the
// tone map leaves room for it below white. So a bare pixel is unchanged, and a beam over it rolls off.
vec4 display_over_photograph(vec4 D, float exposure, ivec2 pixel) {
    vec3 own = backdrop_color(pixel), mapped_own = min(tone_mapped(own, exposure), 1.0), mapped = min(tone_mapped(D.rgb, exposure), 1.0);
    vec3 room = mix(vec3(1.0), (1.0 - mapped) / max(1.0 - mapped_own, 1e-6), greaterThan(mapped, mapped_own));
    return vec4(max(mapped + (1.0 - min(D.a, 1.0)) * room * (own - mapped_own), 0.0), 1.0);
}
