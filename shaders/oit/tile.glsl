// The screen tile that exact transparency is processing. Matches src/render/oit/buffers.rs.

struct Tile {
    uint corner;              // x in the low 16 bits, y in the high 16
    uint width_and_pool_mask; // the upper half is 0 without QUIRK_FRAGMENT_POOLS
    uint counters;            // the tile's first index into `counters`
    uint capacity;            // in fragments, per pool
};

layout(push_constant) uniform TileConstants {
    Tile tile;
    uint vertex_rank_mask;
    uint round;       // the long-list round, from 1; 0 for the final draw, which writes the pixels
    uint round_steps; // the maximum number of steps per list in this round
    float exposure;
    vec4 untoned_background;
} pushed;
