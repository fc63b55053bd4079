#version 450
// The vertex shader for sprites and particles, which use the same fragment shaders as meshes.
// switches: MSAA RANKED

#define FULL 1
#include "lib/vertex.glsl"
#include "lib/sprites.glsl"

void main() {
    Sprite sprite = sprites[gl_VertexIndex >> 2];
    Corner corner = SEEN_BY_LIGHT ? corner_of(sprite, normalize(view.right), -normalize(view.down))
                                  : corner_of(sprite, picture_right.xyz, picture_up.xyz);
    emit_vertex(corner.offset, -view.forward, corner.uv);
    vec4 radius_and_frame = vec4(0.5 * length(sprite.size), 0.0, 0.0, frame_of(sprite));
    emit_optional_attributes(corner.offset, -view.forward, corner.uv, sprite.color, radius_and_frame);
#if !MSAA
    if (QUIRK_POINT_SPRITES) emit_point(sprite.offset, edges_of(sprite, picture_right.xyz, picture_up.xyz));
#endif
#if RANKED
    rank = sprite.rank;
#endif
}
