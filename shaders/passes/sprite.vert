#version 450
// Places a corner of a sprite or a particle. From there on it is shaded as any mesh is.
// switches: MSAA RANKED

#define RICH 1
#include "lib/vertex.glsl"
#include "lib/sprites.glsl"

void main() {
    Sprite sprite = sprites[gl_VertexIndex >> 2];
    Corner corner = corner_of(sprite);
    emit_vertex(corner.offset, -view.forward, corner.uv);
    emit_rich_attributes(corner.offset, -view.forward, corner.uv, sprite.color, vec4(vec3(0.0), frame_of(sprite)));
#if RANKED
    rank = sprite.rank;
#endif
}
