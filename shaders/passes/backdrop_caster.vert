#version 450
// Draws the backdrop into a shadow map, as a grid of quads that needs no vertex buffer. Each corner lies at the depth of
// its pixel. A quad that would span a silhouette is left out, so the things in the photograph are shells.

#include "lib/specialization.glsl"
#include "lib/color_space.glsl"
#include "lib/photograph.glsl"

// Matches src/render/shadows/backdrop.rs.
layout(push_constant) uniform BackdropCaster {
    mat4 map_from_picture; // takes (x, y, depth, 1), where x and y go from 0 to 1, times the depth in perspective
    int cell;              // the side of a quad, in pixels
    int columns;
} pushed;

// The shell lies this much behind the surface, so that noisy depths do not shadow themselves.
const float SETBACK = 1.02;
const ivec2 CORNERS[6] = { { 0, 0 }, { 1, 0 }, { 0, 1 }, { 0, 1 }, { 1, 0 }, { 1, 1 } };

float depth_at(ivec2 corner) {
    return uintBitsToFloat(backdrop_texel(corner * pushed.cell).y);
}

void main() {
    int number = gl_VertexIndex / 6;
    ivec2 quad = ivec2(number % pushed.columns, number / pushed.columns), corner = quad + CORNERS[gl_VertexIndex % 6];
    vec4 depths = vec4(depth_at(quad), depth_at(quad + ivec2(1, 0)), depth_at(quad + ivec2(0, 1)), depth_at(quad + 1));
    float nearest = min(min(depths.x, depths.y), min(depths.z, depths.w)), deepest = max(max(depths.x, depths.y), max(depths.z, depths.w));

    float depth = SETBACK * depth_at(corner);
    vec2 place = (vec2(corner * pushed.cell) + 0.5) / textureSize(backdrop, 0);
    gl_Position = deepest < 1.08 * nearest ? pushed.map_from_picture * vec4(ORTHOGRAPHIC ? place : place * depth, depth, 1.0) : vec4(0.0, 0.0, -1.0, 1.0);
}
