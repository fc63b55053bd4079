// Reads the shadow maps. Each function gives 1 in light and 0 in shadow.

#extension GL_EXT_control_flow_attributes : require

layout(set = SET_VIEW, binding = VIEW_SHADOW_MAPS) uniform sampler2D shadow_maps[SHADOW_MAP_COUNT];

// A macro, because indexing samplers by anything but a constant is an optional feature.
#define SHADOW_MAP(light) shadow_maps[SHADOW_COUNT > light ? light : 0]

#include "lib/light_space.glsl"

// The depths of the texel `first` and the three after it: (0, 0), (1, 0), (0, 1) and (1, 1).
vec4 depths_from(sampler2D map, float inverse_side, vec2 first) {
    return textureGather(map, (first + 1.0) * inverse_side).wzxy;
}

// Beyond the last caster, depth stays just above that of an empty texel.
vec4 is_lit(vec4 stored, vec4 depth) {
    return step(stored, clamp(depth, 1e-7, 1.0));
}

float shadow_in_air(sampler2D map, int light, vec4 clip) {
    MapPlace place = place_in_map(light, clip);
    vec2 first = floor(place.at.xy), part = place.at.xy - first;
    vec4 lit = is_lit(depths_from(map, view.shadows[light].inverse_side, first), place.at.zzzz);
    vec2 columns = mix(lit.xy, lit.zw, part.y);
    return place.inside ? mix(columns.x, columns.y, part.x) : 1.0;
}

// A surface, as a plane in a map.
struct Receiver {
    vec3 at;
    vec2 slope; // of its depth, for each texel
    float inverse_side;
};

// How much nearer the light its plane is at four texels.
vec4 plane_from(Receiver receiver, vec2 first) {
    vec2 slope = receiver.slope;
    return dot(slope, first - receiver.at.xy) + vec4(0.0, slope.x, slope.y, slope.x + slope.y);
}

// Which of four texels hold nothing nearer than the receiver. Where its plane falls away, its own
// depth counts, so that a lit wall beside it does not shade it.
vec4 lit_from(sampler2D map, Receiver receiver, vec2 first) {
    return is_lit(depths_from(map, receiver.inverse_side, first), receiver.at.z + max(plane_from(receiver, first), 0.0));
}

// The cubic B-spline's weights of four texels, `part` of the way from the second to the third.
vec4 b_spline(float part) {
    float rest = 1.0 - part;
    vec2 cubes = vec2(rest * rest * rest, part * part * part) / 6.0;
    vec2 inner = 2.0 / 3.0 - vec2(part * part, rest * rest) + 3.0 * cubes.yx;
    return vec4(cubes.x, inner, cubes.y);
}

// Percentage-closer filtering (Reeves et al. 1987), over four texels by four.
//
// An edge that runs nearly along the texels is a staircase with steps far longer than that. So, much
// as FXAA does, a second filter reaches far along the edge, and may move it by about half a texel.
float pcf(sampler2D map, Receiver receiver, bool is_needed) {
    vec2 first = floor(receiver.at.xy), part = receiver.at.xy - first;
    vec4 across = b_spline(part.x), down = b_spline(part.y);
    float lit = 0.0;
    vec2 gradient = vec2(0.0);
    [[dont_unroll]] for (int tap = 0; tap < 4 && is_needed; tap++) {
        vec2 side = vec2(tap & 1, tap >> 1) * 2.0 - 1.0;
        vec2 x = side.x < 0.0 ? across.xy : across.zw, y = side.y < 0.0 ? down.xy : down.zw;
        vec4 texels = lit_from(map, receiver, first + side);
        lit += dot(texels, x.xyxy * y.xxyy);
        gradient += side * vec2(dot(texels, y.xxyy), dot(texels, x.xyxy));
    }

    gradient = abs(gradient);
    bool is_upright = gradient.x > gradient.y;
    float alignment = saturate(3.0 - 3.5 * min(gradient.x, gradient.y) / max(max(gradient.x, gradient.y), 1e-6));
    vec4 weights = is_upright ? across : down;
    float along = is_upright ? part.y : part.x, smoothed = 0.0;
    bool is_edge = lit > 1e-5 && lit < 0.99999;
    [[dont_unroll]] for (int tap = 0; tap < 14 && is_edge; tap++) {
        vec2 shift = vec2((tap & ~1) - 6, (tap & 1) * 2 - 1);
        vec2 tent = max(7.0 - abs(shift.x + vec2(0.0, 1.0) - along), 0.0) / 49.0;
        vec2 spline = shift.y < 0.0 ? weights.xy : weights.zw;
        vec4 texels = lit_from(map, receiver, first + (is_upright ? shift.yx : shift));
        smoothed += dot(is_upright ? texels.xzyw : texels, tent.xyxy * spline.xxyy);
    }
    float most = is_edge ? alignment * sqrt(lit * (1.0 - lit)) : 0.0;
    return clamp(smoothed, lit - most, lit + most);
}

// Bias and filtering let light in under the foot of a thin wall. A wall rises from its foot, so
// look for a caster some way above the surface, and follow its plane down. If that passes by the
// point, and the eye is on its dark side, then so is the point. All vectors are a texel long.
bool is_behind_a_wall(sampler2D map, Receiver receiver, vec3 normal, vec3 to_light, vec3 to_eye, float facing) {
    float widest_leak = min(4.0 + 3.0 / facing, 24.0);
    // Where two walls meet, four texels make no plane, and another height may do better.
    bool is_behind = false, is_unsure = true;
    [[dont_unroll]] for (float rise = 6.0; rise < 20.0 && is_unsure; rise *= 2.0) {
        vec3 above = receiver.at + rise * normal;
        vec2 first = floor(above.xy);
        vec4 stored = depths_from(map, receiver.inverse_side, first);
        vec2 slope = stored.yz - stored.x;
        vec4 heights = (stored - plane_from(receiver, first) - receiver.at.z) * (facing / to_light.z);
        bool all_rise = all(greaterThan(heights, vec4(1.0)));

        // The casters were drawn with a bias of one texel's slope.
        float wall = stored.x + max(abs(slope.x), abs(slope.y)) + dot(slope, receiver.at.xy - first);
        float depth_of_a_texel = length(vec3(slope, to_light.z));
        float behind = (wall - receiver.at.z) / depth_of_a_texel;
        bool is_plane = abs(stored.w - stored.x - slope.x - slope.y) < 0.1 * depth_of_a_texel;
        bool passes_by = is_plane && behind > -0.5 && behind < widest_leak && depth_of_a_texel < 16.0 * to_light.z;
        is_behind = all_rise && passes_by && to_eye.z < dot(slope, to_eye.xy);

        // A curved caster turns away before it gets there.
        vec2 foot = floor(receiver.at.xy + 2.0 * normal.xy);
        vec4 expected = stored.x + plane_from(Receiver(vec3(first, 0.0), slope, 0.0), foot) - 0.1 * depth_of_a_texel;
        is_behind = is_behind && any(greaterThan(depths_from(map, receiver.inverse_side, foot), expected));
        is_unsure = !is_behind && any(greaterThan(heights, vec4(1.0)));
    }
    return is_behind;
}

float shadow_on_surface(sampler2D map, int light, vec3 point, vec3 normal, vec3 to_eye) {
    mat4 map_from_offset = view.shadows[light].map_from_offset;
    vec4 clip = map_from_offset * vec4(point, 1.0);
    MapPlace place = place_in_map(light, clip);
    if (is_cube(light)) {
        vec2 face;
        map_from_offset = cube_face(light, clip.xyz, face) * map_from_offset;
        clip = map_from_offset * vec4(point, 1.0);
    }
    vec3 toward;
    attenuation(light, point, toward);
    float facing = dot(normal, toward);

    // From a step of one texel's length in the world to a step in the map.
    mat3 steps;
    for (int axis = 0; axis < 3; axis++) {
        vec4 moved = map_from_offset[axis] * place.texel;
        if (LOCAL_LIGHTS) moved.xyz = (moved.xyz - clip.xyz * (moved.w / clip.w)) / clip.w;
        steps[axis] = moved.xyz * vec3(place.scale, 1.0);
    }
    vec3 tangent = unit(cross(normal, abs(normal.x) < 0.7 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    vec3 plane = cross(steps * tangent, steps * cross(normal, tangent));
    Receiver receiver = Receiver(place.at, -plane.xy / plane.z, view.shadows[light].inverse_side);

    // A normal offset: step off the surface, whose facets may lie above its smooth normal's plane.
    Receiver lifted = receiver;
    lifted.at += steps * (normal * (1.5 * sqrt(saturate(1.0 - facing * facing))) + toward * 0.7);
    bool is_needed = place.inside && facing > 1e-4;
    float lit = pcf(map, lifted, is_needed);
    if (lit > 0.0 && is_behind_a_wall(map, receiver, steps * normal, steps * toward, steps * to_eye, facing)) lit = 0.0;
    // A surface that is turned from the light shades itself.
    return is_needed ? lit : facing > 1e-4 ? 1.0 : 0.0;
}
