// QUIRK_LIMITS_LOOPS. Lavapipe allows a shader 65,535 loop iterations in total, and then exits every loop. A ray
// through many volumes with many lights would exceed that.

bool must_limit_loops() {
    return QUIRK_LIMITS_LOOPS && VOLUME_COUNT > 2 && VOLUME_COUNT * LIGHT_COUNT > 128;
}

// Returns the number of quadrature points for a ray segment that spans `u_length` in the variable u of `in_scattering`.
// With this many volumes most segments are short, and two points are enough. `cone_fraction` is the fraction of a spot
// light's beam that the segment crosses.
int limited_sample_count(int wanted, float u_length, float optical_depth, float cone_fraction) {
    return min(2 * int(ceil(max(max(3.0 * u_length, optical_depth), max(8.0 * cone_fraction, 0.5)))), wanted);
}
