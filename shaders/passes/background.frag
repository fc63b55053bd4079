#version 450
// The environment, or the background behind height fog, volumes and lit fog: a surface at the distance `far`.
// switches: SHADOWS SKYBOX

#define BACKGROUND
#include "lib/view.glsl"
#include "lib/lights.glsl"
#include "lib/fog.glsl"
#include "lib/atmosphere.glsl"
#include "lib/color_space.glsl"
#if SKYBOX
#include "lib/environment.glsl"
#endif

layout(location = 0) out vec4 color;

void main() {
    Ray ray = ray_through(gl_FragCoord.xy * view.inverse_size);
    Fog fog = fog_along(ray, ray.origin + ray.distance * ray.direction);
    color = view.background;
#if SKYBOX
    color.rgb = view.environment_scale * sharp_level(panorama_uv(ray.direction));
#endif
    color.rgb = min(fog.T * color.rgb + fog.L, 65504.0);
    if (ENCODE) color.rgb = encode_srgb(saturate(color.rgb));
    if (GAMMA && DITHER) color.rgb += dither(gl_FragCoord.xy);
}
