#version 450
// Turns the mean of the subframes into the picture: adds the bloom, tone-maps and encodes. LINEAR also writes the
// linear `color` layer.
// switches: LINEAR

#include "lib/specialization.glsl"
#include "lib/film.glsl"
#include "lib/color_space.glsl"
#include "lib/photograph.glsl"

layout(set = SET_PASS, binding = PASS_INPUTS) uniform sampler2D inputs[3];
#define MEAN inputs[0]
#define MEAN_OF_LINEAR inputs[1] // only with FILM_TONE_MAPPED
#define GLOW inputs[2]

layout(location = 0) out vec4 pixel;
#if LINEAR
layout(location = 1) out vec4 linear_pixel;
#endif

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec4 color = texelFetch(MEAN, texel, 0);
    if (FILM == FILM_RADIANCE && pushed.weight > 0.0) color = mix(color, upsampled(GLOW), pushed.weight);
    if (GAMMA) color = encode_premultiplied(color);

    vec4 linear = texelFetch(MEAN_OF_LINEAR, texel, 0);
    if (FILM == FILM_RADIANCE) {
        linear.rgb = color.rgb;
        color = min(UNTONED_BACKDROP ? display_over_photograph(color, pushed.exposure, texel)
                                     : display_color(color, pushed.exposure, pushed.untoned_background), 1.0);
        linear.a = SEE_THROUGH ? color.a : 1.0;
    }
#if LINEAR
    linear_pixel = linear;
#endif
    pixel = with_straight_alpha(color);
    if (!GAMMA) pixel.rgb = encode_srgb(pixel.rgb);
    if (DITHER) pixel.rgb += dither(gl_FragCoord.xy);
}
