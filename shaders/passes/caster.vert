#version 450
// Transforms a shadow caster's vertex to the light's clip space. MASKED adds the outputs for the alpha test.
// switches: MASKED SPRITE DEFORMED

#if SPRITE && DEFORMED
#error never used
#endif

#include "lib/specialization.glsl"
#include "lib/material.glsl"
#include "lib/attributes.glsl"
#if DEFORMED
#include "lib/deformation.glsl"
#endif

layout(push_constant) uniform Caster { mat4 map_from_offset; };

#if SPRITE
#include "lib/sprites.glsl"
#else
layout(location = 0) in mat3x4 offset_from_mesh;
layout(location = 4) in vec3 stored_position;
#if MASKED
layout(location = 6) in vec2 uv;
layout(location = 7) in vec2 second_uv;
layout(location = 8) in vec4 color;
layout(location = 10) in vec4 tint;
#endif
#endif

#if MASKED
layout(location = 0) out vec4 uv_alpha_and_frame;
#endif

void main() {
#if SPRITE
    Sprite sprite = sprites[gl_VertexIndex >> 2];
    Corner corner = corner_of(sprite, picture_right.xyz, picture_up.xyz);
    gl_Position = map_from_offset * vec4(corner.offset, 1.0);
#if MASKED
    uv_alpha_and_frame = vec4(transformed_uv(COLOR_MAP, corner.uv), material.color.a * sprite.color.a, frame_of(sprite));
#endif
#else
#if MASKED
    Vertex vertex = Vertex(stored_position, vec3(0.0), vec4(0.0), color, uv, second_uv);
#else
    Vertex vertex = Vertex(stored_position, vec3(0.0), vec4(0.0), vec4(1.0), vec2(0.0), vec2(0.0));
#endif
#if DEFORMED
    deform(vertex);
#endif
    gl_Position = map_from_offset * vec4(vec4(vertex.position, 1.0) * offset_from_mesh, 1.0);
#if MASKED
    float alpha = material.color.a * tint.a * (VERTEX_COLORS ? vertex.color.a : 1.0);
    uv_alpha_and_frame = vec4(transformed_uv(COLOR_MAP, takes_second_uv(COLOR_MAP) ? vertex.second_uv : vertex.uv), alpha, 0.0);
#endif
#endif
}
