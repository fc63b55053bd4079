#version 450
// Copies the rendered image to the swapchain by drawing, since only colour attachment usage is guaranteed there.

#include "lib/specialization.glsl"
#include "lib/color_space.glsl"

layout(set = SET_PASS, binding = PASS_INPUTS) uniform sampler2D picture;
layout(push_constant) uniform PresentConstants {
    ivec2 corner;     // the image's origin in the window
    vec2 size;        // of its area, which is larger than a draft's image
    uint see_through; // whether to composite it over a chequerboard
} pushed;
layout(location = 0) out vec4 pixel;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy) - pushed.corner;
    vec4 bytes = textureLod(picture, (vec2(texel) + 0.5) / pushed.size, 0.0);
    if (pushed.see_through != 0) {
        float square = ((texel.x ^ texel.y) & 16) == 0 ? 0.6 : 0.4;
        bytes.rgb = mix(vec3(square), bytes.rgb, bytes.a);
    }
    // Here GAMMA means a UNORM swapchain. An sRGB swapchain encodes on write, so the values are decoded first.
    pixel = vec4(GAMMA ? bytes.rgb : decode_srgb(bytes.rgb), 1.0);
}
