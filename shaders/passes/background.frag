#version 450
// Draws the background colour or the skybox, fogged as a surface at the distance `far`. BACKDROP draws a photograph
// with its own depths instead. LAYERS and EXPLAIN write the outputs of the passes of those names.
// switches: BACKDROP LAYERS EXPLAIN

#if LAYERS && EXPLAIN
#error never used
#endif

#include "lib/view.glsl"
#include "lib/color_space.glsl"
#if BACKDROP
#include "lib/backdrop.glsl"
#include "lib/depth.glsl"
#define IS_AT_FAR backdrop_is_at_far(ivec2(gl_FragCoord.xy))
#else
#define IS_AT_FAR true
#endif
#include "lib/lights.glsl"
#include "lib/fog.glsl"
#include "lib/atmosphere.glsl"
#include "lib/environment.glsl"

#if LAYERS
#include "inspect/layers.glsl"
#elif EXPLAIN
#include "oit/tile.glsl"
#include "inspect/records.glsl"
#else
layout(location = 0) out vec4 color;
#endif

void main() {
    Ray ray = ray_through(gl_FragCoord.xy * view.inverse_size);
    vec3 offset = ray.origin + ray.distance * ray.direction;
    vec4 S = view.background;
    float z = 0.0;
    if (SKYBOX) S.rgb = view.environment_scale * sample_atlas(base_level_texel(panorama_uv(ray.direction))).rgb;
#if BACKDROP
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    S.rgb = backdrop_color(pixel);
    offset = backdrop_offset(pixel);
    ray = ray_to(offset);
    gl_FragDepth = z = z_at(backdrop_depth(pixel));
#endif
    Fog fog = fog_along(ray, offset);
    vec4 fogged = vec4(min(fog.T * S.rgb + fog.L, 65504.0), S.a);

#if LAYERS && BACKDROP
    write_layers(vec2(backdrop_depth(pixel), ray.distance), fog.T, backdrop_normal(pixel), 0);
#elif LAYERS
    write_layers(vec2(uintBitsToFloat(INFINITY_BITS)), fog.T, vec3(0.0), 0);
#elif EXPLAIN
    Record record = new_record(RECORD_BACKGROUND, S, fog, ray.distance, fogged);
    record.z = z;
    add_record(record);
#else
    color = fogged;
    if (ENCODE) color.rgb = encode_srgb(saturate(color.rgb));
    if (GAMMA && DITHER) color.rgb += dither(gl_FragCoord.xy);
#endif
}
