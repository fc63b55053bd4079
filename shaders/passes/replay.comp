#version 450
// Replays the blending of one pixel's fragments, and saves the colour after each. One invocation handles one sample.

#include "lib/view.glsl"
#include "lib/fog.glsl"
#include "lib/blend.glsl"
#include "lib/color_space.glsl"
#include "oit/weighted.glsl"
#include "splats/blend.glsl"

layout(local_size_x = 1) in;

// Matches src/render/inspect/explain_pass.rs.
struct BlendStep {
    vec4 source;
    vec4 constant;
    vec4 result; // the destination colour after this step
    vec4 shown;  // the same, tone-mapped
    uint kind;
    uint equation;
    uint padding[2];
};

layout(set = SET_PASS, binding = PASS_RECORDS) restrict buffer ReplayHeader {
    uvec2 spans[MAX_SAMPLES];
    vec4 exposure;
    vec4 untoned_background;
    BlendStep steps[];
};

void main() {
    uvec2 span = spans[gl_WorkGroupID.x];
    vec4 D = vec4(0.0), accumulation = vec4(0.0), additive_and_depth = vec4(0.0);
    for (uint i = span.x; i < span.y; i++) {
        BlendStep step = steps[i];
        if (step.kind == STEP_WEIGHTED) {
            accumulation += step.source;
            additive_and_depth += step.constant;
        } else if (step.kind == STEP_SPLAT) {
            D = blend_splats(step.source, D);
        } else {
            D = step.kind == STEP_REPLACE ? step.source : blend(step.equation, step.source, D, step.constant);
            // In gamma space the scene pass blends into an 8-bit attachment, so quantise to match.
            if (GAMMA && step.kind != STEP_EXACT) D = round(saturate(D) * 255.0) / 255.0;
        }
        vec4 result = step.kind == STEP_WEIGHTED ? resolve_weighted(D, accumulation, additive_and_depth) : D;
        steps[i].result = result;
        steps[i].shown = saturate(display_color(max(result, 0.0), exposure.x, untoned_background));
    }
}
