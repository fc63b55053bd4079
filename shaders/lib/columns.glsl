// Code shared by march.comp and shafts.comp. Each invocation marches one view ray: that of a column of froxels or, with
// PER_PIXEL, that of a pixel.

#define MARCHES_COLUMNS

layout(local_size_x = GRID_GROUP, local_size_y = GRID_GROUP) in;
#if PER_PIXEL
layout(set = SET_PASS, binding = PASS_GRID, rgba32ui) uniform restrict uimage2D columns;
#else
layout(set = SET_PASS, binding = PASS_GRID, rgba16f) uniform restrict writeonly image3D columns;
#endif
layout(set = SET_PASS, binding = PASS_GRID_INPUTS) uniform sampler2D inputs[2];
// The depth of the nearest opaque surface in each column.
#define column_depths inputs[0]

Ray ray_of(ivec2 column) {
    return ray_through((vec2(column) + 0.5) / vec2(imageSize(columns).xy));
}

// Marching stops just short of a surface, because a shadow map cannot tell one side of a wall from the other. A column
// stands for several pixels, so it needs more room.
const float WALL_MARGIN = PER_PIXEL == 1 ? 0.997 : 0.97;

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
        ivec2 other = clamp(column + ivec2(i % side, i / side) - radius, ivec2(0), imageSize(columns).xy - 1);
        if (texelFetch(column_depths, other, 0).r < texelFetch(column_depths, furthest, 0).r) furthest = other;
    }
    return furthest;
}

// How many times finer than usual the steps along the ray are.
#define STEP_DIVISOR (PER_PIXEL == 1 ? view.fine_fog_steps : 1.0)

// Any eight consecutive invocations form a compact block, so that they tend to do the same work.
ivec2 column_of_invocation() {
    uint thread = gl_LocalInvocationIndex;
    return GRID_GROUP * ivec2(gl_WorkGroupID.xy) + ivec2(thread % 4 + thread / 32 * 4, thread / 4 % GRID_GROUP);
}

#if PER_PIXEL
#include "lib/fine_fog.glsl"
#endif
