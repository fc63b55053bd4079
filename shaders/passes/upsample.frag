#version 450
// Mixes one level of the bloom's pyramid into the glow of the coarser levels. The weights sum to 1, so no light is added.

#include "lib/film.glsl"

layout(set = SET_PASS, binding = PASS_INPUTS) uniform sampler2D inputs[2];
#define COARSER_GLOW inputs[0]
#define THIS_LEVEL inputs[1]

layout(location = 0) out vec4 glow;

void main() {
    glow = mix(upsampled(COARSER_GLOW), texelFetch(THIS_LEVEL, ivec2(gl_FragCoord.xy), 0), pushed.weight);
}
