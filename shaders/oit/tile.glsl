// The part of the picture that exact transparency is working on. Matches src/render/oit/buffers.rs.

struct Tile {
    uint corner;              // x, and y in the upper half
    uint width_and_pool_mask; // the upper half is 0 without QUIRK_FRAGMENT_POOLS
    uint counters;            // the index of its own
    uint capacity;            // in fragments; of each pool, if there are several
};

layout(push_constant) uniform TileConstants {
    Tile tile;
    uint vertex_rank_mask;
    uint round; // of the work on long lists, from 1; 0 for the draw that makes the pixels
    uint round_steps; // that each list may take in this round
    float exposure;
    vec4 untoned_background;
} pushed;
