#version 450
// Walks each tile's list from near to far, and composites the splats that lie before a pixel's nearest opaque sample. It stops
// when the pixels are opaque. A thread takes a block of pixels, so that they share the cost of fetching a splat.
//
// For a light's tint map, it sums up the splats as two thin layers: those that stop the first half of the light, and the rest.
// The "colour" is then each layer's z, weighted by the light that is stopped there.

#extension GL_EXT_control_flow_attributes : require

#include "lib/specialization.glsl"
#include "splats/lists.glsl"

layout(local_size_x = SPLAT_GROUP) in;
layout(set = SET_PASS, binding = PASS_GRID, rgba32ui) uniform restrict uimage2D front;

// Matches src/render/splats/pass.rs.
layout(push_constant) uniform CompositeConstants {
    ivec2 corner; // of the view in the image
    ivec2 size;
    uint round;   // a long list takes several dispatches
} pushed;

const int PIXELS = SPLAT_BLOCK_WIDTH * SPLAT_BLOCK_HEIGHT;
#define IN_BLOCK(i) ivec2((i) % SPLAT_BLOCK_WIDTH, (i) / SPLAT_BLOCK_WIDTH)

// `z_range` is that of the splats that show at the pixel.
vec4 add_behind(vec4 run, Projected splat, vec2 corner, vec2 in_block, vec2 z_range) {
    bool shows = (!HIDES_SPLATS || splat.z >= z_range.y) && (!PEELED || splat.z < z_range.x);
    float stopped = shows ? run.a * alpha_at(splat, corner - splat.centre + in_block) : 0.0;
    float early = clamp(run.a - 0.5, 0.0, stopped);
    return run + (SEEN_BY_LIGHT ? vec4(early * splat.z, (stopped - early) * splat.z, 0.0, -stopped) : stopped * vec4(splat.color, -1.0));
}

void main() {
    // A workgroup is 8 by 8 blocks, in the order of a Z curve, so that neighbouring threads share a tile.
    int thread = int(gl_LocalInvocationIndex);
    ivec2 block = 8 * ivec2(gl_WorkGroupID.xy) + ivec2(thread >> 1 & 1 | thread >> 2 & 2 | thread >> 3 & 4, thread & 1 | thread >> 1 & 2 | thread >> 2 & 4);
    ivec2 first = ivec2(SPLAT_BLOCK_WIDTH * block.x, SPLAT_BLOCK_HEIGHT * block.y);
    if (any(greaterThanEqual(first, pushed.size))) return;
    uvec2 list = list_at(first);
    list.x += pushed.round * SPLATS_PER_ROUND;
    list.y = min(list.y, list.x + SPLATS_PER_ROUND);
    if (pushed.round > 0 && list.x >= list.y) return;

#define PIXEL(i) min(first + IN_BLOCK(i), pushed.size - 1)
    vec4 runs[PIXELS];
    vec2 z_ranges[PIXELS];
    float last_z = 2.0, farthest = 1.0, clearest = 0.0;
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        runs[i] = vec4(0.0, 0.0, 0.0, 1.0);
        z_ranges[i] = vec2(peeling_z(PIXEL(i)), 0.0);
        for (int s = 0; s < SAMPLES && HIDES_SPLATS; s++) z_ranges[i].y = max(z_ranges[i].y, hiding_z(PIXEL(i), s));
        if (RESUMES) {
            uvec4 saved = imageLoad(front, pushed.corner + PIXEL(i));
            runs[i] = SEEN_BY_LIGHT ? uintBitsToFloat(saved) : unpack_encoded(saved.xy, 1.0);
            last_z = uintBitsToFloat(saved.z);
        }
        farthest = min(farthest, z_ranges[i].y);
        clearest = max(clearest, runs[i].a);
    }

    // Splats are fetched in pairs, so that the waits for memory overlap.
    for (uint entry = list.x; entry < list.y && clearest > MIN_TRANSMITTANCE; entry += 2) {
        ivec2 places[2] = ivec2[](place_of_entry(entry), place_of_entry(min(entry + 1, list.y - 1)));
        Projected pair[2] = Projected[](splat_at(places[0]), splat_at(places[1]));
        if (entry + 1 == list.y) pair[1].opacity = 0.0;
        last_z = pair[1].z;
        clearest = 0.0;
        [[unroll]] for (int i = 0; i < PIXELS; i++) {
            vec2 in_block = vec2(IN_BLOCK(i)), corner = vec2(first) + 0.5;
            runs[i] = add_behind(add_behind(runs[i], pair[0], corner, in_block, z_ranges[i]), pair[1], corner, in_block, z_ranges[i]);
            clearest = max(clearest, runs[i].a);
        }
        if (last_z < farthest) clearest = 0.0;
    }

    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        ivec2 pixel = first + IN_BLOCK(i);
        uvec4 words = uvec4(pack_encoded(runs[i], 1.0), floatBitsToUint(vec2(last_z, z_ranges[i].y)));
        if (pixel == PIXEL(i)) imageStore(front, pushed.corner + pixel, SEEN_BY_LIGHT ? floatBitsToUint(runs[i]) : words);
    }
}
