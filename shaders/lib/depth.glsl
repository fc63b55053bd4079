// What a fragment works out from depths: soft edges, and a bias in scene units.

// Along the view axis, from the reversed-Z of a depth image.
float linear_depth(float z) {
    float near = view.depth_range.x, far = view.depth_range.y;
    return ORTHOGRAPHIC ? mix(far, near, z) : near * far / mix(near, far, z);
}

float z_at(float depth) {
    float near = view.depth_range.x, far = view.depth_range.y;
    if (ORTHOGRAPHIC) return saturate((far - depth) / (far - near));
    depth = max(depth, near);
    return saturate(near * (far - depth) / ((far - near) * depth));
}

// Vulkan's own depth bias counts in steps of the depth format, and moving the vertices would tilt
// a large triangle. So each fragment moves itself.
float biased_z(float z) {
    float near = view.depth_range.x, far = view.depth_range.y;
    if (ORTHOGRAPHIC) return saturate(z + material.depth_bias / (far - near));
    return z_at(linear_depth(z) - material.depth_bias);
}

// For the depth test, from the z of the pixel's centre.
float biased_z_of_pixel(float z) {
    float side = sign(material.depth_bias);
    vec2 steepness = abs(vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z)));
    // In one plane, a blended surface beats an opaque one, and the smallest bias decides too.
    float ties = side + float(FORM != FORM_OPAQUE);
    z += ties * (TIE_SUB_PIXELS / 512.0) * max(steepness.x, steepness.y);
    // One z stands for all the pixel's samples here, so it is that of the nearest, or the farthest.
    if (SAMPLES > 1) z += side * (QUIRK_ONE_DEPTH_PER_PIXEL ? 0.75 : 0.45) * (steepness.x + steepness.y);
    return biased_z(saturate(z * (1.0 + side * ROUNDING)));
}

#ifdef READS_OPAQUE_DEPTH
#if MSAA
layout(set = SET_VIEW, binding = VIEW_OPAQUE_DEPTH) uniform sampler2DMS opaque_depth;
#else
layout(set = SET_VIEW, binding = VIEW_OPAQUE_DEPTH) uniform sampler2D opaque_depth;
#endif

// The last argument is a sample, or else mip level 0.
float opaque_z(int sample_index) {
    return texelFetch(opaque_depth, ivec2(gl_FragCoord.xy), sample_index).r;
}

// Soft particles, after Lorach (2007): from 0 at the opaque surface to 1 at `soft` in front of it.
float soft_fade(vec3 offset) {
    float depth = dot(offset, view.forward) - (BIASED ? material.depth_bias : 0.0);
    // The mean over those samples that can show the fragment.
    vec2 sum = vec2(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        float z = opaque_z(i);
        float fade = z > 0.0 ? saturate((linear_depth(z) - depth) * material.inverse_soft) : 1.0;
        sum += vec2(fade, fade > 0.0);
    }
    return SAMPLES == 1 ? sum.x : sum.x / max(sum.y, 1.0);
}
#else
float soft_fade(vec3 offset) { return 1.0; }
#endif
