#version 450
// A shadow catcher: a black plane whose alpha is the fraction of its incident light that is occluded.
// switches: EXPLAIN

#include "lib/view.glsl"
#include "lib/lights.glsl"
#include "lib/fog.glsl"
#include "lib/atmosphere.glsl"
#include "lib/visibility.glsl"
#include "lib/environment.glsl"
#include "lib/occlusion.glsl"
#include "lib/peeling.glsl"

#if EXPLAIN
#include "oit/tile.glsl"
#include "inspect/records.glsl"
#else
layout(location = 0) out vec4 color;
#endif

void main() {
    Ray ray = ray_through(gl_FragCoord.xy * view.inverse_size);
    vec3 offset = ray.origin + ray.direction * (view.ground_height - height_of(ray.origin)) / min(height_of(ray.direction), -1e-9);
    Visibility visibility = ALL_VISIBLE;
    visibility = visibility_on_surface(offset, UP, -ray.direction, 0.0, gl_FragCoord.xy);
#if !EXPLAIN
    peel(gl_FragCoord.z);
#endif

    float total = view.ambient_luminance, blocked = 0.0;
    if (ENVIRONMENT) {
        vec3 light = irradiance(UP);
        total += luminance(light);
        blocked += luminance(light * (1.0 - occlusion_at(offset, UP, true, UNOCCLUDED).diffuse));
    }
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 l;
        float unblocked = attenuation(i, offset, l);
        vec3 light = light_color(i) * max(height_of(l), 0.0);
        total += luminance(light) * unblocked;
        blocked += luminance(light * (unblocked - incident(i, offset, visibility, l)));
    }
    float a = view.ground_opacity * saturate(blocked / max(total, 1e-30));
    Fog fog = fog_along(ray_to(offset), offset);
    vec4 source = a * vec4(fog.L, 1.0);
#if EXPLAIN
    Record record = new_record(RECORD_GROUND, vec4(vec3(0.0), a), fog, ray_to(offset).distance, source);
    take_rasterised_depth(record);
    if (!is_peeled(gl_FragCoord.z)) add_record(record);
#else
    color = source;
#endif
}
