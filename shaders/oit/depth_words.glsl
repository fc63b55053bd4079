// How a stored fragment holds its depth, and how near another must be to tie with it.

const uint TOLERANCE_MASK = (1u << TOLERANCE_BITS) - 1;

// The share of its depth within which a fragment ties with another: a float's top bits, rounded up.
uint pack_tolerance(float share) {
    return min((floatBitsToUint(ROUNDING + share) - floatBitsToUint(ROUNDING) >> TOLERANCE_SHIFT) + 1, TOLERANCE_MASK);
}

float unpack_tolerance(uint bits) {
    return uintBitsToFloat(floatBitsToUint(ROUNDING) + (bits << TOLERANCE_SHIFT));
}

// Positive floats order as their bits do. A depth is below 2, so the top two of those are spare.
uint pack_depth(float depth, vec2 slope) {
    float across = slope.x / max(abs(slope.x) + abs(slope.y), 1e-37);
    float quarter_turns = slope.y < 0.0 ? 3.0 + across : 1.0 - across;
    return floatBitsToUint(depth) / 4 * SLOPE_DIRECTIONS + uint(quarter_turns * (SLOPE_DIRECTIONS / 4)) % SLOPE_DIRECTIONS;
}

float unpack_depth(uint word) {
    return uintBitsToFloat(word / SLOPE_DIRECTIONS * 4);
}
