// The part of the picture that exact transparency is working on. Matches src/render/uniforms.rs.

layout(push_constant) uniform Tile {
    uvec2 corner;
    uint width;
    uint index;
    uint capacity; // fragments
    uint vertex_rank_mask;
} tile;
