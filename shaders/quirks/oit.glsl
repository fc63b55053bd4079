// Workarounds that speed up exact transparency on CPU drivers. src/gpu/quirks.rs explains them.

// QUIRK_FRAGMENT_POOLS. Each driver thread shades a 64x64 pixel block, so neighbouring blocks allocate from different
// pools, to avoid contention on the atomic counter.
uint pool_of_pixel(Tile tile) {
    uvec2 square = uvec2(gl_FragCoord.xy) / 64;
    return (square.x + 3 * square.y) & (tile.width_and_pool_mask >> 16);
}

// QUIRK_CHEAP_HALF_FLOATS. An unsigned 16-bit float format. The sign bit extends the exponent, so subnormals need no
// handling.
const uint MIN_HALF_BITS = 80u << 23; // 2^-47

uint pack_cheap_halves(vec2 pair) {
    uvec2 bits = (floatBitsToUint(max(pair, uintBitsToFloat(MIN_HALF_BITS))) - MIN_HALF_BITS + 0x1000u) >> 13;
    return bits.x | bits.y << 16;
}

vec2 unpack_cheap_halves(uint word) {
    return uintBitsToFloat((uvec2(word & 0xffffu, word >> 16) << 13) + MIN_HALF_BITS);
}
