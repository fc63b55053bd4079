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
const float MAX_SPLAT_ALPHA = 0.99;
// What lies behind so little transmittance changes a pixel by less than half a step.
const float MIN_TRANSMITTANCE = 1.0 / 512.0;

// Storage buffers may be as small as 128 MiB, so the long arrays of splats lie in the rows of images.
ivec2 texel_at(uint index) {
    return ivec2(index % SPLAT_IMAGE_WIDTH, index / SPLAT_IMAGE_WIDTH);
}

Projected unpack_splat(uvec4 first, uvec4 second) {
    vec2 blue_and_opacity = unpackHalf2x16(second.w);
    return Projected(uintBitsToFloat(first.xy), uintBitsToFloat(first.z), uintBitsToFloat(second.xyz),
                     vec3(unpackHalf2x16(first.w), blue_and_opacity.x), blue_and_opacity.y);
}

float alpha_at(Projected splat, vec2 pixel) {
    vec2 offset = pixel - splat.centre;
    float along = splat.shape.x * offset.x, across = splat.shape.y * offset.x + splat.shape.z * offset.y;
    float alpha = splat.opacity * exp2(-along * along - across * across);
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
