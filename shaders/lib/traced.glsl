// Reads the light that paths have found behind the glass at a pixel, or in its reflection. resolve_paths.comp writes it.

#include "lib/screen_images.glsl"

// At an edge, a pixel's rays may have met another surface, or none. Then the neighbour whose depth fits best stands in.
vec4 traced_light(usampler2D image, vec3 offset, vec3 normal, vec4 fallback) {
    float best_mismatch = 1e29;
    for (int i = 0; i < 9; i++) {
        uvec4 words = neighbour_texel(image, ivec2(gl_FragCoord.xy), i);
        float mismatch = depth_mismatch(words, offset, normal);
        if (mismatch < best_mismatch) {
            fallback = vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
            best_mismatch = mismatch;
            if (i == 0 && mismatch < 1.0) break;
        }
    }
    return fallback;
}

// The premultiplied light from behind the glass, with all the fog between it and the camera.
vec4 traced_transmission(vec3 offset, vec3 normal) {
    return traced_light(screen_images[TRANSMITTED_IMAGE], offset, normal, view.background);
}

// The light that surfaces send into the reflection, and in alpha the fraction of the reflection that meets none. For glass
// with an alpha, this is the unrefracted view instead.
vec4 traced_reflection(vec3 offset, vec3 normal) {
    return traced_light(screen_images[REFLECTED_IMAGE], offset, normal, vec4(0.0, 0.0, 0.0, 1.0));
}
