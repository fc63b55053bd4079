// A splat as one view sees it, and how it is stored. project_splats.comp writes these.

struct Projected {
    vec2 centre;   // in pixels
    float z;       // reversed-Z, so larger is nearer
    vec3 shape;    // (a, b, c): at the offset (x, y) the Gaussian is 2^-((a x)^2 + (b x + c y)^2)
    vec3 color;    // fogged, and sRGB-encoded
    float opacity;
};

// A splat takes two texels, and with SPLAT_DETAILS two more.
const uint SPLAT_TEXELS = SPLAT_DETAILS ? 4 : 2;

const float MIN_SPLAT_ALPHA = 1.0 / 255.0;
const float MAX_SPLAT_OPACITY = 2.0;
const float MAX_SPLAT_ALPHA = 0.99;
// What lies behind so little transmittance changes a pixel by less than half a step.
const float MIN_TRANSMITTANCE = 1.0 / 512.0;

// Storage buffers may be as small as 128 MiB, so the long arrays of splats lie in the rows of images.
ivec2 texel_at(uint index) {
    return ivec2(index % SPLAT_IMAGE_WIDTH, index / SPLAT_IMAGE_WIDTH);
}

// An encoded colour is stored in 16-bit steps up to 16, which is 780 times white. The fourth channel goes up to `max_w`.
uvec2 pack_encoded(vec4 color, float max_w) {
    return uvec2(packUnorm2x16(color.rg / 16.0), packUnorm2x16(color.ba / vec2(16.0, max_w)));
}

vec4 unpack_encoded(uvec2 words, float max_w) {
    return vec4(unpackUnorm2x16(words.x), unpackUnorm2x16(words.y)) * vec4(vec3(16.0), max_w);
}

Projected unpack_splat(uvec4 first, uvec4 second) {
    vec4 color = unpack_encoded(uvec2(first.w, second.w), MAX_SPLAT_OPACITY);
    return Projected(uintBitsToFloat(first.xy), uintBitsToFloat(first.z), uintBitsToFloat(second.xyz), color.rgb, color.a);
}

#include "quirks/fitted_gaussian.glsl"

// `offset` is in pixels from the splat's centre.
float alpha_at(Projected splat, vec2 offset) {
    float along = splat.shape.x * offset.x, across = splat.shape.y * offset.x + splat.shape.z * offset.y;
    float exponent = along * along + across * across;
    float alpha = splat.opacity * (QUIRK_FITTED_GAUSSIAN ? fitted_gaussian(exponent) : exp2(-exponent));
    return alpha < MIN_SPLAT_ALPHA ? 0.0 : min(alpha, MAX_SPLAT_ALPHA);
}

// The exponent's square root on the ellipse beyond which a splat is dropped.
float cutoff_radius(float opacity) {
    return sqrt(max(log2(opacity / MIN_SPLAT_ALPHA), 0.0));
}

// The length of the ellipse's half along y.
float half_height(vec3 shape, float radius) {
    return radius * length(shape.xy) / (shape.x * shape.z);
}
