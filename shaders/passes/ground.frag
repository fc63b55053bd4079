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
#include "lib/depth.glsl"
#include "lib/refraction_view.glsl"
#include "lib/ground.glsl"
#include "lib/ground_shadow.glsl"

#if EXPLAIN
#include "oit/tile.glsl"
#include "inspect/records.glsl"
#else
layout(location = 0) out vec4 color;
#endif

void main() {
    Ray ray = ray_through(gl_FragCoord.xy * view.inverse_size);
    vec3 offset = ray.origin + ray.direction * (view.ground_height - height_of(ray.origin)) / min(height_of(ray.direction), -1e-9);
    Visibility visibility = visibility_on_surface(offset, UP, -ray.direction, 0.0, gl_FragCoord.xy);
#if !EXPLAIN
    peel(gl_FragCoord.z);
#endif

    float a = ground_alpha(offset, visibility, occlusion_near(ivec2(gl_FragCoord.xy), offset, UP, true, false, UNOCCLUDED).diffuse);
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
