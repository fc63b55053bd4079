#version 450
// Makes the next level of the bloom's pyramid. A binomial filter, unlike a box, keeps a moving highlight's glow steady.

#include "lib/film.glsl"

layout(set = SET_PASS, binding = PASS_INPUTS) uniform sampler2D finer;

layout(location = 0) out vec4 coarser;

void main() {
    const vec4 WEIGHTS = vec4(1.0, 3.0, 3.0, 1.0) / 8.0;
    ivec2 corner = 2 * ivec2(gl_FragCoord.xy) - 1;
    coarser = vec4(0.0);
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) coarser += WEIGHTS[x] * WEIGHTS[y] * fetch_clamped(finer, corner + ivec2(x, y));
    }
}
