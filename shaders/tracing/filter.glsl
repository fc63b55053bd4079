// Code shared by the edge-aware filters that average the interleaved samples of neighbouring pixels.

layout(set = SET_PASS, binding = PASS_FILTERED, rgba32ui) uniform restrict writeonly uimage2D filtered;

// Returns 1 for a neighbour on the same surface, and 0 for one across an edge. It is `pixels` away.
float surface_weight(SurfacePoint centre, SurfacePoint other, float pixels) {
    float tolerance = (1.5 + 0.25 * pixels) * abs(pixel_size(dot(centre.offset, view.forward)));
    float plane_distance = abs(dot(other.offset - centre.offset, centre.face_normal)) / tolerance;
    bool is_same_kind = other.exists && other.is_ground == centre.is_ground && other.is_glass == centre.is_glass;
    return is_same_kind ? saturate(1.5 - plane_distance) * smoothstep(0.3, 0.8, dot(centre.face_normal, other.face_normal)) : 0.0;
}

// One step of an a-trous filter (Dammertz et al. 2010) has 3 x 3 taps, `pushed.stride` apart. Their weights, 1, 2 and 1,
// cancel a pattern whose period is twice the stride.
const int TAPS = 9;

ivec2 tap_offset(int tap) {
    return int(pushed.stride) * (ivec2(tap % 3, tap / 3) - 1);
}

float tap_weight(int tap) {
    return (tap % 3 == 1 ? 2.0 : 1.0) * (tap / 3 == 1 ? 2.0 : 1.0);
}

// How far occlusion may be blurred, in pixels times its sharpness. The more rays there are, the less is tolerated. The
// ground has no texture to hide noise, so it tolerates more.
float tolerated_blur(SurfacePoint surface) {
    return (surface.is_ground ? 0.55 / sqrt(sqrt(min(pushed.shares, 4.0))) : 0.4) * pow(pushed.shares * min(pushed.index + 1.0, pushed.count), -0.7);
}
