#version 450
// Copies the picture's bytes to the window. Swapchain images promise no use but as attachments.

#include "lib/specialization.glsl"
#include "lib/color_space.glsl"

layout(set = SET_PASS, binding = PASS_INPUTS) uniform sampler2D picture;
layout(push_constant) uniform PresentConstants {
    ivec2 corner;     // of the picture in the window
    uint see_through; // it is shown over a chequerboard
} pushed;
layout(location = 0) out vec4 pixel;

void main() {
    ivec2 place = ivec2(gl_FragCoord.xy) - pushed.corner;
    vec4 bytes = texelFetch(picture, place, 0);
    if (pushed.see_through != 0) {
        float square = ((place.x ^ place.y) & 16) == 0 ? 0.6 : 0.4;
        bytes.rgb = mix(vec3(square), bytes.rgb, bytes.a);
    }
    // GAMMA here means that the swapchain stores what it is given. An sRGB one encodes it again.
    pixel = vec4(GAMMA ? bytes.rgb : decode_srgb(bytes.rgb), 1.0);
}
