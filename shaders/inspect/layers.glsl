// The two images from which the host takes the data layers. Matches src/render/inspect/layers.rs.

layout(location = 0) out uvec4 distances_transmittance_and_rank;
layout(location = 1) out uvec4 normal_bits;

const uint INFINITY_BITS = 0x7f800000u;

// The rank counts from 1 here, and 0 is no surface.
void write_layers(vec2 depth_and_range, float T, vec3 normal, uint rank) {
    distances_transmittance_and_rank = uvec4(floatBitsToUint(vec3(depth_and_range, T)), rank);
    normal_bits = uvec4(floatBitsToUint(normal), 0);
}
