#version 450
// A shadow catcher: black, with the share of its light that is blocked as its alpha.
// switches: SHADOWS

#include "lib/view.glsl"
#include "lib/lights.glsl"
#include "lib/fog.glsl"
#include "lib/atmosphere.glsl"
#if SHADOWS
#include "lib/shadow.glsl"
#endif
#include "lib/environment.glsl"
#include "lib/occlusion.glsl"
#include "lib/peeling.glsl"

layout(location = 0) out vec4 color;

void main() {
    const vec3 UP = vec3(0.0, 1.0, 0.0);
    Ray ray = ray_through(gl_FragCoord.xy * view.inverse_size);
    vec3 offset = ray.origin + ray.direction * (view.ground_height - ray.origin.y) / min(ray.direction.y, -1e-9);
    vec4 visibility = vec4(1.0);
#if SHADOWS
    visibility = shadows_on_surface(offset, UP, -ray.direction);
#endif
    peel(gl_FragCoord.z);

    float all = view.ambient_luminance, blocked = 0.0;
    if (ENVIRONMENT) {
        vec3 light = irradiance(UP);
        all += luminance(light);
        blocked += luminance(light * (1.0 - occlusion_at(offset, UP, OPEN).diffuse));
    }
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 l;
        float light = attenuation(i, offset, l) * luminance(light_color(i));
        light *= max(l.y, 0.0);
        all += light;
        blocked += light * (1.0 - visibility_of(visibility, i));
    }
    color = view.ground_opacity * saturate(blocked / max(all, 1e-30)) * vec4(fog_along(ray_to(offset), offset).L, 1.0);
}
