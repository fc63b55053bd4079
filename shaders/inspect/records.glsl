// An unordered list of every fragment drawn at one pixel. Matches src/render/inspect/explain_pass.rs.

struct Record {
    vec4 surface;      // the colour S and the alpha a
    vec3 fog_light;
    float transmittance;
    vec4 source;       // the blend source; in weighted transparency, the first attachment's term
    vec4 constant;     // the blend constant, the destination factor, or the second attachment's term
    vec3 kept;
    float distance;
    vec3 behind;
    float z;           // what the depth test compares, at the pixel's centre
    vec2 slope;        // the screen-space gradient of z
    uint depth_word;   // with `tolerance`, the sort key of exact transparency
    uint tolerance;
    uint kind;
    uint rank;
    uint covered;      // the coverage mask
    uint above_cutoff; // the mask of samples that pass the alpha test
    uint is_front;
    float transmittance_rgb[3];
};

layout(set = SET_PASS, binding = PASS_RECORDS) restrict buffer Records {
    uint count; // records requested, including those that did not fit
    Record records[];
};

Record new_record(uint kind, vec4 surface, Fog fog, float distance, vec4 source) {
    return Record(surface, fog.L, grey(fog.T), source, vec4(0.0), vec3(0.0), distance, vec3(0.0), 0.0, vec2(0.0), 0, 0, kind, 0,
                  SAMPLES > 1 ? uint(gl_SampleMaskIn[0]) : 1, ~0u, uint(gl_FrontFacing), float[](fog.T.r, fog.T.g, fog.T.b));
}

#include "quirks/one_depth_per_pixel.glsl"

void take_rasterised_depth(inout Record record) {
    record.z = QUIRK_ONE_DEPTH_PER_PIXEL && SAMPLES > 1 ? depth_at_sample(gl_FragCoord.z, vec2(0.5)) : gl_FragCoord.z;
    record.slope = vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z));
    if (QUIRK_ONE_DEPTH_PER_PIXEL) record.slope.x *= -1.0; // SwiftShader's depth test also mirrors the samples
}

void add_record(Record record) {
    if (gl_HelperInvocation) return;
    if (uvec2(gl_FragCoord.xy) != uvec2(pushed.tile.corner & 0xffffu, pushed.tile.corner >> 16)) return;
    uint index = atomicAdd(count, 1);
    if (index < MAX_RECORDS) records[index] = record;
}
