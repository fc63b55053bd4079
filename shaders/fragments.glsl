// Exact transparency's storage: a linked list of fragments for each sample of a tile.

#include "tile.glsl"

// Links count from 1, so that 0 ends a list.
layout(set = SET_FRAGMENTS, binding = 0) restrict buffer Heads { uint heads[]; };
layout(set = SET_FRAGMENTS, binding = 1) restrict buffer Fragments { uint words[]; };

struct Report {
    uint fragments;  // that asked for room, whether or not there was any
    uint unsorted;   // the length of a list that the output pass could not sort, or 0
    uint padding[14]; // to a cache line
};
layout(set = SET_FRAGMENTS, binding = 2) restrict buffer Reports { Report reports[]; };

// The words of a fragment.
const uint NEXT = 0;
const uint DEPTH = 1;    // larger is nearer
const uint RANK = 2;     // larger is later in the scene
const uint COLOR = 3;    // four 16-bit floats, in pairs
const uint EQUATION = 5; // this and the rest only with LAYERS_ANY
const uint CONSTANT = 6; // four 16-bit floats, in pairs

#define WORD(link, word) words[((link) - 1) * (LAYERS == LAYERS_ANY ? ANY_WORDS : OVER_WORDS) + (word)]

// Two numbers in a word. With LAYERS_OVER none is negative, so the sign's bit can widen the
// exponent; then there is no need for the subnormals that make `packHalf2x16` slow on a CPU.
const uint LEAST_BITS = 80u << 23; // 2^-47

uint packed_pair(vec2 pair) {
    if (LAYERS == LAYERS_ANY) return packHalf2x16(pair);
    uvec2 bits = (floatBitsToUint(max(pair, uintBitsToFloat(LEAST_BITS))) - LEAST_BITS + 0x1000u) >> 13;
    return bits.x | bits.y << 16;
}

vec2 unpacked_pair(uint word) {
    if (LAYERS == LAYERS_ANY) return unpackHalf2x16(word);
    return uintBitsToFloat((uvec2(word & 0xffffu, word >> 16) << 13) + LEAST_BITS);
}

ivec2 pixel_in(Tile tile) {
    return ivec2(gl_FragCoord.xy) - ivec2(tile.corner & 0xffffu, tile.corner >> 16);
}

uint list_of(Tile tile, int sample_index) {
    uvec2 pixel = uvec2(pixel_in(tile));
    return (pixel.y * tile.width + pixel.x) * SAMPLES + sample_index;
}

// A CPU driver's threads each shade a square of 64 pixels a side, and would queue up at one
// counter. So neighbouring squares take their room from different pools.
uint pool_of_pixel() {
    uvec2 square = uvec2(gl_FragCoord.xy) / 64;
    return (square.x + 3 * square.y) % uint(POOLS);
}
