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
#if BACKDROP && !LAYERS
#include "lib/visibility.glsl"
#endif

#if LAYERS
#include "inspect/layers.glsl"
#elif EXPLAIN
#include "oit/tile.glsl"
#include "inspect/records.glsl"
#else
layout(location = 0) out vec4 color;
#endif

#if BACKDROP && !LAYERS
// The light that the scene's lamps add to a point of the photograph, as a Lambertian surface.
vec3 light_on_backdrop(ivec2 pixel, vec3 offset, vec3 to_eye) {
    // Measured depths are noisy, so the normal is the mean of several wide estimates.
    vec3 normal = vec3(0.0), sum = vec3(0.0);
    int reach = max(textureSize(backdrop, 0).y / 256, 1);
    for (int i = 1; i <= 4; i++) normal += backdrop_normal(pixel, i * reach);
    normal = unit(normal);
    Visibility visibility = visibility_on_surface(offset, normal, to_eye, 0.0, vec2(pixel));
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 l, intensity = incident(i, offset, visibility, l);
        sum += intensity * max(dot(normal, l), 0.0) * light_color(i);
    }
    return backdrop_is_at_far(pixel) ? vec3(0.0) : sum;
}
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
#if !LAYERS
    if (LIT_BACKDROP) S.rgb *= 1.0 + light_on_backdrop(pixel, offset, -ray.direction);
#endif
#endif
    Fog fog = fog_along(ray, offset);
    vec4 fogged = vec4(min(fog.T * S.rgb + fog.L, 65504.0), S.a);

#if LAYERS && BACKDROP
    write_layers(vec2(backdrop_depth(pixel), ray.distance), fog.T, backdrop_normal(pixel, 1), 0);
#elif LAYERS
    write_layers(vec2(uintBitsToFloat(INFINITY_BITS)), fog.T, vec3(0.0), 0);
#elif EXPLAIN
    Record record = new_record(RECORD_BACKGROUND, S, fog, ray.distance, fogged);
    record.z = z;
    add_record(record);
#else
    color = fogged;
    if (UNTONED_BACKDROP) color.a = 1.0 - grey(fog.T);
    if (ENCODE) color.rgb = encode_srgb(saturate(color.rgb));
    if (GAMMA && DITHER) color.rgb += dither(gl_FragCoord.xy);
#endif
}
