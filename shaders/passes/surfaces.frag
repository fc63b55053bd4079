#version 450
// Writes the G-buffer from which occlusion rays start: the nearest surface's normals, roughness and depth.

#define FULL 1
#define MSAA 0
#define GLASS 0
#include "lib/surface.glsl"
#include "lib/bvh.glsl"

layout(location = 0) out uvec4 surface;

void main() {
    vec3 offset = offset_and_u.xyz;
    vec3 normal = shading_normal();
    float roughness = SHADING == SHADING_PBR ? material.roughness * READ(METALLIC_ROUGHNESS_MAP).g : 1.0;
    vec3 face = face_normal();

    float alpha = material.color.a * vertex_color.a * READ(COLOR_MAP).a;
    alpha_test(alpha);
    if (FORM != FORM_OPAQUE && alpha < 0.9) discard;
    // The roughness is stored plus 1, so that 0 can mean that there is no surface.
    surface = uvec4(pack_normal(normal), pack_normal(face), floatBitsToUint(vec2(1.0 + roughness, dot(offset, view.forward))));
}
