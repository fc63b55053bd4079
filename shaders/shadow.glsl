// Reads the shadow maps. Each function gives 1 in light and 0 in shadow, for up to four lights.

#extension GL_EXT_control_flow_attributes : require

layout(set = SET_SHADOWS, binding = 0) uniform sampler2DShadow shadow_map_0;
layout(set = SET_SHADOWS, binding = 1) uniform sampler2DShadow shadow_map_1;
layout(set = SET_SHADOWS, binding = 2) uniform sampler2DShadow shadow_map_2;
layout(set = SET_SHADOWS, binding = 3) uniform sampler2DShadow shadow_map_3;

// From the light's clip space to the map's texture coordinates and depth. `inside` is false where it
// says nothing, which is beside every caster. `texel` is the size of a texel there, in world units.
vec3 place_in_map(int light, vec4 clip, out bool inside, out float texel) {
    if (!LOCAL_LIGHTS) clip.w = 1.0;
    vec3 place = clip.xyz * (1.0 / max(clip.w, 1e-20));
    inside = max(abs(place.x), abs(place.y)) < 1.0;
    texel = view.shadows[light].texel * clip.w;
    vec2 uv = place.xy * 0.5 + 0.5;

    if (CASCADED && !is_local(light)) {
        // The image holds four cascades, two by two. Take the finest that has the point well inside.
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

float light_in_air(sampler2DShadow map, int light, vec4 clip) {
    bool inside;
    float texel;
    vec3 place = place_in_map(light, clip, inside, texel);
    return inside ? textureLod(map, place, 0.0) : 1.0;
}

float light_on_surface(sampler2DShadow map, int light, vec3 point, vec3 normal) {
    bool inside;
    float texel;
    mat4 map_from_offset = view.shadows[light].map_from_offset;
    place_in_map(light, map_from_offset * vec4(point, 1.0), inside, texel);

    // Step off the surface just far enough that the filter's texels pass under the point.
    vec3 toward;
    arriving(light, point, toward);
    float facing = dot(normal, toward);
    float tilt = sqrt(saturate(1.0 - facing * facing));
    point += texel * (normal * (1.5 * tilt) + toward * 0.7);

    // Four bilinear comparisons make a tent of three texels a side. A surface that is turned from
    // the light shades itself. Only a loop lets lavapipe skip work.
    vec3 place = place_in_map(light, map_from_offset * vec4(point, 1.0), inside, texel);
    vec2 step = vec2(0.5 * view.shadows[light].inverse_side);
    bool needed = inside && facing > 0.0;
    float sum = 0.0;
    int tap = 0;
    [[dont_unroll]] do {
        sum += textureLod(map, place + vec3(step, 0.0), 0.0);
        step = vec2(-step.y, step.x);
    } while (needed && ++tap < 4);
    return needed ? sum * 0.25 : facing > 0.0 ? 1.0 : 0.0;
}

// Written out, because indexing samplers by a variable is an optional feature.
vec4 lights_in_air(mat4 clips) {
    vec4 lit = vec4(1.0);
    if (SHADOW_COUNT > 0) lit.x = light_in_air(shadow_map_0, 0, clips[0]);
    if (SHADOW_COUNT > 1) lit.y = light_in_air(shadow_map_1, 1, clips[1]);
    if (SHADOW_COUNT > 2) lit.z = light_in_air(shadow_map_2, 2, clips[2]);
    if (SHADOW_COUNT > 3) lit.w = light_in_air(shadow_map_3, 3, clips[3]);
    return lit;
}

vec4 lights_on_surface(vec3 point, vec3 normal) {
    vec4 lit = vec4(1.0);
    if (SHADOW_COUNT > 0) lit.x = light_on_surface(shadow_map_0, 0, point, normal);
    if (SHADOW_COUNT > 1) lit.y = light_on_surface(shadow_map_1, 1, point, normal);
    if (SHADOW_COUNT > 2) lit.z = light_on_surface(shadow_map_2, 2, point, normal);
    if (SHADOW_COUNT > 3) lit.w = light_on_surface(shadow_map_3, 3, point, normal);
    return lit;
}
