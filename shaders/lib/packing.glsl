// Packs vectors into 32-bit words.

// Octahedral encoding of a unit vector (Meyer et al. 2010).
uint pack_normal(vec3 n) {
    n /= abs(n.x) + abs(n.y) + abs(n.z) + 1e-20;
    return packSnorm2x16(n.z >= 0.0 ? n.xy : (1.0 - abs(n.yx)) * (step(0.0, n.xy) * 2.0 - 1.0));
}

vec3 unpack_normal(uint word) {
    vec2 p = unpackSnorm2x16(word);
    float z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3(p - max(-z, 0.0) * (step(0.0, p) * 2.0 - 1.0), z));
}

uvec2 pack_halves(vec4 value) {
    value = clamp(value, -65000.0, 65000.0);
    return uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw));
}

vec4 unpack_halves(uvec2 words) {
    return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
}
