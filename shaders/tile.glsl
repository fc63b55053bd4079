// The part of the picture that exact transparency is working on. Matches src/render/uniforms.rs.

struct Tile {
    uint skipped;  // y * width + x of its corner
    uint width;
    uint report;   // that of its first pool
    uint capacity; // of each pool, in fragments
};

layout(push_constant) uniform Pushed {
    Tile tile;
    uint vertex_rank_mask;
} pushed;
