// Packs a stored fragment's depth, and the tolerance within which it counts as coplanar with another.

const uint TOLERANCE_MASK = (1u << TOLERANCE_BITS) - 1;

// Encodes a relative depth tolerance logarithmically, as the top bits of a float, rounded up.
uint pack_tolerance(float tolerance) {
    return min((floatBitsToUint(DEPTH_EPSILON + tolerance) - floatBitsToUint(DEPTH_EPSILON) >> TOLERANCE_SHIFT) + 1, TOLERANCE_MASK);
}

float unpack_tolerance(uint bits) {
    return uintBitsToFloat(floatBitsToUint(DEPTH_EPSILON) + (bits << TOLERANCE_SHIFT));
}

// Packs the depth above its slope's direction. Positive floats sort like their bits; below 2 the top two are 0.
uint pack_depth(float depth, vec2 slope) {
    float across = slope.x / max(abs(slope.x) + abs(slope.y), 1e-37);
    float quarter_turns = slope.y < 0.0 ? 3.0 + across : 1.0 - across;
    return floatBitsToUint(depth) / 4 * SLOPE_DIRECTIONS + uint(quarter_turns * (SLOPE_DIRECTIONS / 4)) % SLOPE_DIRECTIONS;
}

float unpack_depth(uint word) {
    return uintBitsToFloat(word / SLOPE_DIRECTIONS * 4);
}
