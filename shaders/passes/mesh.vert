#version 450
// Places a vertex. RICH adds the attributes that most meshes do without, and RANKED the order
// that exact transparency breaks ties by.
// switches: RICH MSAA RANKED

#define MESH_VERTEX
#if RANKED
#include "oit/tile.glsl"
#endif
#include "lib/view.glsl"
#include "lib/color_space.glsl"
#include "lib/fog.glsl"
#include "quirks/centroid_perspective.glsl"

layout(location = 0) in mat3x4 offset_from_mesh; // three rows, for each instance
layout(location = 4) in vec3 position;
layout(location = 5) in vec3 normal;
layout(location = 6) in vec2 uv;

// Outputs take room by the location, so the texture coordinates ride in the spare channels.
layout(location = 0) out vec4 offset_and_u;
layout(location = 1) out vec4 normal_and_v;

#if MSAA
// The middle of a pixel may lie outside the triangle, and its centroid never does.
layout(location = 13) centroid out vec4 centroid_offset_and_u;
layout(location = 14) centroid out vec4 centroid_normal_and_v;
#endif

#if RICH
layout(location = 7) in vec2 second_uv;
layout(location = 8) in vec4 color;
layout(location = 9) in vec4 tangent;

layout(location = 3) centroid out vec4 vertex_color;
layout(location = 4) out vec4 world_tangent;
layout(location = 5) centroid out vec3 second_uv_and_transmittance;
#endif

#if RANKED
layout(location = 3) in uint instance_rank; // its place in the scene; the vertex index goes in the low bits
layout(location = 2) flat out uint rank;
#endif

// Coplanar surfaces must get the same depth from different pipelines.
invariant gl_Position;

void main() {
    vec3 offset = vec4(position, 1.0) * offset_from_mesh;
    gl_Position = view.clip_from_offset * vec4(offset, 1.0);
    // A blended surface in the plane of an opaque one is drawn over it. A depth bias does the rest.
    if (FORM != FORM_OPAQUE) gl_Position.z *= 1.0 + ROUNDING;

    // The cofactors are the inverse transpose times the determinant, and exist at zero scale too.
    vec3 x = offset_from_mesh[0].xyz, y = offset_from_mesh[1].xyz, z = offset_from_mesh[2].xyz;
    mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
    // They go with the square of the scale, which a normal's length could not be squared with.
    cofactors *= 1.0 / max(brightest(max(max(abs(cofactors[0]), abs(cofactors[1])), abs(cofactors[2]))), 1e-37);
    float handedness = dot(x, cofactors[0]) < 0.0 ? -1.0 : 1.0;
    offset_and_u = vec4(offset, uv.x);
    normal_and_v = vec4(NORMALS ? handedness * (normal * cofactors) : vec3(0.0), uv.y);
#if MSAA
    centroid_offset_and_u = offset_and_u;
    centroid_normal_and_v = normal_and_v;
    if (QUIRK_CENTROID_PERSPECTIVE) centroid_one = 1.0;
#endif
    if (QUIRK_UNIFORMS_VIA_VARYINGS) write_uniforms_to_varyings();

#if RICH
    vertex_color = VERTEX_COLORS ? color : vec4(1.0);
    if (VERTEX_COLOR_FORM == COLORS_SRGB) vertex_color.rgb = decode_srgb(color.rgb);
    world_tangent = vec4(vec4(tangent.xyz, 0.0) * offset_from_mesh, tangent.w * handedness);
    float T = FOG_STAGE == STAGE_PIXEL ? 1.0 : transmittance(ray_to(offset), offset);
    second_uv_and_transmittance = vec3(second_uv, T);
    gl_PointSize = 1.0;
#endif
#if RANKED
    // A flat output comes from a triangle's first vertex, and these grow from one triangle to the next.
    rank = instance_rank | min(uint(gl_VertexIndex), pushed.vertex_rank_mask);
#endif
}
