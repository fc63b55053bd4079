// Fractal value noise, from -1 to 1 with a mean of 0. It is computed, so it has no texels to show.

// Three times a rotation. Being whole numbers, they keep the lattice's period from one octave to the next.
const mat3 NEXT_OCTAVE = mat3(1.0, 2.0, 2.0, 2.0, 1.0, -2.0, -2.0, 2.0, -1.0);

vec4 at_corners(uvec4 keys) {
    keys = (keys ^ keys >> 15) * 0x2c1b3c6du;
    return vec4(ivec4(keys));
}

float value_noise(vec3 place) {
    const uvec3 PRIMES = uvec3(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u);
    vec3 corner = floor(place), t = place - corner;
    t = t * t * (3.0 - 2.0 * t);
    uvec3 low = uvec3(ivec3(corner) & NOISE_PERIOD - 1) * PRIMES, high = uvec3(ivec3(corner) + 1 & NOISE_PERIOD - 1) * PRIMES;
    uvec4 square = uvec2(low.x, high.x).xyxy ^ uvec2(low.y, high.y).xxyy;
    vec4 four = mix(at_corners(square ^ low.z), at_corners(square ^ high.z), t.z);
    vec2 two = mix(four.xy, four.zw, t.y);
    return mix(two.x, two.y, t.x) / 2147483648.0;
}

// What noise multiplies the density by. Octaves finer than `spacing`, that of the samples, would alias, so they fade.
float noise_factor(Noise noise, vec3 offset, float spacing) {
    vec3 place = NEXT_OCTAVE * offset * (noise.frequency / 3.0) + noise.shift;
    vec3 weights = vec3(0.62, 0.26, 0.12) * saturate(2.0 - spacing * noise.frequency * vec3(1.0, 3.0, 9.0));
    float sum = 0.0;
    for (int octave = 0; octave < 3; octave++) {
        sum += weights[octave] * value_noise(place);
        place = NEXT_OCTAVE * place;
    }
    // A sum of octaves stays near 0. This curve spreads it toward -1 and 1, and never past them.
    const float CONTRAST = 2.6;
    return 1.0 + noise.amount * CONTRAST * sum * inversesqrt(1.0 + (CONTRAST * CONTRAST - 1.0) * sum * sum);
}
