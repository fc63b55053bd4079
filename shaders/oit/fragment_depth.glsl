// The depths of the fragment that is being shaded, as exact transparency tests and orders it.

#define TIE_PIXELS (TIE_SUB_PIXELS / 1024.0)

struct FragmentDepth {
    float at_sample;
    float at_centre;
    float sorted_by;
    vec2 slope;
};

FragmentDepth fragment_depth() {
    float z = gl_FragCoord.z, at_centre = z;
    vec2 slope = vec2(dFdx(z), dFdy(z));
#if PER_SAMPLE
    if (SAMPLES_SHARE_DEPTH) z = depth_at_sample(z, gl_SamplePosition);
    else at_centre -= dot(slope, gl_SamplePosition - 0.5);
#endif
    // Take back the slope bias that lets a tie pass the depth test. A biased surface has none.
    float sorted_by = BIASED ? biased_z(z) : max(z - 2.0 * TIE_PIXELS * max(abs(slope.x), abs(slope.y)), 0.0);
    return FragmentDepth(z, at_centre, sorted_by, slope);
}

uint tolerance_of(FragmentDepth depth) {
    return pack_tolerance(TIE_PIXELS * (abs(depth.slope.x) + abs(depth.slope.y)) / max(depth.sorted_by, 1e-30));
}
