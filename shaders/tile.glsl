// The part of the picture that exact transparency is working on. Matches src/render/uniforms.rs.

struct Tile {
    uint corner;   // x, and y in the upper half
    uint width;
    uint report;   // that of its first pool
    uint capacity; // of each pool, in fragments
};

layout(push_constant) uniform Pushed {
    Tile tile;
    uint vertex_rank_mask;
} pushed;
