#version 450
// The vertex shader for meshes. FULL adds the optional attributes, and RANKED the scene order with which exact
// transparency breaks depth ties. DEFORMED adds skinning and morph targets.
// switches: FULL MSAA RANKED DEFORMED

#if !FULL && (DEFORMED || (MSAA && RANKED))
#error never used
#endif

#include "lib/vertex.glsl"
#include "lib/color_space.glsl"
#include "lib/attributes.glsl"
#if DEFORMED
#include "lib/deformation.glsl"
#endif

layout(location = 0) in mat3x4 offset_from_mesh; // per instance, stored as three rows
layout(location = 4) in vec3 stored_position;
layout(location = 5) in vec3 stored_normal;
layout(location = 6) in vec2 stored_uv;

#if FULL
layout(location = 7) in vec2 stored_second_uv;
layout(location = 8) in vec4 stored_color;
layout(location = 9) in vec4 stored_tangent;
layout(location = 10) in vec4 tint; // per instance
#endif

#if RANKED
layout(location = 3) in uint instance_rank; // the scene order; the vertex index goes in the low bits
#endif

void main() {
#if FULL
    Vertex vertex = Vertex(stored_position, stored_normal, stored_tangent, stored_color, stored_uv, stored_second_uv);
#else
    Vertex vertex = Vertex(stored_position, stored_normal, vec4(0.0), vec4(1.0), stored_uv, vec2(0.0));
#endif
#if DEFORMED
    deform(vertex);
#endif
    vec3 offset = vec4(vertex.position, 1.0) * offset_from_mesh;

    // The cofactor matrix is the inverse transpose times the determinant, and exists even at zero scale.
    vec3 x = offset_from_mesh[0].xyz, y = offset_from_mesh[1].xyz, z = offset_from_mesh[2].xyz;
    mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
    // Cofactors grow with the scale squared. Rescale them, or a normal's squared length could leave float range.
    cofactors *= 1.0 / max(max3(max(max(abs(cofactors[0]), abs(cofactors[1])), abs(cofactors[2]))), 1e-37);
    float mirroring = dot(x, cofactors[0]) < 0.0 ? -1.0 : 1.0;
    vec3 world_normal = mirroring * (vertex.normal * cofactors);
    emit_vertex(offset, world_normal, vertex.uv);

#if FULL
    vec4 own_color = vec4(1.0);
    if (VERTEX_COLOR_FORM != COLORS_NONE) own_color = vertex.color;
    if (VERTEX_COLOR_FORM == COLORS_SRGB) own_color.rgb = decode_srgb(vertex.color.rgb);
    if (TINTED) own_color *= tint;
    vec4 world_tangent = vec4(vec4(vertex.tangent.xyz, 0.0) * offset_from_mesh, vertex.tangent.w * mirroring);
    if (SOLID) {
        // The instance's scale factor along the view ray.
        vec3 direction = SEEN_BY_LIGHT ? view.forward : ray_to(offset).direction;
        float scale = abs(dot(x, cofactors[0])) / max(length(cofactors * direction), 1e-30);
        world_tangent.w = world_tangent.w < 0.0 ? -scale : scale;
    }
    emit_optional_attributes(offset, world_normal, vertex.second_uv, own_color, world_tangent);
#endif
#if RANKED
    // A flat output comes from the provoking (first) vertex, whose index increases from triangle to triangle.
    rank = instance_rank | min(uint(gl_VertexIndex), pushed.vertex_rank_mask);
#endif
}
