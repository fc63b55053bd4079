// QUIRK_INTERPOLATES_UNSNAPPED. Lavapipe's centroid is the first covered sample. Coverage uses the snapped triangle but
// interpolation the exact one, so that sample may lie just outside. Returns the offset in pixels from the centre to the
// mean of the covered samples, slightly exaggerated.
vec2 centroid_offset() {
    const vec4 X = vec4(-1.0, 3.0, -3.0, 1.0) / 8.0, Y = vec4(-3.0, -1.0, 1.0, 3.0) / 8.0;
    vec4 covered = vec4(ivec4(gl_SampleMaskIn[0]) >> ivec4(0, 1, 2, 3) & 1);
    return vec2(dot(covered, X), dot(covered, Y)) * (1.015 / max(dot(covered, covered), 1.0));
}
