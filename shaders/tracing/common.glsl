// What every pass that traces rays includes.

#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = TRACE_GROUP * TRACE_GROUP) in;

#define TRACES_RAYS
#include "lib/view.glsl"
#include "lib/brdf.glsl"
#include "lib/packing.glsl"
#include "lib/ground.glsl"
#include "lib/environment.glsl"
#include "tracing/g_buffer.glsl"
#include "tracing/scene.glsl"
#include "tracing/sampling.glsl"

// Matches src/render/tracing/pass.rs.
layout(push_constant) uniform TraceConstants {
    ivec2 corner;    // of the rectangle of pixels that the pass covers
    ivec2 size;
    uint index;      // of the round of occlusion, or of the ray in the pixel
    uint count;      // of the rounds in a batch, or of those rays
    uint share;      // which of the subframes that trace occlusion this is
    uint shares;     // a power of two, at least their number
    uint stride;     // between a filter's taps
    uint first_tile; // this and the rest are for paths; see tracing/hits.glsl
    uint rays;
    uint max_hits;
    uint group;
} pushed;

// The pixel of an invocation, in a pass with a workgroup for each square of the rectangle.
ivec2 pixel_of_invocation() {
    return pushed.corner + TRACE_GROUP * ivec2(gl_WorkGroupID.xy) + place_in_group();
}

bool is_in_rectangle(ivec2 pixel) {
    return all(lessThan(uvec2(pixel - pushed.corner), uvec2(pushed.size)));
}
