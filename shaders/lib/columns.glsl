// Code shared by march.comp and shafts.comp. Each invocation fills one column of froxels, along one view ray.

layout(local_size_x = GRID_GROUP, local_size_y = GRID_GROUP) in;
layout(set = SET_PASS, binding = PASS_GRID, rgba16f) uniform restrict writeonly image3D froxels;
layout(set = SET_PASS, binding = PASS_GRID_INPUTS) uniform sampler2D inputs[2];
// The depth of the nearest opaque surface in each column.
#define column_depths inputs[0]

Ray ray_of(ivec2 column) {
    return ray_through((vec2(column) + 0.5) / vec2(imageSize(froxels).xy));
}

// Marching stops just short of a surface, because a shadow map cannot tell one side of a wall from the other.
const float WALL_MARGIN = 0.97;

// Returns the distance along the column's ray at which marching stops.
float end_of(ivec2 column) {
    Ray ray = ray_of(column);
    vec2 start = (view.clip_from_offset * vec4(ray.origin, 1.0)).zw;
    vec2 rate = (view.clip_from_offset * vec4(ray.direction, 0.0)).zw;
    float depth = texelFetch(column_depths, column, 0).r;
    return depth > 0.0 ? WALL_MARGIN * (start.x - depth * start.y) / (depth * rate.y - rate.x) : view.far;
}

// Returns the column with the farthest opaque surface, among those within `radius` columns.
ivec2 deepest_around(ivec2 column, int radius) {
    ivec2 furthest = column;
    for (int i = 0, side = 2 * radius + 1; i < side * side; i++) {
        ivec2 other = clamp(column + ivec2(i % side, i / side) - radius, ivec2(0), imageSize(froxels).xy - 1);
        if (texelFetch(column_depths, other, 0).r < texelFetch(column_depths, furthest, 0).r) furthest = other;
    }
    return furthest;
}
