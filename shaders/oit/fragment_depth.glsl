// The current fragment's depth values, which exact transparency uses for testing and sorting.

#define TIE_PIXELS (TIE_SUB_PIXELS / 1024.0)

struct FragmentDepth {
    float at_sample;
    float at_centre;
    float sorted_by;
    vec2 slope;
};

#if PER_SAMPLE
// Vulkan allows gl_FragCoord.z to be the pixel centre's, and CPU drivers get perspective wrong for `sample` inputs. The
// centroid is on the surface with every driver, so project it and extrapolate from there to the sample.
float z_at_sample(vec2 slope) {
    vec3 offset = offset_and_u.xyz;
    vec4 clip = view.clip_from_offset * vec4(offset, 1.0);
    vec2 taken_at = (0.5 * clip.xy / clip.w + 0.5) / view.inverse_size - floor(gl_FragCoord.xy);
    return saturate(z_at(dot(offset, view.forward)) + dot(slope, gl_SamplePosition - taken_at));
}
#endif

FragmentDepth fragment_depth() {
    float z = gl_FragCoord.z, at_centre = z;
    vec2 slope = vec2(dFdx(z), dFdy(z));
    // The rasteriser's slope-scaled bias, which lets coplanar surfaces pass the depth test. BIASED disables it.
    float slope_bias = BIASED ? 0.0 : 2.0 * TIE_PIXELS * max(abs(slope.x), abs(slope.y));
#if PER_SAMPLE
    z = z_at_sample(slope) * (1.0 + DEPTH_EPSILON) + slope_bias;
    at_centre = z - dot(slope, gl_SamplePosition - 0.5);
#endif
    float sorted_by = BIASED ? biased_z(z) : max(z - slope_bias, 0.0);
    return FragmentDepth(z, at_centre, sorted_by, slope);
}

uint tolerance_of(FragmentDepth depth) {
    return pack_tolerance(TIE_PIXELS * (abs(depth.slope.x) + abs(depth.slope.y)) / max(depth.sorted_by, 1e-30));
}
