// What CPU drivers need in exact transparency. src/gpu/quirks.rs says why.

// QUIRK_FRAGMENT_POOLS. Each thread shades a square of 64 pixels a side, so neighbouring squares
// take their room from different pools.
uint pool_of_pixel(Tile tile) {
    uvec2 square = uvec2(gl_FragCoord.xy) / 64;
    return (square.x + 3 * square.y) & (tile.width_and_pool_mask >> 16);
}

// QUIRK_CHEAP_HALF_FLOATS, for numbers that are not negative. The sign's bit widens the exponent,
// so that there is no need for subnormals.
const uint LEAST_HALF_BITS = 80u << 23; // 2^-47

uint pack_cheap_halves(vec2 pair) {
    uvec2 bits = (floatBitsToUint(max(pair, uintBitsToFloat(LEAST_HALF_BITS))) - LEAST_HALF_BITS + 0x1000u) >> 13;
    return bits.x | bits.y << 16;
}

vec2 unpack_cheap_halves(uint word) {
    return uintBitsToFloat((uvec2(word & 0xffffu, word >> 16) << 13) + LEAST_HALF_BITS);
}
