#version 450
// For the data layers, finds the splat at which a pixel becomes half opaque. With EXPLAIN, records each splat of the pixel.
// switches: EXPLAIN

#define TRACES_RAYS
#include "lib/view.glsl"
#include "lib/fog.glsl"
#include "lib/depth.glsl"
#include "splats/lists.glsl"
#if EXPLAIN
#include "oit/tile.glsl"
#include "oit/depth_words.glsl"
#include "inspect/records.glsl"
#else
#include "inspect/layers.glsl"
#endif

// What project_splats.comp adds with SPLAT_DETAILS.
struct Details {
    vec3 S;
    Fog fog;
    vec3 normal;
    float distance;
    uint rank;
};

Details details_at(ivec2 place) {
    uvec4 first = texelFetch(PROJECTED_SPLATS, place + ivec2(2, 0), 0), second = texelFetch(PROJECTED_SPLATS, place + ivec2(3, 0), 0);
    vec2 blue_and_red = unpackHalf2x16(first.y), blue_and_x = unpackUnorm2x16(second.y);
    Fog fog = Fog(vec3(unpackUnorm2x16(second.x), blue_and_x.x), vec3(blue_and_red.y, unpackHalf2x16(first.z)));
    vec3 normal = 2.0 * vec3(blue_and_x.y, unpackUnorm2x16(second.z)) - 1.0;
    return Details(vec3(unpackHalf2x16(first.x), blue_and_red.x), fog, normal, uintBitsToFloat(second.w), first.w);
}

void main() {
    uvec2 list = list_at(ivec2(gl_FragCoord.xy));
#if EXPLAIN
    for (uint entry = list.y; entry > list.x; entry--) {
        ivec2 place = place_of_entry(entry - 1);
        Projected splat = splat_at(place);
        float alpha = alpha_at(splat, gl_FragCoord.xy - splat.centre);
        if (alpha == 0.0) continue;
        Details details = details_at(place);
        Record record = new_record(RECORD_SPLAT, vec4(details.S, alpha), details.fog, details.distance, vec4(alpha * splat.color, 1.0 - alpha));
        record.z = splat.z;
        record.depth_word = pack_depth(splat.z, vec2(0.0));
        record.rank = details.rank;
        add_record(record);
    }
#else
    ivec2 place = ivec2(0);
    float clear = 1.0;
    for (uint entry = list.x; entry < list.y && clear > 0.5; entry++) {
        place = place_of_entry(entry);
        Projected splat = splat_at(place);
        clear *= 1.0 - alpha_at(splat, gl_FragCoord.xy - splat.centre);
    }
    if (clear > 0.5) discard;
    Details details = details_at(place);
    gl_FragDepth = splat_at(place).z;
    float depth = linear_depth(gl_FragDepth), range = depth / dot(ray_through(gl_FragCoord.xy * view.inverse_size).direction, view.forward);
    write_layers(vec2(depth, range), details.fog.T, details.normal, details.rank + 1);
#endif
}
