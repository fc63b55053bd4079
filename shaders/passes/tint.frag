#version 450
// A blended surface as a light sees it. With PEEL, this finds the depth of one layer of such surfaces, by
// depth peeling (Everitt 2001). Without, it multiplies what the surface lets through into each layer behind it.
// switches: PEEL

#define FULL 1
#define MSAA 0
#define GLASS 0
#include "lib/shade.glsl"

#if PEEL
layout(push_constant) uniform Peel { uint layer; };
layout(set = SET_PASS, binding = PASS_INPUTS) uniform sampler2D layer_before;
#else
layout(set = SET_PASS, binding = PASS_INPUTS) uniform sampler2D layers[TINT_LAYERS];
// What is left behind the first and the second layer, before the farthest, and behind all.
layout(location = 0) out vec4 left[TINT_LAYERS];
#define DEPTH_OF(layer) texelFetch(layers[layer], ivec2(gl_FragCoord.xy), 0).r
#endif

void main() {
    float alpha, z = gl_FragCoord.z;
    // Surfaces closer together than this are one layer.
    float together = 3e-5 * z + 2e-7;
    BlendSource source = shade(alpha);
    alpha_test(alpha);
    // What its blend multiplies the colour behind it by.
    vec3 passed = TWO_TERMS ? source.kept : FORM == FORM_FILTER ? source.color.rgb : vec3(1.0 - source.color.a);
    // Light crosses two faces of a solid, and the eye takes its colour once.
    if (SOLID) passed = sqrt(passed * exp(-material.absorption * world_thickness()));
    passed = saturate(passed);
    if (all(greaterThan(passed, vec3(0.998)))) discard;

#if PEEL
    bool is_farthest = layer == TINT_LAYERS - 1;
    if (layer > 0 && !is_farthest && z > texelFetch(layer_before, ivec2(gl_FragCoord.xy), 0).r - together) discard;
    gl_FragDepth = is_farthest ? 1.0 - z : z;
#else
    // The alphas count the surfaces.
    left[0] = vec4(z > DEPTH_OF(0) - together ? passed : vec3(1.0), 1.0);
    left[1] = vec4(z > DEPTH_OF(1) - together ? passed : vec3(1.0), 1.0);
    left[2] = vec4(z > 1.0 - DEPTH_OF(3) + together ? passed : vec3(1.0), 1.0);
    left[3] = vec4(passed, 1.0);
#endif
}
