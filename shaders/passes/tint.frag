#version 450
// Renders a blended surface into a light's tint map. With PEEL, it finds the depth of one layer by depth peeling
// (Everitt 2001). Without, it multiplies the surface's transmittance into each layer at or behind it.
// switches: PEEL

#define FULL 1
#define MSAA 0
// The surface needs neither fog nor shadows here, and leaving them out halves the module.
#define TRANSMITTANCE_ONLY
#include "lib/shade.glsl"

#if PEEL
layout(push_constant) uniform Peel { uint layer; };
layout(set = SET_PASS, binding = PASS_INPUTS) uniform sampler2D layer_before;
#else
layout(set = SET_PASS, binding = PASS_INPUTS) uniform sampler2D layers[TINT_LAYERS];
// The transmittance behind the first layer, behind the second, in front of the farthest, and behind all layers.
layout(location = 0) out vec4 left[TINT_LAYERS];
#define DEPTH_OF(layer) texelFetch(layers[layer], ivec2(gl_FragCoord.xy), 0).r
#endif

void main() {
    float alpha, z = gl_FragCoord.z;
    // Surfaces closer in depth than this count as one layer.
    float epsilon = 3e-5 * z + 2e-7;
    BlendSource source = shade(alpha);
    alpha_test(alpha);
    // The surface's transmittance is the factor by which its blend multiplies the destination.
    vec3 layer_transmittance = TWO_TERMS ? source.kept : FORM == FORM_MULTIPLICATIVE ? source.color.rgb : vec3(1.0 - source.color.a);
    // Light crosses two faces of a solid, so each applies the square root of the solid's transmittance.
    if (SOLID) layer_transmittance = sqrt(layer_transmittance * exp(-material.absorption * world_thickness()));
    layer_transmittance = saturate(layer_transmittance);
    if (all(greaterThan(layer_transmittance, vec3(0.998)))) discard;

#if PEEL
    bool is_farthest = layer == TINT_LAYERS - 1;
    if (layer > 0 && !is_farthest && z > texelFetch(layer_before, ivec2(gl_FragCoord.xy), 0).r - epsilon) discard;
    gl_FragDepth = is_farthest ? 1.0 - z : z;
#else
    // The alpha channels accumulate the number of surfaces.
    left[0] = vec4(z > DEPTH_OF(0) - epsilon ? layer_transmittance : vec3(1.0), 1.0);
    left[1] = vec4(z > DEPTH_OF(1) - epsilon ? layer_transmittance : vec3(1.0), 1.0);
    left[2] = vec4(z > 1.0 - DEPTH_OF(3) + epsilon ? layer_transmittance : vec3(1.0), 1.0);
    left[3] = vec4(layer_transmittance, 1.0);
#endif
}
