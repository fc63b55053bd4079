// The images that compute passes write for the surface at each pixel: its occlusion, its traced light and its fog. They
// share one sampler array, so that a scene binds only those that it uses. Each texel ends with its surface's depth.

#ifndef SCREEN_IMAGES
#define SCREEN_IMAGES
layout(set = SET_VIEW, binding = VIEW_SCREEN_IMAGES) uniform usampler2D screen_images[SCREEN_IMAGE_COUNT];

// The centre of a 3 x 3 neighbourhood comes first.
uvec4 neighbour_texel(usampler2D image, ivec2 pixel, int neighbour) {
    pixel += (ivec2(neighbour % 3, neighbour / 3) + 1) % 3 - 1;
    return texelFetch(image, clamp(pixel, ivec2(0), textureSize(image, 0) - 1), 0);
}

// Returns how far a texel's depth is from that of the point `offset`. Below 1, they belong to the same surface.
float depth_mismatch(uvec4 texel, vec3 offset, vec3 normal) {
    float depth = dot(offset, view.forward);
    float slant = 1.0 / max(abs(dot(normal, ray_to(offset).direction)), 0.1);
    float tolerance = 1.5 * slant * abs(pixel_size(depth)) + 0.002 * abs(depth);
    return texel.w == 0 ? 1e30 : abs(unpackHalf2x16(texel.w).y * view.weight_distance - depth) / tolerance;
}
#endif
