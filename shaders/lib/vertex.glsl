// Writes the vertex shader outputs, for both meshes and sprites. FULL adds the optional outputs, which most meshes do
// not need.

#define MESH_VERTEX
#if RANKED
#include "oit/tile.glsl"
#endif
#include "lib/view.glsl"
#include "lib/fog.glsl"
#include "lib/lights.glsl"
#include "lib/visibility.glsl"
#include "lib/direct3d9.glsl"
#include "quirks/centroid_perspective.glsl"

// Each location has a cost, so the texture coordinates are packed into the spare w components.
layout(location = 0) out vec4 offset_and_u;
layout(location = 1) out vec4 normal_and_v;

#if MSAA
// With MSAA a pixel's centre may lie outside the triangle, but its centroid never does.
layout(location = 13) centroid out vec4 centroid_offset_and_u;
layout(location = 14) centroid out vec4 centroid_normal_and_v;
#endif

#if FULL
layout(location = 3) centroid out vec4 vertex_color;
// Usually the tangent, with its sign in w; solid glass multiplies w by the instance's scale. Per-vertex lighting puts
// the specular colour in xyz. A sprite has its frame in w and, if lit per fragment, its radius in x.
layout(location = 4) centroid out vec4 extra;
layout(location = 5) centroid out vec3 second_uv_and_transmittance;
#endif

#if RANKED
layout(location = 2) flat out uint rank;
#endif

// Coplanar surfaces must get the same depth from different pipelines.
invariant gl_Position;

#include "quirks/point_sprites.glsl"

void emit_vertex(vec3 offset, vec3 normal, vec2 uv) {
    gl_Position = view.clip_from_offset * vec4(offset, 1.0);
    // Nudge blended surfaces in front of coplanar opaque ones. The pipeline adds a slope-scaled bias.
    if (FORM != FORM_OPAQUE) gl_Position.z *= 1.0 + DEPTH_EPSILON;

    offset_and_u = vec4(offset, uv.x);
    normal_and_v = vec4(NORMALS ? normal : vec3(0.0), uv.y);
#if MSAA
    centroid_offset_and_u = offset_and_u;
    centroid_normal_and_v = normal_and_v;
    if (QUIRK_CENTROID_PERSPECTIVE) centroid_one = 1.0;
#endif
    if (QUIRK_UNIFORMS_VIA_VARYINGS) write_uniforms_to_varyings();
}

#if FULL
void emit_optional_attributes(vec3 offset, vec3 normal, vec2 second_uv, vec4 color, vec4 tangent_or_frame) {
    float T = FOG_STAGE == STAGE_PIXEL ? 1.0 : transmittance(ray_to(offset), offset).r;
    second_uv_and_transmittance = vec3(second_uv, T);
    vertex_color = color;
    extra = tangent_or_frame;
    if (LIT_AT_VERTICES) {
        vec4 base = material.color * color;
        if (FOG_STAGE == STAGE_VERTEX_COLOR) base.rgb = fogged_color(base, plain_fog(vec3(T)));
        vec3 specular, ambient = material.ambient * mix(vec3(1.0), color.rgb, material.ambient_tint);
        vertex_color = vec4(direct3d9(offset, unit(normal), ALL_VISIBLE, base.rgb, ambient, specular), base.a);
        extra.xyz = specular;
    }
    gl_PointSize = SIZED_POINTS ? max(material.point_size / pixel_size(dot(offset, view.forward)), 1.0) : 1.0;
}
#endif
