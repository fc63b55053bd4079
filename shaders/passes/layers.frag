#version 450
// Writes the data layers (AOVs) of a surface that is opaque, glass, or has an alpha of at least 0.5. The pass is
// single-sampled; MSAA only selects the sampler type of the opaque depth.
// switches: MSAA

#define FULL 1
#define RANKED 1
#include "lib/fragment_surface.glsl"
#include "inspect/layers.glsl"

layout(location = 2) flat in uint rank;

void main() {
    gl_FragDepth = BIASED ? biased_z_of_pixel(gl_FragCoord.z) : gl_FragCoord.z;
    vec3 offset = offset_and_u.xyz;
    Ray ray = ray_to(offset);
    vec3 normal = shading_normal();
    vec3 T = FOG_STAGE == STAGE_PIXEL ? fog_along(ray, offset).T : second_uv_and_transmittance.zzz;

    float alpha = saturate(material_color().a * vertex_color.a * color_texel().a);
    alpha_test(alpha);
    if (COVERS_BY_ALPHA && alpha * (SOFT == SOFT_NONE ? 1.0 : soft_fade(offset)) < 0.5) discard;
    write_layers(vec2(dot(offset, view.forward), ray.distance), T, normal, rank + 1);
}
