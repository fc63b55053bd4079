// Fractal value noise from -1 to 1, with a mean of 0. It is procedural, so it has no texture artefacts.

// A rotation scaled by 3. Its entries are integers, so every octave keeps the lattice's period.
const mat3 NEXT_OCTAVE = mat3(1.0, 2.0, 2.0, 2.0, 1.0, -2.0, -2.0, 2.0, -1.0);

vec4 hash_corners(uvec4 keys) {
    keys = (keys ^ keys >> 15) * 0x2c1b3c6du;
    return vec4(ivec4(keys));
}

float value_noise(vec3 position) {
    const uvec3 PRIMES = uvec3(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u);
    vec3 corner = floor(position), t = position - corner;
    t = t * t * (3.0 - 2.0 * t);
    uvec3 low = uvec3(ivec3(corner) & NOISE_PERIOD - 1) * PRIMES, high = uvec3(ivec3(corner) + 1 & NOISE_PERIOD - 1) * PRIMES;
    uvec4 square = uvec2(low.x, high.x).xyxy ^ uvec2(low.y, high.y).xxyy;
    vec4 four = mix(hash_corners(square ^ low.z), hash_corners(square ^ high.z), t.z);
    vec2 two = mix(four.xy, four.zw, t.y);
    return mix(two.x, two.y, t.x) / 2147483648.0;
}

// Returns the noise's density multiplier. Octaves finer than the sample `spacing` fade out, to avoid aliasing.
float noise_factor(Noise noise, vec3 offset, float spacing) {
    vec3 position = NEXT_OCTAVE * offset * (noise.frequency / 3.0) + noise.shift;
    vec3 weights = vec3(0.62, 0.26, 0.12) * saturate(2.0 - spacing * noise.frequency * vec3(1.0, 3.0, 9.0));
    float sum = 0.0;
    for (int octave = 0; octave < 3; octave++) {
        sum += weights[octave] * value_noise(position);
        position = NEXT_OCTAVE * position;
    }
    // A sum of octaves clusters around 0. This sigmoid raises its contrast while keeping it within -1 to 1.
    const float CONTRAST = 2.6;
    return 1.0 + noise.amount * CONTRAST * sum * inversesqrt(1.0 + (CONTRAST * CONTRAST - 1.0) * sum * sum);
}
