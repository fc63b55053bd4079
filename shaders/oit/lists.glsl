// Exact transparency's storage: a linked list of fragments for each sample of a tile, after Yang
// et al., "Real-Time Concurrent Linked List Construction on the GPU" (2010).

#extension GL_EXT_control_flow_attributes : require

#include "oit/tile.glsl"
#include "oit/depth_words.glsl"
#include "quirks/oit.glsl"

// Links are 1-based, so that 0 ends a list.
layout(set = SET_PASS, binding = PASS_HEADS) restrict buffer Heads { uint heads[]; };
// A fragment is split into a key and a colour, each one load or store. Sorting reads only the keys.
layout(set = SET_PASS, binding = PASS_KEYS) restrict buffer Keys { uvec4 keys[]; };
layout(set = SET_PASS, binding = PASS_COLORS) restrict buffer Colors { uvec2 colors[]; };

// Per-tile counters. The host reads them back to detect overflow and unfinished lists.
struct Counters {
    uint fragments;   // allocations requested, including those that failed
    uint unfinished;  // 1 if a long list needed more rounds than there were
    uint rounds;      // the number of rounds that long lists took
    uint padding[13]; // to a cache line
};
layout(set = SET_PASS, binding = PASS_COUNTERS) restrict buffer AllCounters { Counters counters[]; };

// The words of a key.
const uint NEXT = 0;     // the next link, above TOLERANCE_BITS of this fragment's depth tolerance
const uint DEPTH = 1;    // reversed-Z, so larger is nearer; the low bits hold the slope's direction
const uint RANK = 2;     // the position in scene order, which breaks depth ties
const uint EQUATION = 3; // only with OIT_ANY_BLEND

#define KEY(link) keys[(link) - 1]
// A colour is four 16-bit floats. With OIT_ANY_BLEND, a blend constant follows each colour.
#define COLOR(link) colors[((link) - 1) * (OIT == OIT_ANY_BLEND ? 2 : 1)]
#define CONSTANT(link) colors[2 * (link) - 1]

uvec2 pack_color(vec4 color) {
    if (QUIRK_CHEAP_HALF_FLOATS && OIT == OIT_OVER) return uvec2(pack_cheap_halves(color.rg), pack_cheap_halves(color.ba));
    return uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba));
}

vec4 unpack_color(uvec2 words) {
    if (QUIRK_CHEAP_HALF_FLOATS && OIT == OIT_OVER) return vec4(unpack_cheap_halves(words.x), unpack_cheap_halves(words.y));
    return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
}

ivec2 pixel_in(Tile tile) {
    return ivec2(gl_FragCoord.xy) - ivec2(tile.corner & 0xffffu, tile.corner >> 16);
}

// Returns the index into `heads` for a sample of this pixel.
uint list_of(Tile tile, int sample_index) {
    uvec2 pixel = uvec2(pixel_in(tile));
    return (pixel.y * (tile.width_and_pool_mask & 0xffffu) + pixel.x) * SAMPLES + sample_index;
}

// Returns a link to `fragments` new nodes, or 0 on overflow. The host then grows the buffer and draws again.
uint allocate_fragments(Tile tile, uint fragments) {
    uint pool = QUIRK_FRAGMENT_POOLS ? pool_of_pixel(tile) : 0;
    uint before = atomicAdd(counters[tile.counters + pool].fragments, fragments);
    // Keep the counter from wrapping around. CPU drivers skip this guard: they would need minutes to reach the limit,
    // and would pay for the test on every fragment.
    if (!QUIRK_FRAGMENT_POOLS && before > 0x80000000u) atomicMin(counters[tile.counters].fragments, 0x80000000u);
    return before + fragments <= tile.capacity ? pool * tile.capacity + before + 1 : 0;
}
