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

const int PIXELS = SPLAT_BLOCK * SPLAT_BLOCK;

void main() {
    // A workgroup is 8 by 8 blocks, and each 16 threads in a row make a square.
    int thread = int(gl_LocalInvocationIndex);
    ivec2 block = 8 * ivec2(gl_WorkGroupID.xy) + ivec2(thread & 3 | thread >> 2 & 4, thread >> 2 & 3 | thread >> 3 & 4);
    ivec2 first = SPLAT_BLOCK * block;
    if (any(greaterThanEqual(first, pushed.size))) return;
    uvec2 list = list_at(first);
    list.x += pushed.round * SPLATS_PER_ROUND;
    list.y = min(list.y, list.x + SPLATS_PER_ROUND);
    if (pushed.round > 0 && list.x >= list.y) return;

#define PIXEL(i) min(first + ivec2((i) % SPLAT_BLOCK, (i) / SPLAT_BLOCK), pushed.size - 1)
    vec4 runs[PIXELS];
    vec2 z_ranges[PIXELS];
    float last_z = 2.0, farthest = 1.0, clearest = 0.0;
    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        runs[i] = vec4(0.0, 0.0, 0.0, 1.0);
        z_ranges[i] = vec2(peeling_z(PIXEL(i)), 0.0);
        for (int s = 0; s < SAMPLES && !SEEN_BY_LIGHT; s++) z_ranges[i].y = max(z_ranges[i].y, hiding_z(PIXEL(i), s));
        if (RESUMES) {
            uvec4 saved = imageLoad(front, pushed.corner + PIXEL(i));
            runs[i] = SEEN_BY_LIGHT ? uintBitsToFloat(saved) : vec4(unpackHalf2x16(saved.x), unpackHalf2x16(saved.y));
            last_z = uintBitsToFloat(saved.z);
        }
        farthest = min(farthest, z_ranges[i].y);
        clearest = max(clearest, runs[i].a);
    }

    for (uint entry = list.x; entry < list.y && clearest > MIN_TRANSMITTANCE; entry++) {
        Projected splat = splat_at(place_of_entry(entry));
        last_z = splat.z;
        clearest = 0.0;
        [[unroll]] for (int i = 0; i < PIXELS; i++) {
            bool shows = splat.z >= z_ranges[i].y && (!PEELED || splat.z < z_ranges[i].x);
            float stopped = shows ? runs[i].a * alpha_at(splat, vec2(first) + vec2(i % SPLAT_BLOCK, i / SPLAT_BLOCK) + 0.5) : 0.0;
            float early = clamp(runs[i].a - 0.5, 0.0, stopped);
            runs[i] += SEEN_BY_LIGHT ? vec4(early * splat.z, (stopped - early) * splat.z, 0.0, -stopped) : stopped * vec4(splat.color, -1.0);
            clearest = max(clearest, runs[i].a);
        }
        if (splat.z < farthest) clearest = 0.0;
    }

    [[unroll]] for (int i = 0; i < PIXELS; i++) {
        ivec2 pixel = first + ivec2(i % SPLAT_BLOCK, i / SPLAT_BLOCK);
        uvec4 words = uvec4(packHalf2x16(runs[i].rg), packHalf2x16(runs[i].ba), floatBitsToUint(vec2(last_z, z_ranges[i].y)));
        if (pixel == PIXEL(i)) imageStore(front, pushed.corner + pixel, SEEN_BY_LIGHT ? floatBitsToUint(runs[i]) : words);
    }
}
