#version 450
// Places a vertex in a shadow map. MASKED carries what a cut-out needs to find its holes.
// switches: MASKED

#include "lib/specialization.glsl"
#include "lib/material.glsl"

layout(push_constant) uniform Caster { mat4 map_from_offset; };

layout(location = 0) in mat3x4 offset_from_mesh;
layout(location = 4) in vec3 position;

#if MASKED
layout(location = 6) in vec2 uv;
layout(location = 7) in vec2 second_uv;
layout(location = 8) in vec4 color;
layout(location = 0) out vec3 uv_and_alpha;
#endif

void main() {
    gl_Position = map_from_offset * vec4(vec4(position, 1.0) * offset_from_mesh, 1.0);
#if MASKED
    uv_and_alpha = vec3(transformed_uv(COLOR_MAP, uv, second_uv), material.color.a * (VERTEX_COLORS ? color.a : 1.0));
#endif
}
