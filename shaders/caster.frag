#version 450
// Lets light through the holes of a cut-out. Solid casters need no fragment shader.

#include "variant.glsl"
#include "material.glsl"

layout(set = SET_MAPS, binding = MAP_COLOR) uniform sampler2D color_map;
layout(location = 0) in vec3 uv_and_alpha;

void main() {
    float texel = HAS_MAP(MAP_COLOR) ? texture(color_map, uv_and_alpha.xy).a : 1.0;
    if (texel * uv_and_alpha.z < material.alpha_cutoff) discard;
}
