#version 450
// Stores a shaded and fogged fragment for exact transparency. PER_SAMPLE runs for every sample,
// so that surfaces that cross inside a pixel are ordered for each one.
// switches: RICH TEXTURED SHADOWS PER_SAMPLE

#include "lib/surface.glsl"
#include "oit/lists.glsl"

// Without this, a shader that writes storage runs for hidden fragments too.
layout(early_fragment_tests) in;

layout(location = 2) flat in uint rank;

void main() {
    float depth = gl_FragCoord.z;
    int sample_index = 0;
#if PER_SAMPLE
    sample_index = gl_SampleID;
    if (QUIRK_ONE_DEPTH_PER_PIXEL) depth = depth_at_sample(depth, gl_SamplePosition);
#endif

    float alpha;
    BlendSource source = shade(alpha);
    alpha_test(alpha);
    if (OIT == OIT_OVER && source.color == vec4(0.0)) return;

    Tile tile = pushed.tile;
    if (QUIRK_UNIFORMS_VIA_VARYINGS) tile = Tile(varying_tile.x, varying_tile.y, varying_tile.z, varying_tile.w);
    if (QUIRK_SHADES_OUTSIDE_SCISSOR && SAMPLES > 1 && any(lessThan(pixel_in(tile), ivec2(0)))) return;

    // Take room for one fragment.
    uint pool = QUIRK_FRAGMENT_POOLS ? pool_of_pixel(tile) : 0;
    uint count = atomicAdd(counters[tile.counters + pool].fragments, 1) + 1;
    if (count > tile.capacity) {
        // The host reads the count, makes room and draws again. It must not wrap around to look small.
        // A CPU driver would need minutes for that, and pays for the guard on every fragment.
        if (!QUIRK_FRAGMENT_POOLS && count > 0x80000000u) atomicMin(counters[tile.counters].fragments, 0x80000000u);
        return;
    }
    uint link = pool * tile.capacity + count;

    // Put it at the head of its sample's list.
    WORD(link, NEXT) = atomicExchange(heads[list_of(tile, sample_index)], link);
    // Positive floats order as their bits do.
    WORD(link, DEPTH) = floatBitsToUint(abs(depth));
    WORD(link, RANK) = rank;
    WORD(link, COLOR) = pack_halves(source.color.rg);
    WORD(link, COLOR + 1) = pack_halves(source.color.ba);
    if (OIT == OIT_ANY_BLEND) {
        vec4 constant = TWO_TERMS ? vec4(source.kept, 0.0) : material.blend_constant;
        WORD(link, EQUATION) = material.equation;
        WORD(link, CONSTANT) = pack_halves(constant.rg);
        WORD(link, CONSTANT + 1) = pack_halves(constant.ba);
    }
}
