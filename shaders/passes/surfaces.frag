#version 450
// Writes the G-buffer from which rays start: the nearest surface's normals, roughness and depth. The lowest bit of the
// geometric normal marks a metal.

#define FULL 1
#define MSAA 0
#include "lib/fragment_surface.glsl"
#include "lib/packing.glsl"

layout(location = 0) out uvec4 surface;

void main() {
    vec3 normal = shading_normal(), face = face_normal();
    float roughness = SHADING == SHADING_PBR ? pbr_roughness() : 1.0;
    bool is_metal = SHADING == SHADING_PBR && material.metallic * READ(METALLIC_ROUGHNESS_MAP).b > 0.5;
    if (REFLECTS == REFLECTS_IN_COAT) {
        normal = coat_normal(smooth_normal(), face_sign());
        roughness = coat_roughness();
    }

    float alpha = material.color.a * vertex_color.a * READ(COLOR_MAP).a;
    alpha_test(alpha);
    if (FORM != FORM_OPAQUE && !REFRACTS && alpha < 0.9) discard;
    // The roughness is stored plus 1, so that 0 can mean that there is no surface. Its sign marks glass.
    vec2 roughness_and_depth = vec2(REFRACTS ? -1.0 - roughness : 1.0 + roughness, dot(offset_and_u.xyz, view.forward));
    surface = uvec4(pack_normal(normal), pack_normal(face) & ~1u | uint(is_metal), floatBitsToUint(roughness_and_depth));
}
