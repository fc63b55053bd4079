// Merges a pixel's splats with its blended fragments, in the output pass.
//
// composite_splats.comp has already composited the splats in front of the pixel's opaque surface, which is all that most
// pixels need. The list is walked again only around a blended fragment, and behind the nearest sample of an edge.

#include "splats/lists.glsl"
#include "splats/blend.glsl"

// Lavapipe stops all of a shader's loops after 65,535 iterations, and the fragments' sort needs some of them.
int splat_steps_left;
// The z behind which the present sample's splats are hidden.
float opaque_sample_z;

void begin_splats_of(int sample_index) {
    splat_steps_left = QUIRK_LIMITS_LOOPS ? 48000 / SAMPLES : 0x7fffffff;
    opaque_sample_z = hiding_z(ivec2(gl_FragCoord.xy), sample_index);
}

// Adds the splats from just behind `z.x` to `z.y` to the back of `run`.
vec4 continue_run(vec4 run, vec2 z) {
    bool has_work = z.x > z.y && run.a > MIN_TRANSMITTANCE;
    uvec2 list = has_work ? list_at(ivec2(gl_FragCoord.xy)) : uvec2(0);
    for (uint end = list.y; list.x < end;) {
        uint middle = (list.x + end) / 2;
        if (splat_at(place_of_entry(middle)).z < z.x) end = middle;
        else list.x = middle + 1;
    }
    for (uint entry = list.x; entry < list.y && run.a > MIN_TRANSMITTANCE && splat_steps_left-- > 0; entry++) {
        Projected splat = splat_at(place_of_entry(entry));
        if (splat.z < z.y) break;
        // Under sample shading too, a splat is taken at the pixel's centre.
        run += run.a * alpha_at(splat, floor(gl_FragCoord.xy) + 0.5 - splat.centre) * vec4(splat.color, -1.0);
    }
    return run;
}

// Blends the splats that lie between two fragments over D.
vec4 blend_splats_between(float farther_z, float nearer_z, vec4 D) {
    vec2 z = vec2(min(nearer_z, peeling_z(ivec2(gl_FragCoord.xy))), max(farther_z, opaque_sample_z));
    return blend_splats(continue_run(NO_SPLATS, z), D);
}

// Returns the run of all the splats in front of a fragment, or in front of the opaque surface if `farther_z` is 0.
vec4 splats_before(float farther_z) {
    uvec4 front = texelFetch(FRONT_SPLATS, ivec2(gl_FragCoord.xy), 0);
    vec4 run = unpack_encoded(front.xy, 1.0);
    if (EXACT == 0 && SAMPLES == 1) return run;
    float end = max(farther_z, opaque_sample_z), last_z = uintBitsToFloat(front.z), front_end = uintBitsToFloat(front.w);
    bool is_all_before = end <= max(last_z, front_end);
    return continue_run(is_all_before ? run : NO_SPLATS, vec2(is_all_before ? front_end : peeling_z(ivec2(gl_FragCoord.xy)), end));
}
