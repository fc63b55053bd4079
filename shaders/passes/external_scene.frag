#version 450
// Copies the caller's colour and depth into the view's attachments, and applies fog. With MSAA it runs per sample.
// switches: MSAA

#include "lib/view.glsl"

// True where the caller's depth buffer still holds its clear value.
bool is_background;
#define IS_BACKGROUND is_background
#define IS_AT_FAR is_background

#include "lib/color_space.glsl"
#include "lib/depth.glsl"
#include "lib/lights.glsl"
#include "lib/fog.glsl"
#include "lib/atmosphere.glsl"

#if MSAA
#define Attachment sampler2DMS
#define SAMPLE_OR_LEVEL gl_SampleID
#else
#define Attachment sampler2D
#define SAMPLE_OR_LEVEL 0
#endif
layout(set = SET_DRAW, binding = DRAW_EXTERNAL_COLOR) uniform Attachment external_color;
layout(set = SET_DRAW, binding = DRAW_EXTERNAL_DEPTH) uniform Attachment external_depth;

layout(location = 0) out vec4 color;

void main() {
    vec3 S = clamp(texelFetch(external_color, ivec2(gl_FragCoord.xy), SAMPLE_OR_LEVEL).rgb, 0.0, 65504.0);
    if (!GAMMA && EXTERNAL_COLOR == EXTERNAL_UNORM) S = decode_srgb(S);
    if (GAMMA && EXTERNAL_COLOR != EXTERNAL_UNORM) S = encode_srgb(saturate(S));

    // The caller's z maps to this view's z by an offset and a scale.
    float cleared_z = view.external_depth.x, far_z = view.external_depth.y, scale = view.external_depth.z, precision_of_z = view.external_depth.w;
    float external_z = texelFetch(external_depth, ivec2(gl_FragCoord.xy), SAMPLE_OR_LEVEL).r;
    float z = saturate((external_z - far_z) * scale);
    is_background = external_z == cleared_z;
    // Push the depth back slightly, so that coplanar surfaces are drawn over the caller's.
    gl_FragDepth = max(z * (1.0 - DEPTH_EPSILON) - precision_of_z, 0.0);

    Ray ray = ray_through(gl_FragCoord.xy * view.inverse_size);
    if (!is_background) ray.distance = linear_depth(z) / dot(ray.direction, view.forward);
    vec3 offset = ray.origin + ray.distance * ray.direction;
    ray.distance = max(ray.distance, 0.0);
    Fog fog = fog_along(ray, offset);
    color = vec4(min(fog.T * S + fog.L, 65504.0), 1.0);
    if (GAMMA && DITHER) color.rgb += dither(gl_FragCoord.xy);
}
