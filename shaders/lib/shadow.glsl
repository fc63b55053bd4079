// Reads the shadow maps. Each function gives 1 in light and 0 in shadow, for up to four lights.

#include "quirks/loop_shadow_taps.glsl"

layout(set = SET_VIEW, binding = VIEW_SHADOW_MAPS) uniform sampler2DShadow shadow_maps[SHADOW_COUNT];

// A macro, because indexing samplers by anything but a constant is an optional feature.
#define SHADOW_MAP(light) shadow_maps[SHADOW_COUNT > light ? light : 0]

// From the light's clip space to the map's texture coordinates and depth. `inside` is false where it
// says nothing, which is beside every caster. `texel` is the size of a texel there, in world units.
vec3 place_in_map(int light, vec4 clip, out bool inside, out float texel) {
    if (!LOCAL_LIGHTS) clip.w = 1.0;
    vec3 place = clip.xyz * (1.0 / max(clip.w, 1e-20));
    inside = max(abs(place.x), abs(place.y)) < 1.0;
    texel = view.shadows[light].texel * clip.w;
    vec2 uv = place.xy * 0.5 + 0.5;

    if (CASCADED && view.shadows[light].is_cascaded != 0) {
        // Cascaded shadow maps: the image holds four, two by two. Take the finest that has the point well inside.
        float edge = 1.0 - 16.0 * view.shadows[light].inverse_side;
        inside = false;
        for (int i = 0; i < CASCADES; i++) {
            vec4 cascade = view.shadows[light].cascades[i];
            vec2 within = place.xy * cascade.xy + cascade.zw;
            if (max(abs(within.x), abs(within.y)) < edge) {
                inside = true;
                uv = within * 0.25 + vec2(i % 2, i / 2) * 0.5 + 0.25;
                texel = view.shadows[light].texel / min(cascade.x, cascade.y);
            }
        }
    }
    // Beyond the last caster, depth stays just above that of an empty texel.
    return vec3(uv, clamp(place.z, 1e-7, 1.0));
}

float shadow_in_air(sampler2DShadow map, int light, vec4 clip) {
    bool inside;
    float texel;
    vec3 place = place_in_map(light, clip, inside, texel);
    return inside ? textureLod(map, place, 0.0) : 1.0;
}

// Percentage-closer filtering (Reeves et al. 1987). Four bilinear comparisons, `step` from the
// middle, make a tent of three texels a side.
float pcf(sampler2DShadow map, vec3 place, vec2 step) {
    float sum = 0.0;
    for (int tap = 0; tap < 4; tap++) {
        sum += textureLod(map, place + vec3(step, 0.0), 0.0);
        step = vec2(-step.y, step.x);
    }
    return sum * 0.25;
}

float shadow_on_surface(sampler2DShadow map, int light, vec3 point, vec3 normal) {
    bool inside;
    float texel;
    mat4 map_from_offset = view.shadows[light].map_from_offset;
    place_in_map(light, map_from_offset * vec4(point, 1.0), inside, texel);

    // A normal offset: step off the surface just far enough that the filter's texels pass under the point.
    vec3 toward;
    attenuation(light, point, toward);
    float facing = dot(normal, toward);
    float tilt = sqrt(saturate(1.0 - facing * facing));
    point += texel * (normal * (1.5 * tilt) + toward * 0.7);

    vec3 place = place_in_map(light, map_from_offset * vec4(point, 1.0), inside, texel);
    vec2 step = vec2(0.5 * view.shadows[light].inverse_side);
    bool needed = inside && facing > 0.0;
    float lit = QUIRK_LOOP_SHADOW_TAPS ? pcf_if(needed, map, place, step) : pcf(map, place, step);
    // A surface that is turned from the light shades itself.
    return needed ? lit : facing > 0.0 ? 1.0 : 0.0;
}

vec4 shadows_in_air(mat4 clips) {
    vec4 lit = vec4(1.0);
    if (SHADOW_COUNT > 0) lit.x = shadow_in_air(SHADOW_MAP(0), 0, clips[0]);
    if (SHADOW_COUNT > 1) lit.y = shadow_in_air(SHADOW_MAP(1), 1, clips[1]);
    if (SHADOW_COUNT > 2) lit.z = shadow_in_air(SHADOW_MAP(2), 2, clips[2]);
    if (SHADOW_COUNT > 3) lit.w = shadow_in_air(SHADOW_MAP(3), 3, clips[3]);
    return lit;
}

vec4 shadows_on_surface(vec3 point, vec3 normal) {
    vec4 lit = vec4(1.0);
    if (SHADOW_COUNT > 0) lit.x = shadow_on_surface(SHADOW_MAP(0), 0, point, normal);
    if (SHADOW_COUNT > 1) lit.y = shadow_on_surface(SHADOW_MAP(1), 1, point, normal);
    if (SHADOW_COUNT > 2) lit.z = shadow_on_surface(SHADOW_MAP(2), 2, point, normal);
    if (SHADOW_COUNT > 3) lit.w = shadow_on_surface(SHADOW_MAP(3), 3, point, normal);
    return lit;
}
