#version 450
// Draws the ground plane as a full-screen triangle. A plane's z is linear in screen space, so clipping against the far
// plane ends it at the horizon.

#include "lib/view.glsl"

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, point = corner - view.shift;
    float rise = point.x * height_of(view.right) + point.y * height_of(view.down);
    float near = view.depth_range.x, far = view.depth_range.y;
    float from_far = ORTHOGRAPHIC ? far - (view.ground_height - rise) / height_of(view.forward)
                                  : near * (far * (height_of(view.forward) + rise) / view.ground_height - 1.0);
    gl_Position = vec4(corner, view.ground_opacity > 0.0 ? from_far / (far - near) : -1.0, 1.0);
}
