#version 450
// Stores a shaded and fogged fragment in exact transparency's linked lists. With MSAA it runs per sample, so that
// surfaces that intersect inside a pixel are sorted correctly at each sample.
// switches: FULL MSAA

#if MSAA && !FULL
#error never used
#endif

#define RANKED 1
#define PER_SAMPLE MSAA
#include "lib/shade.glsl"
#include "oit/lists.glsl"
#include "oit/fragment_depth.glsl"

// Without this, a shader with side effects also runs for fragments that fail the depth test.
layout(early_fragment_tests) in;

layout(location = 2) flat in uint rank;

void main() {
    FragmentDepth depth = fragment_depth();
    int sample_index = 0;
#if MSAA
    sample_index = gl_SampleID;
#endif
#if FULL
    // The early depth test cannot include the material's depth bias, so it is disabled and done here instead.
    bool is_hidden = TESTS_OWN_DEPTH && biased_z_of_pixel(depth.at_centre) < opaque_z(sample_index);
#else
    bool is_hidden = false;
#endif

    float alpha;
    BlendSource source = shade(alpha);
    alpha_test(alpha);
    peel_test();
    // A helper invocation's atomics should do nothing, but Metal turns them into loads, which may be out of bounds.
    if (gl_HelperInvocation) return;
    if (is_hidden || (OIT == OIT_OVER && source.color == vec4(0.0))) return;

    Tile tile = pushed.tile;
    if (QUIRK_UNIFORMS_VIA_VARYINGS) tile = Tile(varying_tile.x, varying_tile.y, varying_tile.z, varying_tile.w);
    if (QUIRK_SHADES_OUTSIDE_SCISSOR && SAMPLES > 1 && any(lessThan(pixel_in(tile), ivec2(0)))) return;

    uint link = allocate_fragments(tile, 1);
    if (link == 0) return;

    uint next = atomicExchange(heads[list_of(tile, sample_index)], link);
    uint equation = OIT == OIT_ANY_BLEND ? material.equation : 0;
    KEY(link) = uvec4(next << TOLERANCE_BITS | tolerance_of(depth), pack_depth(depth.sorted_by, depth.slope), rank, equation);
    COLOR(link) = pack_color(source.color);
    if (OIT == OIT_ANY_BLEND) CONSTANT(link) = pack_color(TWO_TERMS ? vec4(source.kept, 0.0) : material.blend_constant);
}
