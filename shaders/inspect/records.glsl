// The list of all that is drawn at one pixel, in any order. Matches src/render/passes/explain.rs.

struct Record {
    vec4 surface;      // S and a
    vec3 fog_light;
    float transmittance;
    vec4 source;       // what blending is handed; under weighted transparency, the first of the two sums
    vec4 constant;     // the blend's constant or its second term; or the second sum
    vec3 kept;
    float distance;
    vec3 behind;
    float z;           // what the depth test compares, at the pixel's centre
    vec2 slope;        // of z
    uint depth_word;   // these two are what exact transparency sorts by
    uint tolerance;
    uint kind;
    uint rank;
    uint covered;      // a bit for each sample
    uint above_cutoff; // likewise
    uint is_front;
    uint padding[3];
};

layout(set = SET_PASS, binding = PASS_RECORDS) restrict buffer Records {
    uint count; // of those that asked for room
    Record records[];
};

Record new_record(uint kind, vec4 surface, Fog fog, float distance, vec4 source) {
    return Record(surface, fog.L, fog.T, source, vec4(0.0), vec3(0.0), distance, vec3(0.0), 0.0, vec2(0.0), 0, 0, kind, 0,
                  SAMPLES > 1 ? uint(gl_SampleMaskIn[0]) : 1, ~0u, uint(gl_FrontFacing), uint[](0, 0, 0));
}

#include "quirks/one_depth_per_pixel.glsl"

void take_rasterised_depth(inout Record record) {
    record.z = QUIRK_ONE_DEPTH_PER_PIXEL && SAMPLES > 1 ? depth_at_sample(gl_FragCoord.z, vec2(0.5)) : gl_FragCoord.z;
    record.slope = vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z));
    if (QUIRK_ONE_DEPTH_PER_PIXEL) record.slope.x *= -1.0; // its depth test mirrors the samples, too
}

void add_record(Record record) {
    if (gl_HelperInvocation) return;
    if (uvec2(gl_FragCoord.xy) != uvec2(pushed.tile.corner & 0xffffu, pushed.tile.corner >> 16)) return;
    uint index = atomicAdd(count, 1);
    if (index < MAX_RECORDS) records[index] = record;
}
