// QUIRK_LIMITS_LOOPS. Lavapipe gives all the loops of a shader 65,535 iterations between them, and then ends
// them wherever they are. A ray through many volumes under many lamps would pass that.

bool must_ration_loops() {
    return QUIRK_LIMITS_LOOPS && VOLUME_COUNT > 2 && VOLUME_COUNT * LIGHT_COUNT > 128;
}

// The points for one stretch of a ray, which spans `u_length` of the substitution and has this optical depth.
// Most of the stretches between so many volumes are short, and two points serve them. `cone_share` is how
// much of a spot light's beam the stretch crosses.
int rationed_points(int wanted, float u_length, float optical_depth, float cone_share) {
    return min(2 * int(ceil(max(max(3.0 * u_length, optical_depth), max(8.0 * cone_share, 0.5)))), wanted);
}
