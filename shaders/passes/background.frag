#version 450
// The background behind height fog, volumes and lit fog: a surface at the distance `far`.
// switches: SHADOWS

#include "lib/view.glsl"
#include "lib/lights.glsl"
#include "lib/fog.glsl"
#include "lib/atmosphere.glsl"
#include "lib/color_space.glsl"

layout(location = 0) out vec4 color;

void main() {
    Ray ray = ray_through(gl_FragCoord.xy * view.inverse_size);
    Fog fog = fog_along(ray, ray.origin + ray.distance * ray.direction);
    color = vec4(min(fog.T * view.background.rgb + fog.L, 65504.0), view.background.a);
    if (ENCODE) color.rgb = encode_srgb(saturate(color.rgb));
    if (GAMMA && DITHER) color.rgb += dither(gl_FragCoord.xy);
}
