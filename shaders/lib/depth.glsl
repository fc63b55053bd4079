// Depth calculations for fragment shaders: soft particles, and a depth bias in scene units.

// Converts a reversed-Z depth value to a distance along the view axis. `z_at` is the inverse.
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

#ifndef TRACES_RAYS
// Vulkan's depth bias is in units of the depth format, and moving the vertices would tilt a large triangle. So the bias
// is applied per fragment.
float biased_z(float z) {
    float near = view.depth_range.x, far = view.depth_range.y;
    if (ORTHOGRAPHIC) return saturate(z + material.depth_bias / (far - near));
    return z_at(linear_depth(z) - material.depth_bias);
}

// Returns the biased z for the depth test, given the z at the pixel's centre.
float biased_z_of_pixel(float z) {
    float side = sign(material.depth_bias);
    vec2 steepness = abs(vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z)));
    // A slope-scaled term settles coplanar ties: a blended surface beats an opaque one, and any bias counts.
    float ties = side + float(FORM != FORM_OPAQUE);
    z += ties * (TIE_SUB_PIXELS / 512.0) * max(steepness.x, steepness.y);
    // With MSAA one z covers all samples, so use the nearest sample's, or the farthest's for a negative bias.
    if (SAMPLES > 1) z += side * (QUIRK_ONE_DEPTH_PER_PIXEL ? 0.75 : 0.45) * (steepness.x + steepness.y);
    return biased_z(saturate(z * (1.0 + side * DEPTH_EPSILON)));
}
#endif

#ifdef READS_OPAQUE_DEPTH
#if MSAA
layout(set = SET_VIEW, binding = VIEW_OPAQUE_DEPTH) uniform sampler2DMS opaque_depth;
#else
layout(set = SET_VIEW, binding = VIEW_OPAQUE_DEPTH) uniform sampler2D opaque_depth;
#endif

// Without MSAA, `sample_index` is 0 and selects the mip level.
float opaque_z(int sample_index) {
    return texelFetch(opaque_depth, ivec2(gl_FragCoord.xy), sample_index).r;
}

// Soft particles (Lorach 2007): fades from 0 at the opaque surface to 1 at the material's `soft` distance from it.
float soft_fade(vec3 offset) {
    float depth = dot(offset, view.forward) - (BIASED ? material.depth_bias : 0.0);
    // Average over the samples at which the fragment is in front of the opaque surface.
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
