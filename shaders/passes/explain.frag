#version 450
// Shades a fragment as the main passes do, and records its intermediate values. Nothing is tested or discarded, so
// rejected fragments are recorded too. PER_SAMPLE shades per sample, as capture.frag does.
// switches: MSAA PER_SAMPLE

#if PER_SAMPLE && !MSAA
#error never used
#endif

#define FULL 1
#define RANKED 1
#include "lib/shade.glsl"
#include "oit/tile.glsl"
#include "oit/depth_words.glsl"
#include "oit/weighted.glsl"
#include "inspect/records.glsl"
#include "oit/fragment_depth.glsl"

layout(location = 2) flat in uint rank;

void main() {
    float alpha;
    BlendSource source = shade(alpha);
    Record record = new_record(RECORD_SURFACE, shaded.surface, shaded.fog, ray_to(offset_and_u.xyz).distance, source.color);
    record.constant = TWO_TERMS ? vec4(source.kept, 0.0) : material.blend_constant;
    if (OIT == OIT_WEIGHTED) weighted_terms(source.color, record.distance, record.source, record.constant);
    record.kept = shaded.kept;
    record.behind = shaded.behind;
    record.rank = rank;
    if (CUT_OUT && FORM == FORM_OPAQUE && SAMPLES > 1) record.above_cutoff = samples_above_cutoff(alpha);
    else if (CUT_OUT && alpha < material.alpha_cutoff) record.above_cutoff = 0;

    FragmentDepth depth = fragment_depth();
    record.depth_word = pack_depth(depth.sorted_by, depth.slope);
    record.tolerance = tolerance_of(depth);
#if PER_SAMPLE
    record.covered &= 1u << gl_SampleID;
    record.z = depth.at_sample;
    if (QUIRK_ONE_DEPTH_PER_PIXEL && !BIASED) take_rasterised_depth(record);
#else
    if (!BIASED) take_rasterised_depth(record);
#endif
    if (BIASED) record.z = biased_z_of_pixel(depth.at_centre);
    add_record(record);
}
