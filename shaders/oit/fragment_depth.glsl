// The depths of the fragment that is being shaded, as exact transparency tests and orders it.

#define TIE_PIXELS (TIE_SUB_PIXELS / 1024.0)

struct FragmentDepth {
    float at_sample;
    float at_centre;
    float sorted_by;
    vec2 slope;
};

#if PER_SAMPLE
// Vulkan lets gl_FragCoord.z be that of the pixel's centre, and CPU drivers get the perspective of a `sample` input
// wrong. The centroid is a point of the surface on every driver, and projecting it tells where in the pixel it lies.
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
    // The rasteriser adds this so that a tie passes the depth test. A biased surface has none.
    float slope_bias = BIASED ? 0.0 : 2.0 * TIE_PIXELS * max(abs(slope.x), abs(slope.y));
#if PER_SAMPLE
    z = z_at_sample(slope) * (1.0 + ROUNDING) + slope_bias;
    at_centre = z - dot(slope, gl_SamplePosition - 0.5);
#endif
    float sorted_by = BIASED ? biased_z(z) : max(z - slope_bias, 0.0);
    return FragmentDepth(z, at_centre, sorted_by, slope);
}

uint tolerance_of(FragmentDepth depth) {
    return pack_tolerance(TIE_PIXELS * (abs(depth.slope.x) + abs(depth.slope.y)) / max(depth.sorted_by, 1e-30));
}
