// QUIRK_INTERPOLATES_UNSNAPPED. Lavapipe's centroid is the first covered sample. Coverage goes by the
// snapped triangle and values by the true one, so that may lie just outside. This is the step, in
// pixels, from the centre to the mean of the covered samples, and a little further from the others.
vec2 step_inward() {
    const vec4 X = vec4(-1.0, 3.0, -3.0, 1.0) / 8.0, Y = vec4(-3.0, -1.0, 1.0, 3.0) / 8.0;
    vec4 covered = vec4(ivec4(gl_SampleMaskIn[0]) >> ivec4(0, 1, 2, 3) & 1);
    return vec2(dot(covered, X), dot(covered, Y)) * (1.015 / max(dot(covered, covered), 1.0));
}
