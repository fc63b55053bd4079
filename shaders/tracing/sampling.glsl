// Sample points, and the directions that they map to.

// Integer hash by Chris Wellons.
uint hash(uint x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

// Keeps every other bit of `x`, and closes the gaps.
uint even_bits(uint x) {
    x &= 0x55555555u;
    x = (x | x >> 1) & 0x33333333u;
    x = (x | x >> 2) & 0x0f0f0f0fu;
    x = (x | x >> 4) & 0x00ff00ffu;
    return (x | x >> 8) & 0xffffu;
}

// An Owen scramble (Laine and Karras 2011): each bit changes only the bits above it.
uint owen_scramble(uint x, uint seed) {
    x += hash(seed);
    x ^= x * 0x6c50b47cu;
    x ^= x * 0xb82f1e52u;
    x ^= x * 0xc7afe638u;
    return x ^ x * 0x8d22f6e6u;
}

// A point of the unit square. Any 2^k indices that differ in their low k bits fall into 2^k different cells of a grid,
// for every k at once.
vec2 stratified_point(uint index, uint seed) {
    uint x = bitfieldReverse(owen_scramble(index, seed));
    return (vec2(even_bits(x >> 1), even_bits(x)) + 0.5) / 65536.0;
}

// Interleaved sampling (Keller and Heidrich 2001). This is the pixel's Morton code in a tile of 32 x 32. Used as a
// sample's index, it makes any square of 2, 4 or up to 32 pixels a side a stratified set, which a filter can average.
uint index_in_pattern(ivec2 pixel) {
    uvec2 bits = uvec2(pixel) & 31u;
    bits = (bits | bits << 4) & 0x0f0fu;
    bits = (bits | bits << 2) & 0x3333u;
    bits = (bits | bits << 1) & 0x5555u;
    return bits.x | bits.y << 1;
}

// The same with every square's quarters shuffled (Ahmed and Wonka 2020). Where no filter follows, that turns the regular
// pattern into blue noise.
uint index_in_blue_noise(ivec2 pixel, uint seed) {
    uint of_tile = hash(seed) + uint(pixel.x >> 5) + (uint(pixel.y >> 5) << 10);
    return bitfieldReverse(owen_scramble(bitfieldReverse(index_in_pattern(pixel) << 22), of_tile)) >> 22;
}

// Returns the direction whose angle to `axis` has this cosine, at `azimuth` turns around it.
vec3 direction_around(vec3 axis, float cosine, float azimuth) {
    vec3 tangent = perpendicular(axis);
    vec2 lateral = sqrt(saturate(1.0 - cosine * cosine)) * vec2(cos(2.0 * PI * azimuth), sin(2.0 * PI * azimuth));
    return lateral.x * tangent + lateral.y * cross(axis, tangent) + cosine * axis;
}

// Its pdf is the cosine over pi.
vec3 sample_cosine(vec3 normal, vec2 point) {
    return direction_around(normal, sqrt(1.0 - point.x), point.y);
}

// Samples the GGX microfacet normals that are visible from `to_eye`, with a spherical cap (Dupuy and Benyoub 2023).
vec3 sample_visible_normal(vec3 normal, vec3 to_eye, float alpha, vec2 point) {
    float NoV = dot(normal, to_eye);
    vec3 stretched = unit(alpha * to_eye + (1.0 - alpha) * NoV * normal);
    float lowest = dot(normal, stretched);
    vec3 halfway = direction_around(normal, mix(1.0, -lowest, point.x), point.y) + stretched;
    return unit(alpha * halfway + (1.0 - alpha) * dot(normal, halfway) * normal);
}

// Picks a direction in proportion to the environment's luminance, from the table of src/render/environment/lights.rs.
vec3 sample_environment(vec2 point) {
    vec3 direction = texelFetch(environment, ivec2(ATLAS_LIGHTS_X, 0) + ivec2(point * LIGHT_TABLE_SIDE), 0).xyz;
    vec2 rotation = view.environment_rotation;
    return from_upright(normalize(vec3(rotation.x * direction.x + rotation.y * direction.z, direction.y,
                                       rotation.x * direction.z - rotation.y * direction.x)));
}

// Returns the environment's radiance from `direction`, and in w the pdf of `sample_environment`.
vec4 environment_and_pdf(vec3 direction) {
    vec3 light = sample_atlas(base_level_texel(panorama_uv(direction))).rgb;
    return vec4(light * view.environment_light, luminance(light) * view.inverse_environment_power);
}
