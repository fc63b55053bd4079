// Samples the shadow maps. Each visibility is 1 in light and 0 in shadow.

#extension GL_EXT_control_flow_attributes : require

layout(set = SET_VIEW, binding = VIEW_SHADOW_MAPS) uniform sampler2D shadow_maps[SHADOW_MAP_COUNT];

// A macro, because indexing samplers by anything but a constant is an optional feature.
#define SHADOW_MAP(light) shadow_maps[SHADOW_COUNT > light ? light : 0]

#include "lib/light_space.glsl"

// Gathers the depths of the 2x2 texels at `first`, in the order (0, 0), (1, 0), (0, 1), (1, 1).
vec4 gather_depths(sampler2D map, float inverse_side, vec2 first) {
    return textureGather(map, (first + 1.0) * inverse_side).wzxy;
}

// The clamp keeps a receiver beyond the far plane just in front of empty texels, whose depth is 0.
vec4 is_lit(vec4 stored, vec4 depth) {
    return step(stored, clamp(depth, 1e-7, 1.0));
}

float shadow_bilinear(sampler2D map, int light, vec4 clip) {
    ShadowCoord coord = shadow_coord_from_clip(light, clip);
    vec2 first = floor(coord.at.xy), fraction = coord.at.xy - first;
    vec4 lit = is_lit(gather_depths(map, view.shadows[light].inverse_side, first), coord.at.zzzz);
    vec2 columns = mix(lit.xy, lit.zw, fraction.y);
    return coord.inside ? mix(columns.x, columns.y, fraction.x) : 1.0;
}

// The receiver's plane in shadow map space, for receiver-plane depth bias.
struct Receiver {
    vec3 at;
    vec2 slope; // the change in depth per texel
    float inverse_side;
};

// Returns the plane's depth at the 2x2 texels at `first`, relative to the receiver's depth.
vec4 plane_offsets(Receiver receiver, vec2 first) {
    vec2 slope = receiver.slope;
    return dot(slope, first - receiver.at.xy) + vec4(0.0, slope.x, slope.y, slope.x + slope.y);
}

// Compares 2x2 texels with the receiver's plane. The plane only ever moves the depth toward the light, so that an
// adjacent lit wall does not shadow the receiver.
vec4 compare_depths(sampler2D map, Receiver receiver, vec2 first) {
    return is_lit(gather_depths(map, receiver.inverse_side, first), receiver.at.z + max(plane_offsets(receiver, first), 0.0));
}

// The cubic B-spline weights of four texels, at `fraction` between the second and the third.
vec4 b_spline(float fraction) {
    float complement = 1.0 - fraction;
    vec2 cubes = vec2(complement * complement * complement, fraction * fraction * fraction) / 6.0;
    vec2 inner = 2.0 / 3.0 - vec2(fraction * fraction, complement * complement) + 3.0 * cubes.yx;
    return vec4(cubes.x, inner, cubes.y);
}

// Percentage-closer filtering (PCF, Reeves et al. 1987) over 4x4 texels.
//
// A nearly axis-aligned shadow edge aliases into steps much longer than that kernel. So, much as in FXAA, a second
// filter runs along the edge, and may move it by about half a texel.
float pcf(sampler2D map, Receiver receiver, bool is_needed) {
    vec2 first = floor(receiver.at.xy), fraction = receiver.at.xy - first;
    vec4 across = b_spline(fraction.x), down = b_spline(fraction.y);
    float lit = 0.0;
    vec2 gradient = vec2(0.0);
    [[dont_unroll]] for (int tap = 0; tap < 4 && is_needed; tap++) {
        vec2 side = vec2(tap & 1, tap >> 1) * 2.0 - 1.0;
        vec2 x = side.x < 0.0 ? across.xy : across.zw, y = side.y < 0.0 ? down.xy : down.zw;
        vec4 texels = compare_depths(map, receiver, first + side);
        lit += dot(texels, x.xyxy * y.xxyy);
        gradient += side * vec2(dot(texels, y.xxyy), dot(texels, x.xyxy));
    }

    gradient = abs(gradient);
    bool is_vertical = gradient.x > gradient.y;
    float alignment = saturate(3.0 - 3.5 * min(gradient.x, gradient.y) / max(max(gradient.x, gradient.y), 1e-6));
    vec4 weights = is_vertical ? across : down;
    float along = is_vertical ? fraction.y : fraction.x, smoothed = 0.0;
    bool is_edge = lit > 1e-5 && lit < 0.99999;
    [[dont_unroll]] for (int tap = 0; tap < 14 && is_edge; tap++) {
        vec2 shift = vec2((tap & ~1) - 6, (tap & 1) * 2 - 1);
        vec2 tent = max(7.0 - abs(shift.x + vec2(0.0, 1.0) - along), 0.0) / 49.0;
        vec2 spline = shift.y < 0.0 ? weights.xy : weights.zw;
        vec4 texels = compare_depths(map, receiver, first + (is_vertical ? shift.yx : shift));
        smoothed += dot(is_vertical ? texels.xzyw : texels, tent.xyxy * spline.xxyy);
    }
    float max_change = is_edge ? alignment * sqrt(lit * (1.0 - lit)) : 0.0;
    return clamp(smoothed, lit - max_change, lit + max_change);
}

// Bias and filtering leak light under the base of a thin wall. To detect that, find a caster above the receiver and
// extrapolate its plane downward. If the plane passes close to the receiver, and the camera is on its unlit side, the
// receiver is in shadow. The vectors are in shadow map space, and one texel long in the world.
bool is_light_leak(sampler2D map, Receiver receiver, vec3 normal, vec3 to_light, vec3 to_eye, float NoL) {
    float widest_leak = min(4.0 + 3.0 / NoL, 24.0);
    // Where two walls meet, the four texels are not coplanar, so try again at a greater height.
    bool is_behind = false, is_unsure = true;
    [[dont_unroll]] for (float rise = 6.0; rise < 20.0 && is_unsure; rise *= 2.0) {
        vec3 above = receiver.at + rise * normal;
        vec2 first = floor(above.xy);
        vec4 stored = gather_depths(map, receiver.inverse_side, first);
        vec2 slope = stored.yz - stored.x;
        vec4 heights = (stored - plane_offsets(receiver, first) - receiver.at.z) * (NoL / to_light.z);
        // An empty texel holds no wall, though it seems to rise above a receiver that lies beyond the far plane.
        bool all_rise = all(greaterThan(heights, vec4(1.0))) && all(greaterThan(stored, vec4(0.0)));

        // Undo the slope-scaled bias of one texel with which the casters were drawn.
        float wall = stored.x + max(abs(slope.x), abs(slope.y)) + dot(slope, receiver.at.xy - first);
        float depth_per_texel = length(vec3(slope, to_light.z));
        float behind = (wall - receiver.at.z) / depth_per_texel;
        bool is_plane = abs(stored.w - stored.x - slope.x - slope.y) < 0.1 * depth_per_texel;
        bool is_near_receiver = is_plane && behind > -0.5 && behind < widest_leak && depth_per_texel < 16.0 * to_light.z;
        is_behind = all_rise && is_near_receiver && to_eye.z < dot(slope, to_eye.xy);

        // Check that the caster really reaches the receiver: a curved one bends away first.
        vec2 foot = floor(receiver.at.xy + 2.0 * normal.xy);
        vec4 expected = stored.x + plane_offsets(Receiver(vec3(first, 0.0), slope, 0.0), foot) - 0.1 * depth_per_texel;
        is_behind = is_behind && any(greaterThan(gather_depths(map, receiver.inverse_side, foot), expected));
        is_unsure = !is_behind && any(greaterThan(heights, vec4(1.0)));
    }
    return is_behind;
}

float shadow_on_surface(sampler2D map, int light, vec3 point, vec3 normal, vec3 to_eye) {
    mat4 map_from_offset = view.shadows[light].map_from_offset;
    vec4 clip = map_from_offset * vec4(point, 1.0);
    ShadowCoord coord = shadow_coord_from_clip(light, clip);
    if (is_cube(light)) {
        vec2 face;
        map_from_offset = cube_face(light, clip.xyz, face) * map_from_offset;
        clip = map_from_offset * vec4(point, 1.0);
    }
    vec3 to_light;
    attenuation(light, point, to_light);
    float NoL = dot(normal, to_light);

    // The Jacobian from world space to shadow map space, scaled to a step of one texel.
    mat3 steps;
    for (int axis = 0; axis < 3; axis++) {
        vec4 moved = map_from_offset[axis] * coord.texel;
        if (LOCAL_LIGHTS) moved.xyz = (moved.xyz - clip.xyz * (moved.w / clip.w)) / clip.w;
        steps[axis] = moved.xyz * vec3(coord.scale, 1.0);
    }
    vec3 tangent = unit(cross(normal, abs(normal.x) < 0.7 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    vec3 plane = cross(steps * tangent, steps * cross(normal, tangent));
    Receiver receiver = Receiver(coord.at, -plane.xy / plane.z, view.shadows[light].inverse_side);

    // Normal-offset bias, because the triangles may rise above the plane of the interpolated normal.
    Receiver biased = receiver;
    biased.at += steps * (normal * (1.5 * sqrt(saturate(1.0 - NoL * NoL))) + to_light * 0.7);
    bool is_needed = coord.inside && NoL > 1e-4;
    float lit = pcf(map, biased, is_needed);
    if (lit > 0.0 && is_light_leak(map, receiver, steps * normal, steps * to_light, steps * to_eye, NoL)) lit = 0.0;
    // A surface that faces away from the light is in shadow.
    return is_needed ? lit : NoL > 1e-4 ? 1.0 : 0.0;
}
