// Reads the sorted splats: a list for each tile of the picture, from near to far.

#include "splats/projected.glsl"

layout(set = SET_SPLATS, binding = SPLAT_IMAGES) uniform usampler2D splat_images[3];
#define PROJECTED_SPLATS splat_images[0]
#define TILE_LISTS splat_images[1]
#define FRONT_SPLATS splat_images[2]
layout(set = SET_SPLATS, binding = SPLAT_DEPTHS) uniform sampler2D splat_depths[2];
layout(set = SET_SPLATS, binding = SPLAT_SAMPLE_DEPTHS) uniform sampler2DMS splat_sample_depths;

// The first entry of a pixel's list, and the one after its last.
uvec2 list_at(ivec2 pixel) {
    uvec2 tile = uvec2(pixel) / max(SPLAT_TILE, 1);
    ivec2 place = texel_at(tile.y * SPLAT_TABLE_STRIDE + tile.x);
    return SPLAT_TABLE_TEXELS + uvec2(texelFetch(TILE_LISTS, place, 0).x, texelFetch(TILE_LISTS, place + ivec2(1, 0), 0).x);
}

ivec2 place_of_entry(uint entry) {
    return texel_at(SPLAT_TEXELS * texelFetch(TILE_LISTS, texel_at(entry), 0).x);
}

Projected splat_at(ivec2 place) {
    return unpack_splat(texelFetch(PROJECTED_SPLATS, place, 0), texelFetch(PROJECTED_SPLATS, place + ivec2(1, 0), 0));
}

// Splats behind this z are hidden at a sample.
float hiding_z(ivec2 pixel, int sample_index) {
    return SAMPLES > 1 ? texelFetch(splat_sample_depths, pixel, sample_index).r : texelFetch(splat_depths[0], pixel, 0).r;
}

// A refraction view leaves out the splats at or before this z, which is that of its glass.
float peeling_z(ivec2 pixel) {
    float glass = PEELED ? texelFetch(splat_depths[1], pixel, 0).r : 0.0;
    return glass > 0.0 ? glass : 2.0;
}
