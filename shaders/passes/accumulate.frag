#version 450
// Adds one subframe to the running mean of those before it.

#include "lib/film.glsl"

layout(set = SET_PASS, binding = PASS_INPUTS) uniform sampler2D inputs[2];
#define EARLIER_MEAN inputs[0]
#define SUBFRAME inputs[1]

layout(location = 0) out vec4 mean;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    mean = mix(texelFetch(EARLIER_MEAN, pixel, 0), texelFetch(SUBFRAME, pixel, 0), pushed.weight);
}
