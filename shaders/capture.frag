#version 450
// Stores a shaded and fogged fragment for exact transparency. PER_SAMPLE runs for every sample,
// so that surfaces that cross inside a pixel are ordered for each one.
// switches: RICH SHADOWS PER_SAMPLE

#include "surface.glsl"
#include "fragments.glsl"

// Without this, a shader that writes storage runs for hidden fragments too.
layout(early_fragment_tests) in;

layout(location = 2) flat in uint rank;
layout(location = 12) flat in uvec4 carried_tile; // see carried.glsl

float depth_of_sample() {
    float depth = gl_FragCoord.z;
#if PER_SAMPLE
    // SwiftShader gives each of its four samples the depth at this one place in the pixel.
    const vec2 PLACE = vec2(0.625, 0.125);
    if (ONE_DEPTH) depth += dot(vec2(dFdx(depth), dFdy(depth)), gl_SamplePosition - PLACE);
#endif
    return depth;
}

void main() {
    float depth = depth_of_sample();
    float alpha;
    Source source = shade(alpha);
    cut_out(alpha);
    if (LAYERS == LAYERS_OVER && source.color == vec4(0.0)) return;

    Tile tile = pushed.tile;
    if (CARRY) tile = Tile(carried_tile.x, carried_tile.y, carried_tile.z, carried_tile.w);
#if PER_SAMPLE
    // lavapipe 22 also shades the samples that lie just left of or above the scissor.
    if (any(lessThan(pixel_in(tile), ivec2(0)))) return;
#endif
    uint pool = pool_of_pixel();
    uint count = atomicAdd(reports[tile.report + pool].fragments, 1) + 1;
    if (count > tile.capacity) {
        // The host reads the count, makes room and draws again. It must not wrap around to look small.
        // With pools this costs too much: a CPU driver needs minutes for four billion fragments in one.
        if (POOLS == 1 && count > 0x80000000u) atomicMin(reports[tile.report + pool].fragments, 0x80000000u);
        return;
    }
    uint link = pool * tile.capacity + count;

#if PER_SAMPLE
    uint list = list_of(tile, gl_SampleID);
#else
    uint list = list_of(tile, 0);
#endif
    WORD(link, NEXT) = atomicExchange(heads[list], link);
    // Positive floats order as their bits do.
    WORD(link, DEPTH) = floatBitsToUint(abs(depth));
    WORD(link, RANK) = rank;
    WORD(link, COLOR) = packed_pair(source.color.rg);
    WORD(link, COLOR + 1) = packed_pair(source.color.ba);
    if (LAYERS == LAYERS_ANY) {
        vec4 constant = TWO_TERMS ? vec4(source.kept, 0.0) : material.blend_constant;
        WORD(link, EQUATION) = material.equation;
        WORD(link, CONSTANT) = packed_pair(constant.rg);
        WORD(link, CONSTANT + 1) = packed_pair(constant.ba);
    }
}
